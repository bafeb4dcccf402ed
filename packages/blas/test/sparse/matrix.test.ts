import { csr, fromTriplets, gebsr } from "@flow/blas";
import { tensor, zeros } from "@flow/gpu";
import { expect } from "chai";
import fc from "fast-check";
import { rejection } from "../../../../test/support/devices.js";
import { plus, randomElement, readElements, seeded } from "../../../../test/support/numbers.js";
import { storedOf } from "../../src/sparse/matrix.js";
import { tripletsOf } from "../../src/sparse/triplets.js";
import { numbersOf, randomMatrix, TYPES } from "./cases.js";

function denseOf([rows, columns], entries) {
  const dense = Array.from({ length: rows * columns }, () => [0, 0]);
  for (const { row, column, value } of entries) {
    dense[row * columns + column] = plus(dense[row * columns + column], value);
  }
  return dense;
}

async function expectEntries(A, shape, entries) {
  const dense = await A.toDense();
  expect([A.shape, dense.shape, dense.dtype]).to.deep.equal([shape, shape, A.values.dtype]);
  const [found, wanted] = [(await readElements(dense)).flat(), denseOf(shape, entries).flat()];
  const tolerance = ["f32", "c64"].includes(dense.dtype) ? 1e-4 : 1e-12;
  const wrong = wanted.findIndex((part, at) => !(Math.abs(found[at] - part) <= tolerance));
  expect(wrong, `${found[wrong]} should be ${wanted[wrong]}`).to.equal(-1);
}

const forSeeds = (check) =>
  fc.assert(
    fc.asyncProperty(fc.nat(), (seed) => check(seeded(seed))),
    { numRuns: 100, seed: 2, endOnFailure: true },
  );

