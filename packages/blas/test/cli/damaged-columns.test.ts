// Seeded searches over files of plain columns.
import { expect } from "chai";
import fc from "fast-check";
import { parseColumns } from "../../src/cli/columns.js";

const numRuns = 500 * Number(process.env.FLOW_EFFORT ?? 1);

const value = fc.oneof(
  fc.double({ noNaN: true, noDefaultInfinity: true }).map((x) => x + 0),
  fc.integer({ min: -99_999, max: 99_999 }).map((n) => n / 8),
  fc.integer({ min: -3, max: 1200 }),
);

const table = fc.integer({ min: 1, max: 3 }).chain((width) =>
  fc.array(fc.array(value, { minLength: width, maxLength: width }), {
    minLength: 1,
    maxLength: 5,
  }),
);

const style = fc.record({
  // A separator, and a decimal mark that goes with it.
  marks: fc.constantFrom(" .", "\t.", ",.", ", .", " , .", ";.", ";,", "; ,", "\t,", " ,", " | ."),
  isExponential: fc.boolean(),
  quote: fc.constantFrom("", "", '"'),
  heading: fc.constantFrom("none", "names", "comment"),
  indent: fc.constantFrom("", "", "  "),
  ending: fc.constantFrom("\n", "\r\n", "\r", " \n", "\n\n"),
});

function textOf(rows, { marks, isExponential, quote, heading, indent, ending }) {
  const cellOf = (x) => (isExponential ? x.toExponential() : String(x)).replace(".", marks.at(-1));
  const lineOf = (cells) =>
    indent + cells.map((cell) => quote + cell + quote).join(marks.slice(0, -1));
  const top = {
    none: [],
    comment: ["# 3 loads"],
    names: [lineOf(rows[0].map((_, j) => "abc"[j]))],
  };
  return [...top[heading], ...rows.map((row) => lineOf(row.map(cellOf)))].join(ending) + ending;
}

/** Undefined if the file is refused, which must be in a short message of the reader's own. */
function valuesOf(text) {
  try {
    return parseColumns(text).values;
  } catch (error) {
    expect(error.constructor, error.stack).to.equal(Error);
    expect(error.message).to.match(/^(line \d+: |this is no text|the file holds no).{0,250}$/);
  }
}

describe("a file of columns", () => {
  it("gives the numbers that were written, in any style, unless it says that they are ambiguous", async () => {
    const property = fc.asyncProperty(table, style, async (rows, how) => {
      const text = textOf(rows, how);
      const values = valuesOf(text);
      if (!values) return void expect(() => parseColumns(text), text).to.throw(/ may (be|mark) /);
      const read = [values.shape, [...(await values.read())]];
      expect(read, JSON.stringify(text)).to.deep.equal([
        [rows.length, rows[0].length],
        rows.flat(),
      ]);
    });
    await fc.assert(property, { numRuns, seed: 1 });
  });

  it("is read, or refused with a line's number, after any damage", () => {
    const piece = fc.constantFrom(
      ..."019.,;|eEdij+-−\"'#%()[] \t\n\r\0\u00a0x",
      "nan",
      "inf",
      "😀",
    );
    const edits = fc.array(fc.tuple(fc.nat(40), fc.nat(3), piece), { minLength: 1, maxLength: 4 });
    const outcomes = new Set();
    const property = fc.property(table, style, edits, (rows, how, changes) => {
      const characters = [...textOf(rows, how)];
      for (const [at, removed, added] of changes) characters.splice(at, removed, added);
      const values = valuesOf(characters.join(""));
      outcomes.add(!values);
      if (values) expect(values.size, JSON.stringify(characters.join(""))).to.be.above(0);
    });
    fc.assert(property, { numRuns, seed: 1 });
    expect(outcomes.size).to.equal(2);
  });

  // A pattern that backtracks would take minutes over these.
  it("is refused soon if a cell is very long", () => {
    for (const character of '1 "') {
      expect(() => parseColumns(`1;1${character.repeat(500_000)}x`)).to.throw("is not a number");
    }
  }).timeout(20_000);
});
