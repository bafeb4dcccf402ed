import { csr, diagonal, dot, fromTriplets, gebsr, gebsrmm, gebsrmv, scal } from "@flow/blas";
import { scalar, tensor, zeros } from "@flow/gpu";
import { expect } from "chai";
import fc from "fast-check";
import { BOTH, describeOn, rejection } from "../../../../test/support/devices.js";
import { awkwardView, plus, ROUNDOFF, seeded } from "../../../../test/support/numbers.js";
import { checkProduct, randomFactor, randomMatrix, randomTriplets, TYPES } from "./cases.js";

const SIDES = [0, 1, 2, 3, 7, 16, 33, 61];

/** On a GPU nearly every case compiles a kernel of its own, and those of f64 compile slowly. */
const GPU_RUNS = { f32: 10, c64: 3, f64: 3, c128: 2 };

function anyMatrix(random, dtype) {
  return randomMatrix(random, dtype, {
    shape: [random.pick(SIDES), random.pick(SIDES)],
    block: random() < 0.3 ? [1, 1] : [random.integer(1, 5), random.integer(1, 5)],
    lengthOf: () => random.pick([0, 1, 2, 5]),
    direction: random.pick(["row", "column"]),
    indexBase: random.pick([0, 1]),
    borrowed: random() < 0.4,
  });
}

function forSeeds(numRuns, seed, check) {
  const property = fc.asyncProperty(fc.noBias(fc.nat()), (each) => check(seeded(each)));
  return fc.assert(property, { numRuns, seed, endOnFailure: true });
}

const listOf = async (view) => [...(await view.read())];

/** [[1, 2], [0, 3]], from triplets out of order. */
const upperTriangle = (values = [3, 2, 1]) =>
  fromTriplets({ shape: [2, 2], rows: [1, 0, 0], cols: [1, 1, 0], values });

describeOn(BOTH, "sparse products", (on) => {
  for (const [index, dtype] of TYPES.entries()) {
    it(`match plain loops on any views, in ${dtype}`, () =>
      forSeeds(on.kind === "host" ? 150 : GPU_RUNS[dtype], index, (random) =>
        checkProduct(on.device, random, anyMatrix(random, dtype), {
          columns: random.pick([undefined, undefined, undefined, 0, 1, 2, 5, 8, 19]),
          factors: [randomFactor(random, dtype), randomFactor(random, dtype)],
        }),
      ));

    it(`match plain loops when transposed, conjugated or made from triplets, in ${dtype}`, () =>
      forSeeds(on.kind === "host" ? 150 : GPU_RUNS[dtype], index, (random) => {
        const shape = [random.pick([1, 2, 9]), random.pick([1, 3, 20])];
        const matrix =
          random() < 0.5
            ? anyMatrix(random, dtype)
            : randomTriplets(random, dtype, shape, random.pick([1, 2, 30, 400]));
        return checkProduct(on.device, random, matrix, {
          columns: random.pick([undefined, undefined, 3]),
          transpose: random() < 0.7,
          conjA: random() < 0.5,
        });
      }));

    it(`find the diagonal, in ${dtype}`, () =>
      forSeeds(on.kind === "host" ? 50 : 6, index, async (random) => {
        const { A, entries } = anyMatrix(random, dtype);
        const out = awkwardView(random, dtype, [Math.min(...A.shape)]);
        const wanted = out.values.map(() => [0, 0]);
        for (const { row, column, value } of entries) {
          if (row === column) wanted[row] = plus(wanted[row], value);
        }
        out.mirror.expect(out.view, wanted, 25 * ROUNDOFF[dtype]);
        await on.device.run(diagonal(A, out.view));
        await out.mirror.verify("diagonal");
      }));
  }

  it("take a transpose with a long row, and thousands of triplets at one position", async () => {
    const random = seeded(4);
    const tall = randomTriplets(random, "f32", [20_000, 1], 15_000);
    await checkProduct(on.device, random, tall, { transpose: true });
    await checkProduct(on.device, random, randomTriplets(random, "f32", [1, 1], 5000));
  });

  it("give beta·y where there are no blocks, or no block columns", async () => {
    const [y, z] = [tensor([NaN]), tensor([1, 2])];
    const none = csr({ shape: [1, 1], rowPtr: [0, 0], colInd: [], values: [] });
    const narrow = gebsr({ shape: [2, 0], block: [2, 3], rowPtr: [0, 0], colInd: [], values: [] });
    await on.device.run([
      gebsrmv(1, none, tensor([5]), 0, y),
      gebsrmv(1, narrow, zeros([0]), 2, z),
    ]);
    expect([await listOf(y), await listOf(z)]).to.deep.equal([[0], [2, 4]]);
  });

  it("read a rectangular block in either direction and from either base", async () => {
    const directions = { row: [1, 2, 3, 4, 5, 6], column: [1, 4, 2, 5, 3, 6] };
    for (const [direction, values] of Object.entries(directions)) {
      for (const indexBase of [0, 1]) {
        const indices = { rowPtr: [indexBase, indexBase + 1], colInd: [indexBase + 1], indexBase };
        const A = gebsr({ shape: [2, 6], block: [2, 3], ...indices, values, direction });
        const y = tensor([NaN, NaN]);
        await on.device.run(gebsrmv(1, A, tensor([1, 2, 3, 4, 5, 6]), 0, y));
        expect(await listOf(y)).to.deep.equal([32, 77]);
      }
    }
  });

  it("use no input when alpha is 0, and no old output when beta is, on the device too", async () => {
    for (const zero of [0, scalar(0)]) {
      const [y, z] = [tensor([1, 2]), tensor([NaN, Infinity])];
      await on.device.run([
        gebsrmv(zero, upperTriangle([NaN, 1, 1]), tensor([NaN, 1]), 3, y),
        gebsrmv(1, upperTriangle(), tensor([1, 1]), zero, z),
      ]);
      expect([...(await listOf(y)), ...(await listOf(z))]).to.deep.equal([3, 6, 3, 3]);
    }
  });

  it("pass NaN and infinity to the rows that touch them, and to no other", async () => {
    const shape = [4, 5];
    const A = fromTriplets({ shape, rows: [0, 1, 3], cols: [4, 0, 2], values: [2, 3, 4] });
    const edge = { shape: [1, 2], block: [1, 3], rowPtr: [0, 1], colInd: [0], values: [1, 1, 0] };
    const [x, y, z] = [tensor([NaN, NaN, 1, 1, Infinity]), zeros([4]), zeros([1])];
    await on.device.run([gebsrmv(1, A, x, 0, y), gebsrmv(1, gebsr(edge), x.slice([3, 5]), 0, z)]);
    expect([...(await listOf(y)), await z.item()]).to.deep.equal([Infinity, NaN, 0, 4, Infinity]);
  });

  it("multiply in place as if the input had been copied", async () => {
    const [x, B] = [tensor([1, 10]), tensor([1, 2, 10, 20], { shape: [2, 2] })];
    await on.device.run([
      gebsrmv(1, upperTriangle(), x, 1, x),
      gebsrmm(1, upperTriangle(), B, 0, B.T),
    ]);
    expect([await listOf(x), await listOf(B)]).to.deep.equal([
      [22, 40],
      [21, 30, 42, 60],
    ]);
  });

  it("use the values as they are when they run", async () => {
    const values = tensor([3, 2, 1]);
    const [A, y, d] = [upperTriangle(values), zeros([2]), zeros([2])];
    const operations = [gebsrmv(1, A, tensor([1, 10]), 0, y), scal(2, A.values), diagonal(A, d)];
    const capture = on.device.capture(operations);
    await capture.run();
    await capture.run();
    expect([...(await listOf(y)), ...(await listOf(d))]).to.deep.equal([42, 60, 4, 12]);
    A.dispose();
    expect((await rejection(capture.run())).code).to.equal("DISPOSED");
  });

  it("give the same bits every time, and take a dot product along", async () => {
    const random = seeded(5);
    const lengthOf = (row) => (row === 7 ? 2000 : 3);
    const { A } = randomMatrix(random, "f32", { shape: [300, 300], block: [1, 1], lengthOf });
    const [x, y, total] = [tensor(Array.from({ length: 300 }, random)), zeros([300]), scalar()];
    const capture = on.device.capture([gebsrmv(1, A, x, 0, y), dot(x, y, total)]);
    const results = [];
    for (let run = 0; run < 3; run++) {
      await capture.run();
      results.push([await total.item(), ...(await listOf(y))]);
    }
    expect(results.slice(1)).to.deep.equal([results[0], results[0]]);
    const wanted = (await listOf(x)).reduce((sum, xi, i) => sum + xi * results[0][i + 1], 0);
    expect(results[0][0]).to.be.closeTo(wanted, 1e-4);
  });
});

