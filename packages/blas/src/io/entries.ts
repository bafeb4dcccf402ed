// Reads the lines after the header into triplets, and fills in the half that a symmetry leaves out.
import type { DType } from "@flow/gpu";
import { allocateHost, fitsInteger, isComplex, isInteger, partsOf } from "@flow/gpu/internal";
import type { Entries } from "../sparse/sort.js";
import { formatCount, quote } from "./errors.js";
import type { Header } from "./header.js";
import type { Scanner } from "./scanner.js";

/** The least magnitude that rounds to infinity. */
const OVERFLOWS_AT: Partial<Record<DType, number>> = {
  f16: 65520,
  f32: 2 ** 128 - 2 ** 103,
  c64: 2 ** 128 - 2 ** 103,
};

/** What each line of the body holds. */
function partsOfLine({ object, format, field }: Header): string[] {
  const indices = object === "vector" ? ["index"] : ["row", "column"];
  const values = field === "complex" ? ["real part", "imaginary part"] : ["value"];
  return [...(format === "array" ? [] : indices), ...(field === "pattern" ? [] : values)];
}

/**
 * A file too short for what it declares gets no room at all. It is still read, to find its first
 * fault, and typed arrays drop what is stored past their end.
 */
function capacityFor(header: Header, bytesLeft: number): number {
  // A number and the separator before it take two bytes.
  if (2 * partsOfLine(header).length * header.entries > bytesLeft) return 0;
  return header.symmetry === "general" ? header.entries : 2 * header.entries;
}

class EntryReader {
  readonly #scanner: Scanner;
  readonly #header: Header;
  readonly #dtype: DType;
  readonly #isComplex: boolean;
  readonly #wantsIntegers: boolean;
  readonly #overflowsAt: number;
  readonly #entries: Entries<Uint32Array>;
  #length = 0;
  #listed = 0;
  /** Where a symmetric file's entries lie: 1 below the diagonal, -1 above, 0 while unknown. */
  #side = 0;

  constructor(scanner: Scanner, header: Header, dtype: DType) {
    this.#scanner = scanner;
    this.#header = header;
    this.#dtype = dtype;
    this.#isComplex = isComplex(dtype);
    this.#wantsIntegers = header.field.endsWith("integer") || isInteger(dtype);
    this.#overflowsAt = OVERFLOWS_AT[dtype] ?? Infinity;
    const capacity = capacityFor(header, scanner.bytesLeft);
    this.#entries = {
      rows: allocateHost("u32", capacity),
      cols: allocateHost("u32", capacity),
      values: allocateHost(this.#isComplex ? "c128" : "f64", capacity),
    };
  }

