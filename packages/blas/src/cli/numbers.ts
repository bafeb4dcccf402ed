// One cell of a plain table, as people, spreadsheets, NumPy, MATLAB and Fortran write numbers.

const UNSIGNED = String.raw`(?:(?:\d+(?:\.\d*)?|\.\d+)(?:[ed][+-]?\d+)?|nan|inf(?:inity)?)`;
const REAL = new RegExp(`^[+-]?${UNSIGNED}$`, "i");
const COMPLEX = new RegExp(`^(?:([+-]?${UNSIGNED})(?=[+-]))?([+-]{0,2}${UNSIGNED})[ij]$`, "i");

/** Such as 1,234 or 1,234,567.5. */
export const IN_THOUSANDS = /^[+-]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?$/;
/** Such as 1.234,5 or 1 234 567, where a comma marks the decimals. */
export const IN_GROUPS = /^[+-]?[1-9]\d{0,2}(?:[.\u00a0\u202f]\d{3})+(?:,\d+)?$/;
export const DECIMAL_COMMA = /^[+-]?\d+,\d+(?:[ed][+-]?\d+)?$/i;

export type Element = number | readonly [re: number, im: number];

function realOf(text: string): number {
  const value = Number(text);
  if (!Number.isNaN(value)) return value;
  // Older NumPy writes 1+-2j.
  const signed = text.replace("+-", "-");
  return Number(signed.replace(/inf(?:inity)?/i, "Infinity").replace(/d/i, "e"));
}

/** Undefined if the cell holds no number. */
export function elementOf(cell: string): Element | undefined {
  if (REAL.test(cell)) return realOf(cell);
  // Parentheses around a real number may be an accountant's minus, so only a complex one has them.
  const parts = COMPLEX.exec(cell.replace(/^\((.*)\)$/, "$1"));
  return parts ? [realOf(parts[1] ?? "0"), realOf(parts[2])] : undefined;
}

export function formatComplex(re: number, im: number): string {
  return `${re}${im < 0 ? "" : "+"}${im}j`;
}