describe("sparse products refuse", () => {
  const A = csr({ shape: [2, 3], rowPtr: [0, 1, 1], colInd: [0], values: [1] });
  const CASES = {
    "A must be a sparse matrix": () => gebsrmv(1, zeros([2, 3]), zeros([3]), 0, zeros([2])),
    "x must be [3], but it is [2]": () => gebsrmv(1, A, zeros([2]), 0, zeros([2])),
    "For a matrix, use gebsrmm": () => gebsrmv(1, A, zeros([3, 1]), 0, zeros([2, 1])),
    "A is f32 but x is f64": () => gebsrmv(1, A, zeros([3], { dtype: "f64" }), 0, zeros([2])),
    "y overlaps itself": () => gebsrmv(1, A, zeros([3]), 0, scalar().broadcastTo([2])),
    "beta must be a number": () => gebsrmv(1, A, zeros([3]), "0", zeros([2])),
    "For a vector, use gebsrmv": () => gebsrmm(1, A, zeros([3]), 0, zeros([2])),
    "Did you mean B.T?": () => gebsrmm(1, A, zeros([4, 3]), 0, zeros([2, 4])),
    "C must be 2×4, but it is 4×2": () => gebsrmm(1, A, zeros([3, 4]), 0, zeros([4, 2])),
    "the transpose of A is 3×2, so x must be [2]": () =>
      gebsrmv(1, A, zeros([3]), 0, zeros([2]), { transpose: true }),
    "the transpose of A is 3×2 but B is 3×4": () =>
      gebsrmm(1, A, zeros([3, 4]), 0, zeros([2, 4]), { transpose: true }),
    "transpose must be a boolean": () =>
      gebsrmv(1, A, zeros([3]), 0, zeros([2]), { transpose: "T" }),
    'no option "conj"': () => gebsrmm(1, A, zeros([3, 1]), 0, zeros([2, 1]), { conj: true }),
    "out must be [2], but it is [3]": () => diagonal(A, zeros([3])),
  };
  for (const [message, call] of Object.entries(CASES)) {
    it(message, () => void expect(call).to.throw(message));
  }
});
