// Users' names as they are shown, whatever the format.

const CONTROL_PICTURES = 0x2400;

/** Splits at line breaks, and gives a visible stand-in for what XML or UTF-8 cannot hold. */
export function linesOf(text: string): string[] {
  return text.split(/\r\n|[\n\r]/).map((line) =>
    line.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, (character) => {
      const code = character.charCodeAt(0);
      return code < 0x20 ? String.fromCharCode(CONTROL_PICTURES + code) : "\ufffd";
    }),
  );
}

const NARROW = /[ !'(),./:;I[\]fijlrt|-]/;
const WIDE = /[%&@MWmw]|[^ -\u10ff]/;

/** A generous guess for a sans-serif font, since there is no font to measure. */
export function widthOf(lines: readonly string[], fontSize: number): number {
  let widest = 0;
  for (const line of lines) {
    let ems = 0;
    for (const character of line) {
      if (NARROW.test(character)) ems += 0.38;
      else if (WIDE.test(character)) ems += 1.02;
      else ems += /[a-z\d]/.test(character) ? 0.63 : 0.78;
    }
    widest = Math.max(widest, ems);
  }
  return Math.ceil(widest * fontSize);
}

/** Stops growing, so that deep nesting does not make the text quadratic. */
export function indent(depth: number): string {
  return "  ".repeat(Math.min(depth, 12));
}
