import { parseMatrixMarket } from "@flow/blas/io";
import { expect } from "chai";

const file = (kind, ...lines) => [`%%MatrixMarket ${kind}`, ...lines, ""].join("\n");

/** Reads `source` both ways, which must agree, and gives its elements row by row. */
async function elementsOf(source, dtype) {
  const dense = [...(await parseMatrixMarket(source, { as: "dense", dtype }).read())];
  const sparse = await parseMatrixMarket(source, { dtype }).toDense();
  expect([...(await sparse.read())]).to.deep.equal(dense);
  return dense;
}

describe("parseMatrixMarket", () => {
  const KINDS: [kind: string, lines: string[], elements: number[]][] = [
    ["matrix coordinate real general", ["2 3 2", "2 1 1.5", "1 3 -2"], [0, 0, -2, 1.5, 0, 0]],
    ["matrix coordinate integer general", ["1 2 3", "1 2 4", "1 1 1", "1 2 3"], [1, 7]],
    ["matrix coordinate pattern symmetric", ["2 2 2", "2 1", "2 2"], [0, 1, 1, 1]],
    ["matrix coordinate double symmetric", ["2 2 2", "1 2 3", "1 1 4"], [4, 3, 3, 0]],
    ["matrix coordinate real skew-symmetric", ["2 2 1", "2 1 5"], [0, -5, 5, 0]],
    ["matrix coordinate complex symmetric", ["2 2 1", "2 1 3 4"], [0, 0, 3, 4, 3, 4, 0, 0]],
    ["matrix coordinate complex hermitian", ["2 2 1", "2 1 3 4"], [0, 0, 3, -4, 3, 4, 0, 0]],
    ["matrix coordinate complex skew-symmetric", ["2 2 1", "2 1 3 4"], [0, 0, -3, -4, 3, 4, 0, 0]],
    ["matrix coordinate real general", ["2 1 0"], [0, 0]],
    ["matrix array real general", ["2 3", ..."123456".split("")], [1, 3, 5, 2, 4, 6]],
    ["matrix array real symmetric", ["3 3", ..."123456".split("")], [1, 2, 3, 2, 4, 5, 3, 5, 6]],
    ["matrix array real skew-symmetric", ["2 2", "5"], [0, -5, 5, 0]],
    ["matrix array real skew-symmetric", ["1 1"], [0]],
    ["matrix array complex hermitian", ["2 2", "1 0", "2 3", "4 0"], [1, 0, 2, -3, 2, 3, 4, 0]],
    ["matrix array unsigned-integer general", ["0 5"], []],
    ["vector array real general", ["3", ..."708".split("")], [7, 0, 8]],
    ["vector coordinate real general", ["3 3", "3 1", "1 5", "3 1"], [5, 0, 2]],
  ];
  for (const [kind, lines, elements] of KINDS) {
    it(`reads ${kind}: ${lines.join(" / ")}`, async () => {
      expect(await elementsOf(file(kind, ...lines))).to.deep.equal(elements);
    });
  }

  it("gives a sparse f64 or c128 matrix unless told otherwise", () => {
    const A = parseMatrixMarket(file("matrix array integer general", "2 2", ..."1004".split("")));
    expect([A.shape, A.block, A.values.dtype]).to.deep.equal([[2, 2], [1, 1], "f64"]);
    expect(A.values.size, "an array's zeros are not stored").to.equal(2);
    const complex = file("matrix array complex general", "1 1", "1 2");
    expect(parseMatrixMarket(complex).values.dtype).to.equal("c128");
  });

  it("gives a vector one axis when dense, and one column when sparse", () => {
    const text = file("vector array real general", "2", "1", "2");
    expect(parseMatrixMarket(text, { as: "dense" }).shape).to.deep.equal([2]);
    expect(parseMatrixMarket(text).shape).to.deep.equal([2, 1]);
  });

  it("gives one column or one row as a vector, in any format and type", async () => {
    for (const text of [
      file("matrix array real general", "3 1", "7", "0", "8"),
      file("matrix array integer general", "1 3", "7", "0", "8"),
      file("matrix coordinate real general", "1 3 3", "1 3 5", "1 1 7", "1 3 3"),
      file("vector coordinate real general", "3 2", "3 8", "1 7"),
    ]) {
      const vector = parseMatrixMarket(text, { as: "vector", dtype: "i32" });
      expect([vector.shape, await vector.read()]).to.deep.equal([[3], Int32Array.of(7, 0, 8)]);
    }
    const empty = parseMatrixMarket(file("matrix array real general", "0 1"), { as: "vector" });
    expect([empty.shape, empty.dtype]).to.deep.equal([[0], "f64"]);
  });

  it("refuses to give a matrix as a vector", () => {
    const text = file("matrix coordinate real general", "2 3 0");
    expect(() => parseMatrixMarket(text, { as: "vector" }))
      .to.throw(
        'line 2: the matrix is 2×3, but a vector has one column or one row. Use as: "dense"',
      )
      .with.property("code", "SHAPE_MISMATCH");
  });

  it("converts to the type asked for", async () => {
    const text = file("matrix array real general", "1 2", "0.1", "-3");
    expect(await elementsOf(text, "f32")).to.deep.equal([Math.fround(0.1), -3]);
    expect(await elementsOf(text, "c128")).to.deep.equal([0.1, 0, -3, 0]);
    const halves = parseMatrixMarket(text, { as: "dense", dtype: "f16" });
    expect([...(await halves.read())]).to.deep.equal([0.0999755859375, -3]);
    const integers = parseMatrixMarket(text.replace("0.1", "7"), { as: "dense", dtype: "i32" });
    expect(await integers.read()).to.deep.equal(Int32Array.of(7, -3));
  });

  it("adds repeated entries in f64, whatever their order, and rounds the sum once", async () => {
    const entries = ["1 1 1.000000001", "1 1 -1"];
    const sum = Math.fround(1.000000001 - 1);
    for (const lines of [entries, entries.toReversed()]) {
      const text = file("matrix coordinate real general", "1 1 2", ...lines);
      expect(await elementsOf(text, "f32")).to.deep.equal([sum]);
      expect(await elementsOf(text, "c64")).to.deep.equal([sum, 0]);
    }
  });

  it("keeps the sign of a zero", async () => {
    const coordinates = file("matrix coordinate real general", "1 2 1", "1 2 -0");
    expect(await elementsOf(coordinates)).to.deep.equal([0, -0]);
    const array = file("matrix array complex general", "1 2", "0 -0", "-0.0 0");
    expect(await elementsOf(array, "c64")).to.deep.equal([0, -0, -0, 0]);
  });

  describe("files as people have them", () => {
    const plain = file(
      "matrix coordinate real general",
      "% Müller, 行列",
      "2 2 2",
      "1 2 1000",
      "2 1 0.5",
    );
    const utf16 = (text) => Buffer.from(text, "utf16le");
    function inSharedMemory(text) {
      const bytes = new Uint8Array(new SharedArrayBuffer(Buffer.byteLength(text)));
      bytes.set(Buffer.from(text));
      return bytes;
    }
    const VARIANTS = {
      CRLF: plain.replaceAll("\n", "\r\n"),
      "CR alone": plain.replaceAll("\n", "\r"),
      "a byte-order mark in text": `\ufeff${plain}`,
      "a byte-order mark in bytes": Buffer.from(`\ufeff${plain}`),
      "UTF-16LE": utf16(`\ufeff${plain}`),
      "UTF-16BE": utf16(`\ufeff${plain}`).swap16(),
      "UTF-16LE with no mark": utf16(plain),
      "UTF-16BE with no mark": utf16(plain).swap16(),
      "UTF-16 with a line feed's byte inside a character": utf16(plain.replace("ü", "上x")),
      "Latin-1": Buffer.from(plain.replace("行列", ""), "latin1"),
      tabs: plain.replaceAll(" ", "\t"),
      "blank lines and indents": `\n ${plain.replaceAll("\n", " \n\t\n  ")}`,
      "upper case": plain.toUpperCase(),
      "lower case": plain.toLowerCase(),
      "one percent sign": plain.slice(1),
      "comments anywhere": `% first\n${plain.replaceAll("\n", "% beside\n%% between\n")}% last`,
      "Fortran's numbers and signs": plain
        .replace("1 2 1000", "+1 02 1.0D+03")
        .replace("0.5", "+.5"),
      "no last newline": plain.trimEnd(),
      "an ArrayBuffer": new TextEncoder().encode(plain).buffer,
      "a view into a larger buffer": Buffer.from(`junk${plain}junk`).subarray(4, -4),
      "shared memory": inSharedMemory(plain),
    };
    for (const [name, source] of Object.entries(VARIANTS)) {
      it(`reads ${name}`, async () => {
        expect(await elementsOf(source)).to.deep.equal([0, 1000, 0.5, 0]);
      });
    }
  });
});
