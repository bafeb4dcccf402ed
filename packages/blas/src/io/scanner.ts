// Walks a file's bytes by lines, words and numbers. Only rare spellings and errors make a string.
import type { FlowError } from "@flow/core";
import { EXACT_DIGITS, nearestDouble } from "./decimal.js";
import { CUT_OFF, errorAt, quote } from "./errors.js";

const TAB = 0x09;
const LINE_FEED = 0x0a;
const RETURN = 0x0d;
const SPACE = 0x20;
const PERCENT = 0x25;
const PLUS = 0x2b;
const MINUS = 0x2d;
const POINT = 0x2e;
const ZERO = 0x30;
const LOWER_CASE = 0x20;
const LETTER_D = 0x64;
const LETTER_E = 0x65;

/** Far more than any double needs, and far less than a string can hold. */
const LONGEST_WORD = 4096;

const FULL_HEAD = 10 ** (EXACT_DIGITS - 1);

/** Past its end, a file reads as line breaks. */
const at = (bytes: Uint8Array, position: number): number =>
  position < bytes.length ? bytes[position] : LINE_FEED;
const isDigit = (byte: number): boolean => byte >= ZERO && byte <= ZERO + 9;
const isBlank = (byte: number): boolean => byte === SPACE || byte === TAB;
const isBreak = (byte: number): boolean => byte === LINE_FEED || byte === RETURN;
const endsWord = (byte: number): boolean =>
  byte <= PERCENT && (isBlank(byte) || isBreak(byte) || byte === PERCENT);

const DECIMAL = /^([+-]?(?:\d+(?:\.\d*)?|\.\d+))(?:[ed]([+-]?\d+))?$/i;
/** Fortran writes D for E, and no letter at all before an exponent of three digits. */
const BARE_EXPONENT = /^([+-]?\d*\.\d+)([+-]\d{3})$/;

function separatorAdvice(word: string): string {
  if (/^[+-]?[\d.]*,\d+(?:[ed][+-]?\d+)?$/i.test(word)) {
    return " Numbers take a decimal point: no decimal comma, and no separator of thousands.";
  }
  return /[,;]/.test(word) ? " Separate the numbers on a line with spaces or tabs." : "";
}

