import { gzipSync } from "node:zlib";
import { parseMatrixMarket } from "@flow/blas/io";
import { FlowError } from "@flow/core";
import { expect } from "chai";
import { seeded } from "../../../../test/support/numbers.js";

const file = (kind, ...lines) => [`%%MatrixMarket matrix ${kind}`, ...lines, ""].join("\n");
const real = (...lines) => file("coordinate real general", ...lines);

function refusal(source, options) {
  try {
    parseMatrixMarket(source, options);
  } catch (error) {
    expect(error).to.be.instanceOf(FlowError);
    return error;
  }
  throw new Error("The file was accepted.");
}

function tarOf(text) {
  const header = Buffer.alloc(512);
  header.write("matrix/matrix.mtx");
  header.write("ustar\x0000", 257);
  return Buffer.concat([header, Buffer.from(text)]);
}

const HARWELL_BOEING = `A SMALL STIFFNESS MATRIX                                                SMALL
             3             1             1             1             0
RSA                        2             2             2             0
(16I5)          (16I5)          (4E20.12)
`;

describe("parseMatrixMarket refuses", () => {
  const CASES = {
    "an empty file": ["", 1, /empty/],
    "no banner": ["% note\n2 2 1\n1 1 1\n", 2, /expected a banner .* found "2 2 1"/],
    "a file's name": ["data/matrix.mtx", 1, /contents, not its name/],
    "an unknown word": [file("coordinate rael general"), 1, /field "rael" is unknown/],
    "a short banner": [file("coordinate real"), 1, /symmetry is missing/],
    "a long banner": [file("coordinate real general symmetric"), 1, /"symmetric" follows/],
    "an array of pattern": [file("array pattern general", "1 1"), 1, /cannot be "pattern"/],
    "no size line": [real("% only this"), 2, /no size line/],
    "a short size line": [real("2 2", "1 1 1"), 2, /number of entries is missing/],
    "a long size line": [file("array real general", "1 1 1", "1"), 2, /a word too many/],
    "a negative size": [real("-2 2 0"), 2, /rows, "-2", is negative/],
    "an oblong symmetric matrix": [file("array real symmetric", "2 3"), 2, /must be square/],
    "an index of 0": [real("2 2 1", "0 1 1"), 3, /row index is 0/],
    "an index past the size": [real("3 2 1", "", "1 3 1"), 4, /column index is 3, past the size/],
    "a fractional index": [real("2 2 1", "1.5 1 1"), 3, /"1.5", is not a whole number/],
    "a missing value": [real("2 2 2", "1 1", "2 2 1"), 3, /the value is missing/],
    "a missing imaginary part": [file("array complex general", "1 1", "1"), 3, /imaginary part/],
    "a word too many": [real("2 2 1", "1 1 1 0"), 3, /only: row, column, value/],
    "a decimal comma": [real("2 2 1", "1 1 1,5"), 3, /"1,5".*decimal comma/],
    "commas between numbers": [real("2 2 1", "1,1,5"), 3, /spaces or tabs/],
    "a number past f64": [real("1 1 1", "1 1 1e999"), 3, /too large for f64/],
    "a fraction among integers": [file("array integer general", "1 1", "1.5"), 3, /not an integer/],
    "fewer entries": [real("2 2 3", "1 1 1"), 3, /fewer entries, 1, than the 3 that line 2/],
    "more entries": [real("2 2 1", "1 1 1", "% and", "2 2 1"), 5, /more entries than the 1/],
    "a file cut off in a line": [`${real("2 2 1")}1 1`, 3, /cut off/],
    "a file cut off in a number": [`${real("2 2 1")}1 1 2.5e-`, 3, /cut off/],
    "a file cut off in its banner": [real().slice(0, -5), 1, /"gen" is unknown.*cut off/],
    "a file whose end was never written": [
      real("2 2 2", "1 1 1") + "\0".repeat(9),
      4,
      /zero bytes/,
    ],
    "a word without end": [real("2 2 1", `1 1 ${"x".repeat(5000)}`), 3, /more than 4096 bytes/],
    "UTF-16 that was decoded as UTF-8": [
      Buffer.from(`\ufeff${real("1 1 0")}`, "utf16le").toString(),
      1,
      /UTF-16\. Pass its bytes/,
    ],
    "a fault after CRLF": [real("2 2 2", "1 1 1", "2 2 x").replaceAll("\n", "\r\n"), 4, /"x"/],
    "both triangles": [
      file("coordinate real symmetric", "2 2 2", "2 1 1", "1 2 1"),
      4,
      /both sides/,
    ],
    "a skew diagonal": [
      file("coordinate real skew-symmetric", "1 1 1", "1 1 1"),
      3,
      /must be zero/,
    ],
    "a complex hermitian diagonal": [file("array complex hermitian", "1 1", "1 1"), 3, /be real/],
    "a Harwell-Boeing file": [HARWELL_BOEING, 1, /Harwell-Boeing/],
    "a tar archive": [tarOf(real("1 1 0")), 1, /tar archive/],
    gzip: [gzipSync(real("1 1 0")), 1, /gzip\. Decompress it/],
  };
  for (const [name, [source, line, cause]] of Object.entries(CASES)) {
    it(name, () => {
      const { code, message } = refusal(source);
      expect(code).to.equal("PARSE_ERROR");
      expect(message).to.include(`line ${line}:`).and.match(cause);
    });
  }

  it("words that only start like a number, or that only JavaScript takes for one", () => {
    for (const word of [
      "x",
      ".",
      "-",
      "e5",
      "1e",
      "1.2.3",
      "0x10",
      "1_000",
      "1-100",
      "--1",
      "−1",
    ]) {
      expect(refusal(real("1 1 1", `1 1 ${word}`)).message, word).to.match(/3: .*is not a number/);
    }
  });

  it("values that the type asked for cannot hold", () => {
    const holding = (value, dtype) =>
      refusal(real("1 1 1", `1 1 ${value}`), { as: "dense", dtype });
    expect(holding("1e39", "f32").message).to.match(/line 3: .*too large for f32/);
    expect(holding("65520", "f16").message).to.match(/line 3: .*too large for f16/);
    expect(holding("-1", "u32").message).to.match(/line 3: .*does not fit u32/);
    const asUnsigned = (text) => refusal(text, { as: "dense", dtype: "u32" }).message;
    const skew = file("array integer skew-symmetric", "2 2", "5");
    expect(asUnsigned(skew)).to.match(/line 3: the mirrored value, -5, does not fit u32/);
    expect(asUnsigned(real("1 1 2", "1 1 3e9", "1 1 3e9"))).to.match(/add up to 6000000000/);
    const complex = file("array complex general", "1 1", "1 2");
    expect(refusal(complex, { dtype: "f64" }).code).to.equal("TYPE_MISMATCH");
  });

  it("wrong arguments", () => {
    expect(refusal(undefined).message).to.match(/the source must be/);
    expect(refusal(real("1 1 0"), { as: "csr" }).message).to.match(/as must be one of/);
    expect(refusal(real("1 1 0"), { dtype: "i32" }).message).to.match(/dtype must be one of/);
    expect(refusal(real("1 1 0"), { type: "f32" }).message).to.match(/no option "type"/);
  });
});