  read(): Entries {
    if (this.#header.format === "array") this.#readArray();
    else this.#readCoordinates();
    if (this.#scanner.seekWord()) {
      const found = quote(this.#scanner.peekLine(80));
      throw this.#scanner.error(`there are more entries than ${this.#declared()}: ${found}.`);
    }
    const { rows, cols, values } = this.#entries;
    return {
      rows: rows.subarray(0, this.#length),
      cols: cols.subarray(0, this.#length),
      values: values.subarray(0, this.#length * partsOf(this.#dtype)),
    };
  }

  #readCoordinates(): void {
    const { object, rows, columns, entries } = this.#header;
    const isVector = object === "vector";
    while (this.#listed < entries) {
      this.#startLine();
      const row = this.#readIndex(isVector ? "the index" : "the row index", rows);
      this.#readValue(row, isVector ? 0 : this.#readIndex("the column index", columns), true);
    }
  }

  /** Column by column. With a symmetry, each column starts at the diagonal or just below it. */
  #readArray(): void {
    const { symmetry, rows, entries } = this.#header;
    const belowDiagonal = symmetry === "skew-symmetric" ? 1 : 0;
    for (let column = 0; this.#listed < entries; column++) {
      for (let row = symmetry === "general" ? 0 : column + belowDiagonal; row < rows; row++) {
        this.#startLine();
        this.#readValue(row, column, false);
      }
    }
  }

  #declared(): string {
    const { entries, sizeLine } = this.#header;
    return `the ${formatCount(entries)} that line ${sizeLine} declares`;
  }

  #startLine(): void {
    if (this.#scanner.seekWord()) return;
    throw this.#scanner.error(
      `the file ends with fewer entries, ${formatCount(this.#listed)}, than ${this.#declared()}. ` +
        "It is cut off, or its size line is wrong.",
    );
  }

  #readIndex(what: string, size: number): number {
    const index = this.#scanner.count(what);
    if (index >= 1 && index <= size) return index - 1;
    throw this.#scanner.error(
      index === 0
        ? `${what} is 0, but Matrix Market indices count from 1.`
        : `${what} is ${index}, past the size of ${size} on line ${this.#header.sizeLine}.`,
    );
  }

  #readNumber(what: string): number {
    const value = this.#scanner.number(what);
    if (Math.abs(value) >= this.#overflowsAt && Number.isFinite(value)) {
      throw this.#scanner.error(`${what}, ${value}, is too large for ${this.#dtype}.`);
    }
    if (this.#wantsIntegers) this.#requireInteger(what, value);
    return value;
  }

  #requireInteger(what: string, value: number): void {
    const dtype = this.#dtype;
    if (isInteger(dtype) && !fitsInteger(value, dtype)) {
      throw this.#scanner.error(`${what}, ${value}, does not fit ${dtype}.`);
    }
    if (Number.isInteger(value)) return;
    throw this.#scanner.error(
      `${what}, ${value}, is not an integer. If it is right, the banner's field must be "real".`,
    );
  }

  #readValue(row: number, column: number, keepsZero: boolean): void {
    const { field, symmetry } = this.#header;
    const re = field === "pattern" ? 1 : this.#readNumber("the value");
    const im = field === "complex" ? this.#readNumber("the imaginary part") : 0;
    if (this.#scanner.hasWord()) {
      throw this.#scanner.error(
        `${quote(this.#scanner.word())} is a word too many. By the banner, each line holds only: ` +
          `${partsOfLine(this.#header).join(", ")}.`,
      );
    }
    this.#listed++;
    if (!keepsZero && Object.is(re, 0) && Object.is(im, 0)) return;
    this.#add(row, column, re, im);
    if (symmetry === "general") return;
    if (row === column) this.#checkDiagonal(re, im);
    else this.#addMirror(row, column, re, im);
  }

  #checkDiagonal(re: number, im: number): void {
    const { symmetry } = this.#header;
    if (symmetry === "skew-symmetric" && (re !== 0 || im !== 0)) {
      throw this.#scanner.error("the diagonal of a skew-symmetric matrix must be zero.");
    }
    if (symmetry === "hermitian" && im !== 0) {
      throw this.#scanner.error("the diagonal of a hermitian matrix must be real.");
    }
  }

  #addMirror(row: number, column: number, re: number, im: number): void {
    const { symmetry } = this.#header;
    const side = row > column ? 1 : -1;
    if (side === -this.#side) {
      // Mirroring both halves would double every entry in silence.
      throw this.#scanner.error(
        `a ${symmetry} file lists one triangle, but this one has entries on both sides of the ` +
          'diagonal. If it lists the whole matrix, the banner\'s symmetry must be "general".',
      );
    }
    this.#side = side;
    // 0 - x, because -x would turn a zero into -0.
    const mirroredRe = symmetry === "skew-symmetric" ? 0 - re : re;
    if (this.#wantsIntegers) this.#requireInteger("the mirrored value", mirroredRe);
    this.#add(column, row, mirroredRe, symmetry === "symmetric" ? im : 0 - im);
  }

  #add(row: number, column: number, re: number, im: number): void {
    const { rows, cols, values } = this.#entries;
    const at = this.#length++;
    rows[at] = row;
    cols[at] = column;
    if (this.#isComplex) {
      values[2 * at] = re;
      values[2 * at + 1] = im;
    } else {
      values[at] = re;
    }
  }
}

/** The values are f64, or c128 if `dtype` is complex, and each of them fits `dtype`. */
export function readEntries(scanner: Scanner, header: Header, dtype: DType): Entries {
  return new EntryReader(scanner, header, dtype).read();
}