export class Scanner {
  /** Counted from 1. */
  line = 1;
  readonly #bytes: Uint8Array;
  #position = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  get bytesLeft(): number {
    return this.#bytes.length - this.#position;
  }

  error(problem: string): FlowError {
    return errorAt(this.line, problem);
  }

  /** Moves to the next word on this line. False if there is none before its end or a comment. */
  hasWord(): boolean {
    const bytes = this.#bytes;
    let position = this.#position;
    let byte = at(bytes, position);
    while (isBlank(byte)) byte = at(bytes, ++position);
    this.#position = position;
    return !endsWord(byte);
  }

  /** Moves to the next word, past blank lines and comments. False at the end of the file. */
  seekWord(): boolean {
    const next = this.#position + 1;
    // Nearly always, a line ends here and the next one starts with a digit.
    if (at(this.#bytes, next - 1) === LINE_FEED && isDigit(at(this.#bytes, next))) {
      this.#position = next;
      this.line++;
      return true;
    }
    while (!this.hasWord()) if (!this.nextLine()) return false;
    return true;
  }

  /** Drops the rest of this line. False if it was the last. */
  nextLine(): boolean {
    const bytes = this.#bytes;
    let end = this.#position;
    while (!isBreak(at(bytes, end))) end++;
    if (at(bytes, end) === RETURN && at(bytes, end + 1) === LINE_FEED) end++;
    this.#position = Math.min(end + 1, bytes.length);
    if (this.bytesLeft === 0) return false;
    this.line++;
    return true;
  }

  /** The next `most` bytes as text, which stay to be read. */
  peek(most: number): string {
    // A copy, since browsers refuse to decode shared memory.
    return new TextDecoder().decode(this.#bytes.slice(this.#position, this.#position + most));
  }

  peekLine(most: number): string {
    const bytes = this.#bytes;
    let length = 0;
    while (length < most && !isBreak(at(bytes, this.#position + length))) length++;
    return this.peek(length);
  }

  /** The next word, or the start of one that is too long. */
  word(): string {
    const bytes = this.#bytes;
    let length = 0;
    while (length < LONGEST_WORD && !endsWord(at(bytes, this.#position + length))) length++;
    const word = this.peek(length);
    this.#position += length;
    return word;
  }

  /** A whole number of 0 or more. `what` names it in errors. */
  count(what: string): number {
    const bytes = this.#bytes;
    let position = this.#position;
    let byte = at(bytes, position);
    while (isBlank(byte)) byte = at(bytes, ++position);
    const start = position;
    let count = 0;
    for (; isDigit(byte); byte = at(bytes, ++position)) count = 10 * count + (byte - ZERO);
    if (position === start || !endsWord(byte)) return this.#rareCount(what);
    this.#position = position;
    return count;
  }

  /** The double nearest to a decimal number. */
  number(what: string): number {
    const bytes = this.#bytes;
    let position = this.#position;
    let sign = at(bytes, position);
    while (isBlank(sign)) sign = at(bytes, ++position);
    if (sign === MINUS || sign === PLUS) position++;

    const start = position;
    let point = -1;
    let head = 0;
    let tail = 0;
    let tailDigits = 0;
    let exponent = 0;
    let byte = at(bytes, position);
    for (; isDigit(byte) || (byte === POINT && point < 0); byte = at(bytes, ++position)) {
      if (byte === POINT) {
        point = position;
      } else if (head < FULL_HEAD) {
        head = 10 * head + (byte - ZERO);
      } else if (tailDigits < EXACT_DIGITS) {
        tail = 10 * tail + (byte - ZERO);
        tailDigits++;
      } else {
        exponent++;
      }
    }
    if (position - start === (point < 0 ? 0 : 1)) return this.#rareNumber(what);
    if (point >= 0) exponent -= position - point - 1;

    if ((byte | LOWER_CASE) === LETTER_E || (byte | LOWER_CASE) === LETTER_D) {
      const exponentSign = at(bytes, ++position);
      if (exponentSign === MINUS || exponentSign === PLUS) position++;
      if (!isDigit(at(bytes, position))) return this.#rareNumber(what);
      let written = 0;
      for (byte = at(bytes, position); isDigit(byte); byte = at(bytes, ++position)) {
        written = 10 * written + (byte - ZERO);
      }
      exponent += exponentSign === MINUS ? -written : written;
    }

    const magnitude = nearestDouble(head, tail, tailDigits, exponent);
    if (!endsWord(byte) || Number.isNaN(magnitude)) return this.#rareNumber(what);
    this.#position = position;
    return sign === MINUS ? -magnitude : magnitude;
  }

  #requiredWord(what: string): string {
    if (!this.hasWord()) throw this.error(`${what} is missing.${this.#cutOffAdvice()}`);
    const word = this.word();
    if (word.includes("\0")) {
      throw this.error(
        `${what} holds zero bytes. The file is damaged, or was not written to its end.`,
      );
    }
    if (endsWord(at(this.#bytes, this.#position))) return word;
    throw this.error(`${what}, ${quote(word)}, is more than ${LONGEST_WORD} bytes long.`);
  }

  #cutOffAdvice(): string {
    return this.bytesLeft === 0 ? CUT_OFF : "";
  }

  #rareCount(what: string): number {
    const word = this.#requiredWord(what);
    if (/^\+\d+$/.test(word)) return Number(word);
    const fault = /^-\d+$/.test(word) ? "is negative" : "is not a whole number in plain digits";
    throw this.error(`${what}, ${quote(word)}, ${fault}.${separatorAdvice(word)}`);
  }

  #rareNumber(what: string): number {
    const word = this.#requiredWord(what);
    if (/^[+-]?nan$/i.test(word)) return NaN;
    if (/^[+-]?inf(?:inity)?$/i.test(word)) return word.startsWith("-") ? -Infinity : Infinity;
    const parts = DECIMAL.exec(word) ?? BARE_EXPONENT.exec(word);
    if (!parts) {
      const advice = separatorAdvice(word) || this.#cutOffAdvice();
      throw this.error(`${what}, ${quote(word)}, is not a number.${advice}`);
    }
    const value = Number(`${parts[1]}e${parts[2] ?? 0}`);
    if (Number.isFinite(value)) return value;
    throw this.error(`${what}, ${quote(word)}, is too large for f64.`);
  }
}
