// Work that is large enough for cuBLAS, in each layout that changes its call, against the host.
import { syr2k, syrk, trsm } from "@flow/blas";
import { herk } from "@flow/blas/classic";
import { openDevice, scalar, tensor, when } from "@flow/gpu";
import { expect } from "chai";
import { CUDA, describeOn } from "../../../../test/support/devices.js";
import { isComplex, realTypeOf, ROUNDOFF, seeded } from "../../../../test/support/numbers.js";

/** Has NaN in the triangle that `keeps` leaves out, and a heavy diagonal. */
function matrixOf(dtype, rows, columns, byColumns, keeps = () => true) {
  const [random, parts] = [seeded(rows + columns), isComplex(dtype) ? 2 : 1];
  const data = new (realTypeOf(dtype) === "f32" ? Float32Array : Float64Array)(
    parts * rows * columns,
  );
  for (let at = 0; at < rows * columns; at++) {
    const [i, j] = byColumns
      ? [at % rows, Math.floor(at / rows)]
      : [Math.floor(at / columns), at % columns];
    for (let part = 0; part < parts; part++)
      data[parts * at + part] = !keeps(i, j) ? NaN : i === j ? 2 : (random() - 0.5) / 16;
  }
  const stored = tensor(data, { dtype, shape: byColumns ? [columns, rows] : [rows, columns] });
  return byColumns ? stored.T : stored;
}

const triangleOf = (dtype, n, byColumns, upper) =>
  matrixOf(dtype, n, n, byColumns, (i, j) => (upper ? i <= j : i >= j));

const flagsOf = (bits) => [0, 1, 2, 3].map((bit) => ((bits >> bit) & 1) === 1);

describeOn(CUDA, "solves and updates that cuBLAS takes over", (on) => {
  let host;
  before(async () => (host = await openDevice({ backend: "host" })));
  after(() => host?.close());

  /** `make` gives an operation and its output. Flow's own way takes four dispatches or more. */
  async function compare(what, make) {
    const [[ours, actual], [theirs, wanted]] = [make(), make()];
    const before = on.device.stats.dispatches;
    await Promise.all([on.device.run(ours), host.run(theirs)]);
    expect(on.device.stats.dispatches - before, `${what}: dispatches`).to.be.at.most(3);
    const [a, b] = await Promise.all([actual.read(), wanted.read()]);
    const differs = (value, i) =>
      !Object.is(value, b[i]) && !(Math.abs(value - b[i]) <= 512 * ROUNDOFF[actual.dtype]);
    expect(a.findIndex(differs), `${what}: the first wrong number`).to.equal(-1);
  }

  it("solves from either side, with each form of the triangle", async () => {
    for (let bits = 0; bits < 12; bits++) {
      const [aByColumns, bByColumns, upper, conjA] = flagsOf(bits);
      const dtype = conjA ? ["c64", "c128"][bits % 2] : ["f32", "f64", "c64"][bits % 3];
      await compare(`trsm ${bits}`, () => {
        const B = matrixOf(dtype, 130, 250, bByColumns);
        return [
          trsm(1, triangleOf(dtype, 130, aByColumns, upper), B, {
            upper,
            conjA,
            unit: bits % 5 === 0,
          }),
          B,
        ];
      });
    }
  });

  it("solves for a vector with gaps, unless a flag forbids it", async () => {
    for (const flag of [0, 1]) {
      await compare(`trsv ${flag}`, () => {
        const B = matrixOf("c64", 1024, 2, false);
        const solve = trsm(1, triangleOf("c64", 1024, false, false), B.at(null, 1));
        return [when(scalar(flag, { dtype: "i32" }), solve), B];
      });
    }
  });

  it("updates either triangle, from factors in each layout", async () => {
    for (let bits = 0; bits < 8; bits++) {
      const [aByColumns, cByColumns, hermitian] = flagsOf(bits);
      const [dtype, upper] = [
        hermitian || bits === 0 ? "c64" : ["f32", "f64"][bits % 2],
        bits % 3 === 0,
      ];
      const isPair = bits !== 1 && bits !== 5;
      await compare(`update ${bits}`, () => {
        const [A, C] = [
          matrixOf(dtype, 513, isComplex(dtype) ? 4 : 16, aByColumns),
          triangleOf(dtype, 513, cByColumns, upper),
        ];
        if (!isPair) return [syrk(-1, A, 0.5, C, { upper, hermitian }), C];
        const alpha = isComplex(dtype) ? { re: 1, im: -2 } : 2;
        return [
          syr2k(alpha, A, matrixOf(dtype, ...A.shape, true), 0.5, C, { upper, hermitian }),
          C,
        ];
      });
    }
  });

  it("updates by Aᴴ·A", () =>
    compare("herk", () => {
      const [A, C] = [matrixOf("c128", 4, 513, true), triangleOf("c128", 513, true, true)];
      return [herk("U", "C", 513, 4, 1, A.T.reshape([-1]), 4, 0, C.T.reshape([-1]), 513), C];
    }));
});
