// Against the loops of reference BLAS, which visit an element with an increment of 0 many times.
import * as classic from "@flow/blas/classic";
import { scalar, tensor } from "@flow/gpu";
import { expect } from "chai";
import { BOTH, describeOn } from "../../../../test/support/devices.js";

const [X, Y] = [
  [1, 2, 3, 4, 5, 6, 7],
  [10, 20, 30, 40, 50, 60, 70],
];
const indexOf = (n, inc, i) => (inc < 0 ? (n - 1 - i) * -inc : i * inc);

const ROUTINES = {
  copy: [classic.copy, (x, i, y, j) => (y[j] = x[i])],
  axpy: [(n, ...rest) => classic.axpy(n, 3, ...rest), (x, i, y, j) => (y[j] += 3 * x[i])],
  swap: [classic.swap, (x, i, y, j) => ([x[i], y[j]] = [y[j], x[i]])],
};

describeOn(BOTH, "classic with an increment of 0 on an output", (on) => {
  for (const [name, [routine, step]] of Object.entries(ROUTINES)) {
    it(`leaves what ${name}'s loop would`, async () => {
      for (const n of [0, 1, 2, 3, 4]) {
        for (const [incx, incy] of [
          [0, 0],
          [1, 0],
          [-2, 0],
          [0, 2],
          [0, -1],
        ]) {
          const [x, y, wantedX, wantedY] = [tensor(X), tensor(Y), [...X], [...Y]];
          for (let i = 0; i < n; i++)
            step(wantedX, indexOf(n, incx, i), wantedY, indexOf(n, incy, i));
          await on.device.run(routine(n, x, incx, y, incy));
          const got = [[...(await x.read())], [...(await y.read())]];
          expect(got, `n ${n}, incx ${incx}, incy ${incy}`).to.deep.equal([wantedX, wantedY]);
        }
      }
    });
  }

  it("changes nothing in scal, or in axpy with an alpha of 0", async () => {
    const [x, y] = [tensor([NaN, 1]), tensor([5, 6])];
    await on.device.run([
      classic.scal(2, 3, y, 0),
      classic.axpy(2, 0, x, 1, y, 0),
      classic.axpy(2, scalar(0), x, 1, y, 0),
    ]);
    expect([...(await y.read())]).to.deep.equal([5, 6]);
  });

  it("is refused in gemv and gbmv, as in reference BLAS", () => {
    const [A, x, y] = [tensor([1]), tensor([1]), tensor([1])];
    expect(() => classic.gemv("N", 1, 1, 1, A, 1, x, 1, 0, y, 0)).to.throw(/incy is 0/);
    expect(() => classic.gbmv("N", 1, 1, 0, 0, 1, A, 1, x, 1, 0, y, 0)).to.throw(/incy is 0/);
  });
});
