// Users' names as they are shown, whatever the format.

const CONTROL_PICTURES = 0x2400;

/** Splits at line breaks, and gives a visible stand-in for what XML or UTF-8 cannot hold. */
export function linesOf(text: string): string[] {
  if (/^[ -~]*$/.test(text)) return [text];
  return text.split(/\r\n|[\n\r]/).map((line) =>
    line.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, (character) => {
      const code = character.charCodeAt(0);
      return code < 0x20 ? String.fromCharCode(CONTROL_PICTURES + code) : "\ufffd";
    }),
  );
}

/** Cuts the middle out of a long text, since paths and URLs differ at their ends. */
export function shorten(text: string, most: number): string {
  if (text.length <= most) return text;
  const letters = Array.from(text);
  if (letters.length > most) letters.splice(most / 2, letters.length - most + 1, "…");
  return letters.join("");
}

function emsOf(character: string): number {
  if (/[ !'(),./:;I[\]fijlrt|-]/.test(character)) return 0.38;
  if (/[%&@MWmw]|[^ -\u10ff]/.test(character)) return 1.02;
  return /[a-z\d]/.test(character) ? 0.63 : 0.78;
}

const asciiEms: number[] = [];

/** A generous guess for a sans-serif font, since there is no font to measure. */
export function widthOf(lines: readonly string[], fontSize: number): number {
  let widest = 0;
  for (const line of lines) {
    let ems = 0;
    for (const character of line) {
      const code = character.charCodeAt(0);
      ems += code < 128 ? (asciiEms[code] ??= emsOf(character)) : emsOf(character);
    }
    widest = Math.max(widest, ems);
  }
  return Math.ceil(widest * fontSize);
}

/** Stops growing, so that deep nesting does not make the text quadratic. */
export function indent(depth: number): string {
  return "  ".repeat(Math.min(depth, 12));
}
