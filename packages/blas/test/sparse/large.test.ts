// Sizes at which the kernels run out of workgroups. Small integers keep every result exact.
import { dot, gebsr, gebsrmm, gebsrmv } from "@flow/blas";
import { scalar, tensor, zeros } from "@flow/gpu";
import { expect } from "chai";
import { CUDA, describeOn, PLAIN_GPU } from "../../../../test/support/devices.js";
import { narrowIndicesOf } from "../../src/sparse/gpu/narrow.js";
import { storedOf } from "../../src/sparse/matrix.js";

const smallIntegers = (length, period) =>
  new Float32Array(length).map((_, i) => (i % period) - (period >> 1));

/** Square blocks, `length` of them from the diagonal on in each block row, and A·x by plain loops. */
function banded(blockRows, side, length) {
  const [size, area] = [blockRows * side, side * side];
  const rowPtr = new Int32Array(blockRows + 1).map((_, row) => row * length);
  const colInd = new Int32Array(blockRows * length).map(
    (_, at) => (Math.floor(at / length) + (at % length)) % blockRows,
  );
  const [values, x] = [smallIntegers(colInd.length * area, 7), smallIntegers(size, 3)];
  const y = new Float32Array(size);
  for (let slot = 0; slot < values.length; slot++) {
    const at = Math.floor(slot / area);
    const row = Math.floor(at / length) * side + Math.floor((slot % area) / side);
    y[row] += values[slot] * x[colInd[at] * side + (slot % side)];
  }
  return { A: gebsr({ shape: [size, size], block: [side, side], rowPtr, colInd, values }), x, y };
}

const firstDifference = (found, wanted) => wanted.findIndex((value, i) => found[i] !== value);

describeOn([...PLAIN_GPU, ...CUDA], "large sparse products", (on) => {
  // Each has more tiles than a kernel with a reduction may have workgroups.
  for (const [blockRows, side, length] of [
    [270_001, 1, 5],
    [8300, 1, 100],
    [11_003, 3, 20],
  ]) {
    it(`do A·x and x·(A·x) in one sweep, with ${length} blocks of ${side}×${side} a row`, async () => {
      const { A, x, y } = banded(blockRows, side, length);
      const [input, output, total] = [tensor(x), zeros([y.length]), scalar()];
      const before = on.device.stats.dispatches;
      await on.device.run([gebsrmv(1, A, input, 0, output), dot(input, output, total)]);
      // The second only adds up what the first one's workgroups found.
      expect(on.device.stats.dispatches - before).to.equal(2);
      expect(firstDifference(await output.read(), y)).to.equal(-1);
      expect(await total.item()).to.equal(y.reduce((sum, yi, i) => sum + yi * x[i], 0));
    });
  }

  for (const reach of [2 ** 15 - 1, 2 ** 15]) {
    it(`take a strided vector, with entries up to ${reach} right of the diagonal`, async () => {
      const size = 70_001;
      const rows = Array.from({ length: size }, (_, row) =>
        [-(2 ** 15), -1, 0, 1, 2, reach]
          .map((step) => row + step)
          .filter((column) => column >= 0 && column < size),
      );
      const rowPtr = [0];
      for (const { length } of rows) rowPtr.push(rowPtr.at(-1) + length);
      const colInd = rows.flat();
      const [values, both] = [smallIntegers(colInd.length, 7), smallIntegers(2 * size, 101)];
      const A = gebsr({ shape: [size, size], block: [1, 1], rowPtr, colInd, values });
      expect(!!narrowIndicesOf(storedOf("test", A).structure)).to.equal(reach < 2 ** 15);
      const y = zeros([size]);
      await on.device.run(gebsrmv(1, A, tensor(both).slice([1, null, 2]), 0, y));
      const wanted = rows.map((columns, row) =>
        columns.reduce((sum, column, i) => sum + values[rowPtr[row] + i] * both[2 * column + 1], 0),
      );
      expect(firstDifference(await y.read(), wanted)).to.equal(-1);
    });
  }

  it("share a pipeline between sizes", async () => {
    const counts = [];
    for (const blockRows of [100, 777]) {
      const { A, x, y } = banded(blockRows, 1, 5);
      await on.device.run(gebsrmv(1, A, tensor(x), 0, zeros([y.length])));
      counts.push(on.device.stats.pipelines);
    }
    expect(counts[1]).to.equal(counts[0]);
  });

  it("multiply tall strips by many columns", async () => {
    const { A, x, y } = banded(2048, 16, 1);
    const factors = smallIntegers(64, 11);
    const timesFactors = (vector) =>
      new Float32Array(vector.length * 64).map((_, at) => vector[at >> 6] * factors[at & 63]);
    const [B, C] = [tensor(timesFactors(x), { shape: [x.length, 64] }), zeros([y.length, 64])];
    await on.device.run(gebsrmm(1, A, B, 0, C));
    expect(firstDifference(await C.read(), timesFactors(y))).to.equal(-1);
  });

  it("take more than 65,535 workgroups", async () => {
    // A workgroup takes 16 complex columns.
    const [columns, dtype] = [16 * 65_536 + 5, "c64"];
    const indices = { rowPtr: [0, 2], colInd: [0, 0] };
    const A = gebsr({ shape: [1, 1], block: [1, 1], ...indices, values: [1, 0, 2, 0], dtype });
    const dense = smallIntegers(2 * columns, 101);
    const [B, C] = [tensor(dense, { shape: [1, columns], dtype }), zeros([1, columns], { dtype })];
    await on.device.run(gebsrmm(1, A, B, 0, C));
    const tripled = dense.map((part) => 3 * part);
    expect(firstDifference(await C.read(), tripled)).to.equal(-1);
  });
});
