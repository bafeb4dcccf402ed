// Plain columns of numbers. Where a file could mean two things, it is refused with both.
import { type Tensor, tensor } from "@flow/gpu";
import { isComplex } from "@flow/gpu/internal";
import { quote } from "../io/errors.js";
import { elementOf, formatComplex, DECIMAL_COMMA, IN_GROUPS, IN_THOUSANDS } from "./numbers.js";

interface Line {
  /** Counted from 1. */
  readonly number: number;
  readonly text: string;
}

interface Row extends Line {
  readonly cells: string[];
}

export interface Table {
  /** Rows by columns, in f64 or c128. */
  readonly values: Tensor;
  /** The last line that was passed over as a title or as the columns' names. */
  readonly heading?: Line;
}

/** A spreadsheet's #N/A or #DIV/0! is no comment. */
const COMMENT = /^\s*%.*|(?:^|\s)#(?!N\/A|[A-Z/0]+[!?]).*/;
const PUNCTUATION = /[\s,;|"']+/;
const NAME_OF_ROW_NUMBERS = /^(?:|i|id|idx|index|n|no\.?|node|row|unnamed: 0)$/i;
/** MATLAB shows such a line, as 1.0e+03 *, above numbers that it has scaled and rounded. */
const SCALE_FACTOR = /^[\d.]+(?:e[+-]?\d+)?\s*\*$/i;
const USE_POINTS = "Write decimals with a point and no other mark";

const errorAt = ({ number }: Line, problem: string) => new Error(`line ${number}: ${problem}`);
const wordsOf = ({ text }: Line): string[] => text.split(PUNCTUATION).filter(Boolean);
const isNumber = (word: string): boolean => elementOf(word) !== undefined;
const isOneNumber = (text: string): boolean =>
  [DECIMAL_COMMA, IN_THOUSANDS, IN_GROUPS].some((form) => form.test(text));

/** The lines that hold more than comments and punctuation. */
function linesOf(file: string): Line[] {
  return file
    .replaceAll("−", "-")
    .replace(/[[\]]/g, " ")
    .replace(/[ \t]([+-]) +(?=[\d.]+(?:e[+-]?\d+)?[ij])/gi, "$1")
    .split(/\r\n?|\n/)
    .map((text, i) => ({ number: i + 1, text: text.replace(COMMENT, "").trim() }))
    .filter(({ text }) => /[^\s,;|"']/.test(text));
}

/** A comma separates cells only where nothing else does. */
function separatorOf(lines: readonly Line[]): RegExp {
  const has = (pattern: RegExp): boolean => lines.some(({ text }) => pattern.test(text));
  if (has(/[;|]/)) return /[;|]/;
  return has(/,/) && !has(/[^\s,][ \t]+[^\s,]/) ? /,/ : /[ \t]+/;
}

function cellsOf({ text }: Line, separator: RegExp): string[] {
  const cells: string[] = [];
  let isQuoted = false;
  for (const piece of text.split(separator)) {
    // Only a comma can be inside a number.
    cells.push(isQuoted ? `${cells.pop()},${piece}` : piece);
    if (piece.includes('"') && piece.split('"').length % 2 === 0) isQuoted = !isQuoted;
  }
  const bare = cells.map((cell) => cell.replace(/^[\s"']+|(?<![\s"'])[\s"']+$/g, ""));
  while (bare.at(-1) === "") bare.pop();
  return bare;
}

/** Splits the lines. Those such as 1,5 or 1,234.5 may be one number each, or two. */
function rowsOf(lines: readonly Line[], heading: Line | undefined): [Row[], names: string[]] {
  const split = (separator: RegExp): [Row[], string[]] => [
    lines.map((line) => ({ ...line, cells: cellsOf(line, separator) })),
    heading ? cellsOf(heading, separator) : [],
  ];
  const [rows, names] = split(separatorOf(lines));
  const mayBeOne = ({ cells, text }: Row): boolean => cells.length === 1 || isOneNumber(text);
  const width = rows[0].cells.length;
  if (!rows.every(mayBeOne)) return [rows, names];
  if (rows.some(({ cells }) => cells.length !== width)) return split(/;/);
  if (width === 1 || names.length === width) return [rows, names];
  throw errorAt(
    rows[0],
    `${quote(rows[0].text)} may be one number, or ${width}. ` +
      `${USE_POINTS}, or put a space after each comma.`,
  );
}

/** Gives the function that writes a cell with a decimal point, and with no separators of thousands. */
function spellingOf(rows: readonly Row[]): (cell: string) => string {
  const find = (test: (cell: string) => boolean) => rows.find(({ cells }) => cells.some(test));
  const withComma = find((cell) => cell.includes(",") && isOneNumber(cell));
  if (!withComma) return (cell) => cell;
  const isGrouped = find((cell) => cell.includes(",") && IN_GROUPS.test(cell));
  const isDecimal =
    isGrouped ?? find((cell) => DECIMAL_COMMA.test(cell) && !IN_THOUSANDS.test(cell));
  const withPoint = find((cell) => cell.includes(".") && !(isGrouped && IN_GROUPS.test(cell)));
  if (isDecimal && withPoint) {
    const problem = `it has a decimal comma, but line ${withPoint.number} has a point.`;
    throw errorAt(isDecimal, `${problem} ${USE_POINTS}.`);
  }
  if (isDecimal) {
    return (cell) => (IN_GROUPS.test(cell) ? cell.replace(/[.\s]/g, "") : cell).replace(",", ".");
  }
  if (find((cell) => IN_THOUSANDS.test(cell) && !DECIMAL_COMMA.test(cell))) {
    return (cell) => (IN_THOUSANDS.test(cell) ? cell.replaceAll(",", "") : cell);
  }
  const problem = `a comma in ${quote(withComma.text)} may mark decimals or thousands.`;
  throw errorAt(withComma, `${problem} ${USE_POINTS}.`);
}

/** Whether a column's cells count the rows, from 0 or from 1. */
export function countsRows(column: ArrayLike<string | number>): boolean {
  const first = Number(column[0]);
  return (first === 0 || first === 1) && Array.from(column).every((cell, i) => +cell === first + i);
}

/** How many columns at the left hold no data: a margin, and then the rows' numbers as pandas and R write them. */
function marginOf(rows: readonly Row[], names: readonly string[]): number {
  let margin = 0;
  while (rows.every(({ cells }) => cells[margin] === "")) margin++;
  const width = rows[0].cells.length;
  const isNamed = names.length === width && NAME_OF_ROW_NUMBERS.test(names[margin]);
  const isQuoted = names.length === width - 1 && /^"(?:1"|\d+"[^"]*$)/.test(rows[0].text);
  if (width <= margin + 1 || !(isNamed || isQuoted)) return margin;
  const column = rows.map(({ cells }) => cells[margin]);
  if (countsRows(column)) return margin + 1;
  if (!column.every((cell) => /^\d+$/.test(cell))) return margin;
  throw errorAt(
    rows[0],
    `column ${margin + 1} seems to number the rows, but does not count up from 0 or 1. ` +
      "Put the rows in the matrix's order and remove it. If it is data, name it b.",
  );
}

function valuesOf(rows: readonly Row[], margin: number): Tensor {
  const spell = spellingOf(rows);
  const shape = [rows.length, rows[0].cells.length - margin];
  const elements = rows.flatMap((row) => {
    const elementsOfRow = row.cells.slice(margin).map((cell, j) => {
      const element = elementOf(spell(cell));
      if (element !== undefined) return element;
      const problem = cell ? `${quote(cell)} is not a number` : `column ${margin + j + 1} is empty`;
      throw errorAt(row, `${problem}. Keep only plain numbers, such as 1.5 or 1+2j.`);
    });
    if (elementsOfRow.length === shape[1]) return elementsOfRow;
    const counts = `${elementsOfRow.length}, but line ${rows[0].number} has ${shape[1]}`;
    throw errorAt(row, `each line must have as many numbers. This one has ${counts}.`);
  });
  if (elements.every((element) => typeof element === "number")) {
    return tensor(Float64Array.from(elements), { shape });
  }
  const parts = elements.flatMap((element) =>
    typeof element === "number" ? [element, 0] : element,
  );
  return tensor(Float64Array.from(parts), { shape, dtype: "c128" });
}

export function parseColumns(file: string): Table {
  if (file.includes("\0")) throw new Error("this is no text. Save the numbers as text or as .npy.");
  const lines = linesOf(file);
  if (lines.length === 0) throw new Error("the file holds no numbers.");
  const scale = lines.find(({ text }) => SCALE_FACTOR.test(text));
  if (scale) {
    const fix = "Multiply them by it, or save the vector itself, as with MATLAB's writematrix.";
    throw errorAt(scale, `${quote(scale.text)} scales the numbers below it. ${fix}`);
  }
  let start = lines.findIndex((line) => wordsOf(line).every(isNumber));
  // With no line of numbers alone, the last one shows what is wrong.
  if (start < 0) start = lines.length - 1;
  // pandas names its columns 0, 1, …, and leaves the corner above the rows' numbers empty.
  if (/^,0(?:,\d+)*$/.test(lines[start].text) && /^\d+,/.test(lines[start + 1]?.text)) start++;
  const heading = start > 0 ? lines[start - 1] : undefined;
  const [rows, names] = rowsOf(lines.slice(start), heading);
  return { values: valuesOf(rows, marginOf(rows, names)), heading };
}

/** A line for each row of `x`. Reading it gives every number back exactly. */
export async function formatColumns(x: Tensor, separator: string): Promise<string> {
  const [data, width] = [await x.read(), x.shape[1] ?? 1];
  const cellAt = (at: number): string =>
    isComplex(x.dtype) ? formatComplex(data[2 * at], data[2 * at + 1]) : String(data[at]);
  const lineOf = (row: number): string =>
    Array.from({ length: width }, (_, j) => cellAt(row * width + j)).join(separator);
  return Array.from({ length: x.shape[0] }, (_, row) => `${lineOf(row)}\n`).join("");
}
