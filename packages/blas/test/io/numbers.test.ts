import { gebsr } from "@flow/blas";
import { formatMatrixMarket, parseMatrixMarket } from "@flow/blas/io";
import { tensor, zeros } from "@flow/gpu";
import { expect } from "chai";
import { rejection } from "../../../../test/support/devices.js";
import { seeded } from "../../../../test/support/numbers.js";

function read(words) {
  const text = `%%MatrixMarket vector array real general\n${words.length}\n${words.join("\n")}`;
  return parseMatrixMarket(text, { as: "dense" }).read();
}

async function expectAsJavaScript(words) {
  const values = await read(words);
  expect(words.filter((word, i) => !Object.is(values[i], Number(word)))).to.deep.equal([]);
}

/** Finite doubles of random bits. */
function anyDoubles(random, count) {
  const bits = Uint32Array.from({ length: 2 * count }, () => random() * 2 ** 32);
  return new Float64Array(bits.buffer).map((value) => (Number.isFinite(value) ? value : 1));
}

describe("numbers in Matrix Market files", () => {
  it("are correctly rounded, at every length and exponent", async () => {
    const random = seeded(3);
    const digits = (most) =>
      Array.from({ length: random.integer(1, most) }, () => random.integer(0, 9)).join("");
    await expectAsJavaScript([
      ...Array.from(anyDoubles(random, 30_000), (value) =>
        value.toExponential(random.integer(14, 20)),
      ),
      ...Array.from(
        { length: 30_000 },
        () => `${digits(20)}.${digits(20)}e${random.integer(-345, 280)}`,
      ),
      ...Array.from(
        { length: 30_000 },
        () => `-${digits(9)}.${digits(9)}e${random.integer(-25, 25)}`,
      ),
    ]);
  });

  it("are correctly rounded at ties and just beside them", async () => {
    const random = seeded(4);
    const words = Array.from({ length: 3000 }).flatMap(() => {
      const odd = 2n * BigInt(2 ** 52 + Math.floor(random() * 2 ** 52)) + 1n;
      const [places, padding] = [random.integer(0, 30), random.integer(0, 20)];
      const tie = odd * 5n ** BigInt(places) * 10n ** BigInt(padding);
      return [tie - 1n, tie, tie + 1n].map((digits) => `${digits}e-${places + padding}`);
    });
    await expectAsJavaScript(words);
  });

  it("reach the ends of the range", async () => {
    await expectAsJavaScript([
      ..."-0 0e999999 1e-999 5e-324 2.4703282292062328e-324 2.2250738585072011e-308".split(" "),
      ..."1.7976931348623157e308 1e22 1e23 9007199254740993 12. .5 007".split(" "),
      `0.${"0".repeat(400)}1e401`,
      `1${"0".repeat(400)}e-400`,
    ]);
  });

  it("may be spelt as C and Fortran print them", async () => {
    const values = await read(["1.5D+03", "2d-300", "0.25-101", "inf", "-Infinity", "NaN", "-nan"]);
    expect([...values]).to.deep.equal([1500, 2e-300, 0.25e-101, Infinity, -Infinity, NaN, NaN]);
  });
});

describe("formatMatrixMarket", () => {
  it("writes a sparse matrix's entries, without the padding of its blocks", async () => {
    const values = [1, 2.5, 9, 9];
    const A = gebsr({ shape: [1, 4], block: [2, 2], rowPtr: [0, 1], colInd: [1], values });
    expect(await formatMatrixMarket(A)).to.equal(
      "%%MatrixMarket matrix coordinate real general\n1 4 2\n1 3 1\n1 4 2.5\n",
    );
  });

  it("writes a view column by column, and a vector as one column", async () => {
    const A = tensor([1, 2, 3, 4, 5, 6], { shape: [2, 3], dtype: "i32" });
    const banner = "%%MatrixMarket matrix array integer general\n";
    expect(await formatMatrixMarket(A.slice(null, [1, 3]))).to.equal(`${banner}2 2\n2\n5\n3\n6\n`);
    expect(await formatMatrixMarket(A.at(1))).to.equal(`${banner}3 1\n4\n5\n6\n`);
  });

  for (const dtype of ["f16", "f32", "f64", "c64", "c128"]) {
    it(`keeps every bit of ${dtype} on a round trip`, async () => {
      const random = seeded(5);
      const data = anyDoubles(random, 10_000).map((value, i) => (i % 2 ? value : random()));
      data.set([-0, 0, NaN, Infinity, -Infinity, 5e-324, 0, -0, Number.MAX_VALUE]);
      const dense = tensor(data, { dtype }).reshape([50, -1]);
      const text = await formatMatrixMarket(dense);
      const again = parseMatrixMarket(text, { as: "dense", dtype });
      expect(again.shape).to.deep.equal(dense.shape);
      expect([...(await again.read())]).to.deep.equal([...(await dense.read())]);
      if (dtype === "f16") return;

      const { shape } = dense;
      const sparse = gebsr({ shape, block: shape, rowPtr: [0, 1], colInd: [0], values: dense });
      const { values } = parseMatrixMarket(await formatMatrixMarket(sparse), { dtype });
      expect([...(await values.read())]).to.deep.equal([...(await dense.read())]);
    });
  }

  it("refuses what no file can hold", async () => {
    expect((await rejection(formatMatrixMarket(zeros([2, 2, 2])))).message).to.match(/two axes/);
    expect((await rejection(formatMatrixMarket([[1]]))).code).to.equal("INVALID_ARGUMENT");
  });
});