describe("sparse matrices", () => {
  it("keep their entries through toDense, toBlocks, transpose and triplets", () =>
    forSeeds(async (random) => {
      const shape = [random.integer(0, 12), random.integer(0, 12)];
      const [block, other] = [0, 1].map(() => [random.integer(1, 5), random.integer(1, 5)]);
      const dtype = random.pick(TYPES);
      const { A, entries } = randomMatrix(random, dtype, {
        shape,
        block,
        lengthOf: () => random.integer(0, 4),
        direction: random.pick(["row", "column"]),
        indexBase: random.pick([0, 1]),
        borrowed: random() < 0.5,
      });
      await expectEntries(A, shape, entries);

      const [blocked, transposed] = [await A.toBlocks(other), await A.transpose()];
      expect([blocked.block, transposed.block]).to.deep.equal([other, block.toReversed()]);
      await expectEntries(blocked, shape, entries);
      const mirrored = entries.map(({ row, column, value }) => ({
        row: column,
        column: row,
        value,
      }));
      await expectEntries(transposed, shape.toReversed(), mirrored);

      const triplets = await tripletsOf(A, "test");
      const distinct = new Set(entries.map(({ row, column }) => row * shape[1] + column));
      const positions = Array.from(triplets.rows, (row, i) => row * shape[1] + triplets.cols[i]);
      expect(positions).to.deep.equal([...distinct].toSorted((a, b) => a - b));
      await expectEntries(fromTriplets({ shape, ...triplets, dtype }), shape, entries);
    }));

  it("give sorted, merged CSR arrays, and copies in other types", () =>
    forSeeds(async (random) => {
      const shape = [random.integer(0, 12), random.integer(0, 12)];
      const dtype = random.pick(TYPES);
      const { A, entries } = randomMatrix(random, dtype, {
        shape,
        block: [random.integer(1, 3), random.integer(1, 3)],
        lengthOf: () => random.integer(0, 4),
        direction: random.pick(["row", "column"]),
        borrowed: random() < 0.5,
      });
      const arrays = await A.toCsr();
      const positions = Array.from({ length: shape[0] }, (_, row) =>
        [...arrays.colInd.subarray(arrays.rowPtr[row], arrays.rowPtr[row + 1])].map(
          (column) => row * shape[1] + column,
        ),
      );
      const distinct = new Set(entries.map(({ row, column }) => row * shape[1] + column));
      expect(positions.flat()).to.deep.equal([...distinct].toSorted((a, b) => a - b));
      await expectEntries(csr({ ...arrays, dtype }), shape, entries);
      // The arrays are the caller's own.
      for (const array of [arrays.rowPtr, arrays.colInd, arrays.values]) array.fill(0);

      const other = random.pick(dtype.startsWith("c") ? ["c64", "c128"] : TYPES);
      const cast = await A.astype(other);
      A.dispose();
      expect([cast.values.dtype, cast.block]).to.deep.equal([other, A.block]);
      await expectEntries(cast, shape, entries);
    }));

  it("refuse a type that is not theirs, or that drops the imaginary part", async () => {
    const A = fromTriplets({ shape: [1, 1], rows: [0], cols: [0], values: [{ re: 1, im: 2 }] });
    expect((await rejection(A.astype("f16"))).message).to.include("dtype must be one of");
    expect((await rejection(A.astype("f64"))).message).to.include("drop the imaginary part");
  });

  it("are made from triplets in any order, in short rows and long, with repeats", () =>
    forSeeds(async (random) => {
      const shape = [random.pick([1, 3, 40]), random.pick([1, 7, 90])];
      const dtype = random.pick(TYPES);
      const entries = Array.from({ length: random.pick([0, 1, 30, 300]) }, () => ({
        row: random.integer(0, shape[0] - 1),
        column: random.integer(0, shape[1] - 1),
        value: randomElement(random, dtype),
      }));
      const numbers = numbersOf(
        dtype,
        entries.map(({ value }) => value),
      );
      const A = fromTriplets({
        shape,
        rows: entries.map(({ row }) => row),
        cols: Int32Array.from(entries, ({ column }) => column),
        values: random() < 0.5 ? numbers : tensor(numbers, { dtype }),
        dtype,
      });
      await expectEntries(A, shape, entries);
    }));

  it("are made from many scattered triplets", async () => {
    const [random, shape] = [seeded(3), [1024, 9]];
    const entries = Array.from({ length: 70_000 }, () => ({
      row: random.integer(0, 1023),
      column: random.integer(0, 8),
      value: randomElement(random, "c128"),
    }));
    const [rows, cols] = ["row", "column"].map((key) => entries.map((entry) => entry[key]));
    const values = entries.flatMap(({ value }) => value);
    await expectEntries(fromTriplets({ shape, rows, cols, values, dtype: "c128" }), shape, entries);
  });

  it("sort the block columns that toBlocks finds", async () => {
    const A = fromTriplets({ shape: [2, 4], rows: [0, 1], cols: [2, 0], values: [1, 2] });
    const blocked = await A.toBlocks([2, 2]);
    expect([...storedOf("test", blocked).structure.colInd]).to.deep.equal([0, 1]);
    expect([...(await blocked.values.read())]).to.deep.equal([0, 0, 2, 0, 1, 0, 0, 0]);
  });

  const oneEntry = (values, more = {}) =>
    csr({ shape: [1, 1], rowPtr: [0, 1], colInd: [0], values, ...more });

  it("take their type from the values, or from dtype", () => {
    const made = [
      oneEntry([1]),
      oneEntry(Float64Array.of(1)),
      oneEntry([{ re: 1, im: 2 }]),
      oneEntry(Float64Array.of(1, 2), { dtype: "c128" }),
      oneEntry(Int32Array.of(1), { dtype: "f64" }),
    ];
    expect(made.map((A) => A.values.dtype)).to.deep.equal(["f32", "f64", "c64", "c128", "f64"]);
  });

  it("copy their arrays, and take snapshots when asked", async () => {
    const [colInd, values] = [Uint32Array.of(1), Float32Array.of(5)];
    const A = csr({ shape: [1, 2], rowPtr: [0, 1], colInd, values });
    [colInd[0], values[0]] = [0, 6];
    const snapshot = A.transpose();
    void A.values.write([7]);
    expect([...(await (await (await snapshot).toDense()).read())]).to.deep.equal([0, 5]);
    expect([...(await (await A.toDense()).read())]).to.deep.equal([0, 7]);
  });

  it("keep the sign of a zero through every conversion", async () => {
    for (const dtype of TYPES) {
      const values = dtype.startsWith("c") ? [-0, 0, 0, -0] : [-0, 0];
      const A = fromTriplets({ shape: [1, 2], rows: [0, 0], cols: [0, 1], values, dtype });
      for (const each of [A, await A.transpose(), await A.toBlocks([2, 2])]) {
        expect([...(await (await each.toDense()).read())], dtype).to.deep.equal(values);
      }
    }
  });

  it("take arrays that are shared, or start within their buffer", async () => {
    function amidJunk(Type, numbers) {
      const whole = new Type(new SharedArrayBuffer(64)).fill(9);
      whole.set(numbers, 1);
      return whole.subarray(1, 1 + numbers.length);
    }
    const [shape, values] = [[2, 2], amidJunk(Float32Array, [5, 6])];
    const [rows, cols] = [amidJunk(Uint8Array, [0, 1]), amidJunk(Float64Array, [1, 0])];
    for (const A of [
      csr({ shape, rowPtr: amidJunk(Uint32Array, [0, 1, 2]), colInd: cols, values }),
      fromTriplets({ shape, rows, cols, values }),
    ]) {
      expect([...(await (await A.toDense()).read())]).to.deep.equal([0, 5, 6, 0]);
    }
  });

  it("take options that are inherited, as a class's getters are", () => {
    const options = { shape: [1, 2], rowPtr: [0, 0], colInd: [], values: [] };
    expect(csr(Object.create(options)).shape).to.deep.equal([1, 2]);
  });

  it("are called by their type's name in errors", () => {
    const A = csr({ shape: [1, 1], rowPtr: [0, 0], colInd: [], values: [] });
    expect(() => tensor(A)).to.throw("it is a SparseMatrix.");
  });

  it("refuse a new shape, or another tensor of values", () => {
    const A = oneEntry([3]);
    expect(Reflect.set(A, "shape", [1, 0])).to.equal(false);
    expect(Reflect.set(A, "values", tensor([4]))).to.equal(false);
  });

  it("free their own values, and leave a tensor that they were given", async () => {
    const given = tensor([3]);
    const [owner, borrower] = [oneEntry([3]), oneEntry(given)];
    expect(borrower.values).to.equal(given);
    owner.dispose();
    borrower[Symbol.dispose]();
    expect((await rejection(owner.values.read())).code).to.equal("DISPOSED");
    expect((await rejection(borrower.toDense())).message).to.include(
      "sparse matrix A has been disposed",
    );
    expect(await given.item()).to.equal(3);
  });

  it("refuse a dense copy or blocks that are too large", async () => {
    const A = fromTriplets({ shape: [1e5, 1e5], rows: [0], cols: [0], values: [1] });
    expect((await rejection(A.toDense())).code).to.equal("LIMIT_EXCEEDED");
    const { code, message } = await rejection(A.toBlocks([1e5, 1e5]));
    expect(code).to.equal("LIMIT_EXCEEDED");
    expect(message).to.include("a block of 100000×100000");
    expect((await rejection(A.toBlocks([0, 2]))).message).to.include("block[0]");
  });
});

