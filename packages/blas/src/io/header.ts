// Reads the banner and the size line.
import type { FlowError } from "@flow/core";
import { CUT_OFF, errorAt, quote } from "./errors.js";
import type { Scanner } from "./scanner.js";

const OBJECTS = ["matrix", "vector"] as const;
const FORMATS = ["coordinate", "array"] as const;
const FIELDS = ["real", "double", "integer", "unsigned-integer", "complex", "pattern"] as const;
const SYMMETRIES = ["general", "symmetric", "skew-symmetric", "hermitian"] as const;

interface Banner {
  readonly object: (typeof OBJECTS)[number];
  readonly format: (typeof FORMATS)[number];
  readonly field: (typeof FIELDS)[number];
  readonly symmetry: (typeof SYMMETRIES)[number];
  readonly bannerLine: number;
}

export interface Header extends Banner {
  readonly rows: number;
  /** 1 for a vector. */
  readonly columns: number;
  /** How many the file should list. A mirrored one counts once. */
  readonly entries: number;
  readonly sizeLine: number;
}

const EXAMPLE = '"%%MatrixMarket matrix coordinate real general"';
const BANNER_START = /^\s*%{1,2}\s*MatrixMarket(?=\s|$)/i;

/** The third line of a Harwell-Boeing or Rutherford-Boeing file: a type such as RSA, then sizes. */
const HARWELL_BOEING = /^(?:.*\r?\n){2}\s*[rcpiq][suhzr][ae](?:\s+\d+){3}/i;

function missingBanner(scanner: Scanner, opening: string): FlowError {
  if (HARWELL_BOEING.test(opening)) {
    return errorAt(
      1,
      "this is a Harwell-Boeing or Rutherford-Boeing file. Get the matrix in Matrix Market format.",
    );
  }
  if (opening.trim() === "") return errorAt(1, "the file is empty.");
  const found = scanner.hasWord() ? quote(scanner.peekLine(80)) : "only comments";
  const advice = /^[^\n]*\.mtx(?:\.gz)?$/i.test(opening)
    ? " Pass the file's contents, not its name."
    : "";
  return scanner.error(`expected a banner such as ${EXAMPLE}, but found ${found}.${advice}`);
}

function readBanner(scanner: Scanner): Banner {
  const opening = scanner.peek(400);
  while (scanner.hasWord() || !BANNER_START.test(scanner.peekLine(40))) {
    if (scanner.hasWord() || !scanner.nextLine()) throw missingBanner(scanner, opening);
  }
  const line = scanner.peekLine(4096);
  const endsFile = line.length === scanner.bytesLeft;
  const [text] = line.replace(BANNER_START, "").split("%");
  const words = text.split(/\s+/).filter(Boolean);
  function take<Word extends string>(what: string, choices: readonly Word[]): Word {
    const word = words.shift();
    const choice = choices.find((known) => known === word?.toLowerCase());
    if (choice) return choice;
    const fault = word === undefined ? "is missing" : `${quote(word)} is unknown`;
    const advice = endsFile && words.length === 0 ? CUT_OFF : "";
    throw scanner.error(
      `the banner's ${what} ${fault}. It must be one of ${choices.join(", ")}.${advice}`,
    );
  }
  const banner = {
    object: take("object", OBJECTS),
    format: take("format", FORMATS),
    field: take("field", FIELDS),
    symmetry: take("symmetry", SYMMETRIES),
    bannerLine: scanner.line,
  };
  if (words.length > 0) {
    throw scanner.error(
      `the banner should end after its symmetry, but ${quote(words[0])} follows.`,
    );
  }
  if (banner.format === "array" && banner.field === "pattern") {
    throw scanner.error('an array lists values, so its field cannot be "pattern".');
  }
  if (banner.object === "vector" && banner.symmetry !== "general") {
    throw scanner.error(`a vector cannot be ${banner.symmetry}. Its symmetry must be "general".`);
  }
  return banner;
}

function arrayLength({ symmetry }: Banner, rows: number, columns: number): number {
  if (symmetry === "general") return rows * columns;
  return (rows * (symmetry === "skew-symmetric" ? rows - 1 : rows + 1)) / 2;
}

export function readHeader(scanner: Scanner): Header {
  const banner = readBanner(scanner);
  const { object, format, field, symmetry, bannerLine } = banner;
  if (!scanner.seekWord()) throw scanner.error("the file ends with no size line after the banner.");
  const rows = scanner.count("the size line's number of rows");
  const columns = object === "vector" ? 1 : scanner.count("the size line's number of columns");
  const entries =
    format === "array"
      ? arrayLength(banner, rows, columns)
      : scanner.count("the size line's number of entries");
  if (scanner.hasWord()) {
    throw scanner.error(
      `the size line has a word too many, ${quote(scanner.word())}, for the banner's ` +
        `"${object} ${format}".`,
    );
  }
  if (symmetry !== "general" && rows !== columns) {
    throw scanner.error(`a ${symmetry} matrix must be square, but this one is ${rows}×${columns}.`);
  }
  // No spread: it gives each header a new hidden class, which slows the loop over the entries.
  return {
    object,
    format,
    field,
    symmetry,
    bannerLine,
    rows,
    columns,
    entries,
    sizeLine: scanner.line,
  };
}