describe("parseMatrixMarket on damaged files", () => {
  const PIECES = [
    ..."0123459 \n\n-+.,e%\0\xff".split(""),
    "\r\n",
    "1e-400",
    "nan",
    "99999999999",
    "",
  ];

  /** The elements of a 3×3 real coordinate body, by the format's rules alone; undefined if it breaks one. */
  function model(body) {
    const lines = body
      .split(/\r\n|\r|\n/)
      .map((line) => line.split("%")[0].split(" ").filter(Boolean));
    const entries = lines.filter((words) => words.length > 0);
    const elements = Array(9).fill(0);
    for (const [row, column, value = "", ...rest] of entries) {
      const isIndex = [row, column].every((word) => /^\+?0*[123]$/.test(word));
      const spelt = value.replace(/^([+-]?\d*\.\d+)([+-]\d{3})$/, "$1e$2");
      const isValue = /^[+-]?nan$/.test(value) || (value !== "" && Number.isFinite(Number(spelt)));
      if (!isIndex || !isValue || rest.length > 0) return undefined;
      elements[3 * (row - 1) + (column - 1)] += Number(spelt);
    }
    return entries.length === 3 ? elements : undefined;
  }

  function damage(random, text) {
    for (let edits = random.integer(1, 3); edits > 0; edits--) {
      const at = random.integer(0, text.length);
      text = text.slice(0, at) + random.pick(PIECES) + text.slice(at + random.pick([0, 0, 1, 2]));
    }
    return text;
  }

  it("reads or refuses a body just as a plain model does", async () => {
    const random = seeded(1);
    let accepted = 0;
    for (let round = 0; round < 4000; round++) {
      const body = damage(random, "1 1 -12.5\n% note\n3 2 7.25e-3\n2 3 1234567.890123456789\n");
      const [bytes, wanted] = [Buffer.from(real("3 3 3") + body, "latin1"), model(body)];
      if (!wanted) {
        expect(refusal(bytes).message, body).to.match(/^parseMatrixMarket: line \d+: /);
        continue;
      }
      const read = await parseMatrixMarket(bytes, { as: "dense" }).read();
      expect(
        Array.from(read, (value) => value + 0),
        body,
      ).to.deep.equal(wanted);
      accepted++;
    }
    expect(accepted).to.be.within(500, 3500);
  });

  it("fails only with a short error that has a line, wherever the damage is", () => {
    const random = seeded(2);
    const samples = [
      file("coordinate complex hermitian", "3 3 2", "2 1 1 2", "3 3 4 0"),
      file("array integer skew-symmetric", "3 3", ..."123".split("")),
      file("coordinate pattern symmetric", "4 4 2", "2 1", "4 3"),
    ];
    let refused = 0;
    for (let round = 0; round < 4000; round++) {
      const text = damage(random, random.pick(samples));
      const bytes = Buffer.from(text, random.pick(["latin1", "utf16le"]));
      try {
        parseMatrixMarket(bytes.subarray(0, random.pick([undefined, random.integer(0, 90)])));
      } catch (error) {
        expect(error, text).to.be.instanceOf(FlowError);
        expect(error.message, text).to.match(/^parseMatrixMarket: line \d+: [^\n\0]{10,400}$/);
        refused++;
      }
    }
    expect(refused).to.be.within(2000, 3990);
  });
});