describe("sparse structure errors", () => {
  const blocks = {
    shape: [4, 5],
    block: [2, 3],
    rowPtr: [0, 1, 2],
    colInd: [1, 0],
    values: Array(12).fill(1),
  };
  const triplets = { shape: [2, 3], rows: [0, 1], cols: [2, 0], values: [1, 2] };
  const CASES = [
    [blocks, { shape: [4] }, "shape must be [rows, columns]"],
    [blocks, { shape: [4, -1] }, "shape[1] must be an integer of 0 or more"],
    [blocks, { shape: [2 ** 40, 5] }, "shape[0] is 1099511627776, and the limit is"],
    [blocks, { block: [2, 1.5] }, "block[1] must be an integer of 1 or more"],
    [blocks, { direction: "col" }, "direction must be one of"],
    [blocks, { indexBase: 2 }, "indexBase must be one of 0, 1"],
    [blocks, { indexBase: 1 }, "rowPtr[0] must be 1, the index base"],
    [blocks, { rowptr: [] }, 'no option "rowptr"'],
    [blocks, { rowPtr: undefined }, "rowPtr must be an array"],
    [blocks, { rowPtr: [0, 2] }, "rowPtr has 2 elements but must have 3"],
    [blocks, { rowPtr: [0, 3, 2] }, "rowPtr[2] must be an integer of 3 or more"],
    [blocks, { rowPtr: [0, NaN, 2] }, "rowPtr[1] must be an integer"],
    [blocks, { rowPtr: [0, 1, 1] }, "rowPtr[2] must be 2, as colInd has 2 elements"],
    [blocks, { colInd: [1, 2] }, "colInd[1] must be an integer from 0 to 1"],
    [blocks, { colInd: Int32Array.of(-1, 0) }, "colInd[0] must be an integer from 0 to 1"],
    [blocks, { colInd: BigInt64Array.of(1n, 0n) }, "Float64Array.from(colInd, Number)"],
    [blocks, { colInd: tensor([1, 0], { dtype: "i32" }) }, "await colInd.read()"],
    [blocks, { colInd: [0, "1"] }, "colInd[1] must be an integer"],
    [blocks, { rowPtr: [1, 2, 3], indexBase: 1 }, "colInd[1] must be an integer from 1 to 2"],
    [blocks, { shape: [4, 0] }, "colInd[0] must be left out"],
    [blocks, { values: [1, 2] }, "values has 2 f32 elements but must have 12"],
    [blocks, { values: zeros([13]) }, "values has 13 f32 elements but must have 12"],
    [blocks, { values: new Float64Array(24) }, "If they are complex, pass dtype"],
    [blocks, { values: [1, null] }, "values[1] must be a number"],
    [blocks, { values: new Int32Array(12) }, "values is i32"],
    [blocks, { values: zeros([12]), dtype: "f64" }, "values is f32 but dtype is f64"],
    [blocks, { dtype: "f16" }, "dtype must be one of"],
    [triplets, { rows: [0, 2] }, "rows[1] must be an integer from 0 to 1"],
    [triplets, { cols: [0.5, 0] }, "cols[0] must be an integer from 0 to 2"],
    [triplets, { cols: [0] }, "rows has 2 elements but cols has 1"],
    [triplets, { values: [1] }, "values has 1 f32 elements but must have 2"],
  ];
  for (const [valid, change, message] of CASES) {
    it(message, () => {
      const make = valid === blocks ? gebsr : fromTriplets;
      make(valid);
      expect(() => make({ ...valid, ...change })).to.throw(message);
    });
  }
});

describe("JavaScript's operators on a sparse matrix", () => {
  it("throw a TypeError that names the products, and still give its string", () => {
    const A = fromTriplets({ shape: [1, 1], rows: [0], cols: [0], values: [3] });
    expect(() => 2 * A).to.throw(TypeError, /gebsrmv/);
    // oxlint-disable-next-line no-base-to-string
    expect([String(A), "" + A]).to.deep.equal(Array(2).fill("[object SparseMatrix]"));
  });
});
