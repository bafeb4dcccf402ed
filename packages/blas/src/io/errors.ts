import { FlowError } from "@flow/core";

export const CALLER = "parseMatrixMarket";

export const CUT_OFF = " The file ends here, and seems to be cut off.";

/** A fault of the file, with its place. */
export function errorAt(line: number, problem: string, code = "PARSE_ERROR"): FlowError {
  return new FlowError(code, `${CALLER}: line ${line}: ${problem}`);
}

/** Text from the file, made short and safe to print. */
export function quote(text: string): string {
  const start = text.length > 40 ? `${text.slice(0, 40)}…` : text;
  const escaped = start.replace(
    /[^\x20-\x7e…]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  return `"${escaped}"`;
}

export function formatCount(count: number): string {
  return count.toLocaleString("en-US");
}
