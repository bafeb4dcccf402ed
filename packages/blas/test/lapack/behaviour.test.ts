// Failing on data, loops, broadcasting, and the errors at a call.
import { gels, geqrf, getrf, getrs, ormqr, potrf, potrs, syev } from "@flow/blas/lapack";
import { assign, math, repeat, scalar, tensor, when, zeros } from "@flow/gpu";
import { expect } from "chai";
import { BOTH, describeOn, rejection, WEBGPU } from "../../../../test/support/devices.js";
import { skipIfSlow, SLOW_NOTE } from "./residuals.js";

const integers = (...shape) => zeros(shape, { dtype: "i32" });
const square = (...numbers) => tensor(numbers, { shape: [2, 2] });
const pair = (...numbers) => tensor(numbers, { shape: [2, 2, 2] });

async function expectClose(t, wanted) {
  const found = await t.read();
  expect(found).to.have.length(wanted.length);
  for (const [i, value] of wanted.entries())
    expect(found[i], `element ${i}`).to.be.closeTo(value, 1e-5);
}

describeOn(BOTH, "a factorisation", (on) => {
  const slow = (title, body) =>
    it(title + SLOW_NOTE, async function () {
      skipIfSlow(this, on, true);
      await body();
    });

  async function expectFailure(operation, code, message) {
    const error = await rejection(on.device.run(operation));
    expect(error.code).to.equal(code);
    expect(error.message).to.match(message);
  }

  it("fails the run, and names the first matrix that is at fault", async () => {
    const A = pair(4, 0, 2, 2, 1, 0, 2, 1);
    await expectFailure(potrf(A), "NOT_POSITIVE_DEFINITE", /^potrf: A\[1\] .* order 2 /);
    await rejection(A.read());
    const singular = getrf(square(1, 2, 2, 4), integers(2));
    await expectFailure(singular, "SINGULAR", /^getrf: A is singular: column 1 /);
  });

  slow("fails in gels and syev too", async () => {
    const deficient = gels(square(1, 0, 2, 0), tensor([1, 2]), zeros([2]));
    await expectFailure(deficient, "SINGULAR", /^gels: A does not have full rank: column 1 /);
    for (const bad of [NaN, Infinity]) {
      const A = pair(1, 0, 0, 1, 1, 0, bad, 1);
      await expectFailure(syev(A, zeros([2, 2])), "NOT_CONVERGED", /^syev: .* of A\[1\] .*NaN/);
      for (const diagonal of [tensor([[bad]]), square(1, 0, 0, bad)]) {
        await expectFailure(syev(diagonal, zeros([diagonal.shape[0]])), "NOT_CONVERGED", /NaN/);
      }
    }
  });

  slow("fits data at either end of the range", async () => {
    for (const [a, b] of [
      [2 ** 127, 2 ** 127],
      [2 ** -125, 2 ** -125],
      [2 ** 127, 2 ** 60],
      [2 ** -125, 2 ** -60],
    ]) {
      const A = tensor([a, a, a, 1.125 * a, a, a, a, 1.125 * a], { shape: [4, 2] });
      const [B, x] = [tensor([1.5 * b, 1.5625 * b, 1.5 * b, 1.5625 * b]), zeros([2])];
      await on.device.run([gels(A, B, x), assign(x, math.mul(x, a / b))]);
      await expectClose(x, [1, 0.5]);
    }
  });

  it("reports to info instead, afresh in each run", async () => {
    const [A, info] = [pair(4, 0, 2, 2, 1, 0, 2, 1), integers(2)];
    const capture = on.device.capture(potrf(A, { info }));
    await capture.run();
    expect([...(await info.read())]).to.deep.equal([0, 2]);
    await expectClose(A.at(0), [2, 0, 1, 1]);
    await A.write([-1, 0, 0, 1, 9, 0, 3, 5]);
    await capture.run();
    expect([...(await info.read())]).to.deep.equal([1, 0]);
    await expectClose(A.at(1), [3, 0, 1, 2]);
  });

  slow("passes NaN into the results of getrf, geqrf and gels", async () => {
    const [LU, QR, A] = [0, 1, 2].map(() => square(1, 2, NaN, 4));
    const x = zeros([2]);
    await on.device.run([
      getrf(LU, integers(2)),
      geqrf(QR, zeros([2])),
      gels(A, tensor([1, 2]), x),
    ]);
    for (const last of [LU.at(1, 1), QR.at(1, 1), x.at(1)])
      expect(await last.item()).to.deep.equal(NaN);
  });

  it("refuses pivots that count from 1", async () => {
    const pivots = tensor([2, 2], { dtype: "i32" });
    const solving = getrs(square(1, 0, 0, 1), pivots, tensor([1, 2]));
    await expectFailure(solving, "INDEX_OUT_OF_RANGE", /pivots\[0\] is 2, but must be from 0 to 1/);
  });

  it("sits in a loop, and under a condition", async () => {
    const [A, LU, x] = [square(0, 2, 4, 0), zeros([2, 2]), tensor([8, 16])];
    const [pivots, passes] = [integers(2), scalar(0, { dtype: "i32" })];
    const pass = [assign(LU, A), getrf(LU, pivots), getrs(LU, pivots, x)];
    await on.device.run([
      repeat(pass, { until: math.ge(passes, 3), max: 9, count: passes }),
      when(math.eq(passes, 0), potrf(A)),
    ]);
    await expectClose(x, [0.5, 0.5]);
    await expectClose(A, [0, 2, 4, 0]);
  });

  slow("finds eigenvalues in a loop, with the vectors in A's place", async () => {
    const [A, values, sum] = [zeros([2, 2]), zeros([2]), zeros([2])];
    const pass = [
      assign(A, math.add(square(2, 1, 1, 2), sum.at(0))),
      syev(A, values, { vectors: A }),
      assign(sum, math.add(sum, values)),
    ];
    await on.device.run([repeat(pass, { times: 3 }), assign(A, math.abs(A))]);
    await expectClose(sum, [3, 15]);
    await expectClose(A, Array(4).fill(Math.SQRT1_2));
  });

  slow("serves a batch of right-hand sides with one matrix", async () => {
    const [A, pivots, tau] = [square(4, 2, 2, 2), integers(2), zeros([2])];
    const [L, LU, QR] = [0, 1, 2].map(() => square(4, 2, 2, 2));
    const [B, C, D, E] = [0, 1, 2, 3].map(() => pair(4, 2, 2, 2, 6, 0, 4, 0));
    const X = zeros([2, 2, 2]);
    await on.device.run([
      [potrf(L), potrs(L, B), getrf(LU, pivots), getrs(LU, pivots, C), gels(A, D, X)],
      [geqrf(QR, tau), ormqr(QR, tau, E, { adjoint: true })],
    ]);
    for (const found of [B, C, X]) await expectClose(found, [1, 0, 0, 1, 1, 0, 1, 0]);
    await expectClose(
      E,
      [-10, -6, 0, 2, -16, 0, 2, 0].map((x) => x / Math.sqrt(5)),
    );
  });

  slow("reads a factor that is also the right-hand side first", async () => {
    const L = square(2, 0, 1, 1);
    await on.device.run(potrs(L, L));
    await expectClose(L, [0.5, -0.5, 0, 1]);
  });
});

describeOn(WEBGPU, "a large factorisation", (on) => {
  it("compiles a few kernels for its hundreds of dispatches", async () => {
    const A = zeros([1500, 1500]);
    for (const operation of [potrf(A), getrf(A, integers(1500)), geqrf(A, zeros([1500]))]) {
      const before = on.device.stats.pipelines;
      using capture = on.device.capture(operation);
      await capture.ready;
      expect(on.device.stats.pipelines - before).to.be.at.most(24);
    }
  });
});

describe("a factorisation's arguments", () => {
  const A = zeros([3, 3]);
  for (const [call, code, message] of [
    [() => potrf(zeros([3, 2])), "SHAPE_MISMATCH", /A is 3×2 but must be a square matrix/],
    [() => potrf(zeros([2, 2], { dtype: "f16" })), "TYPE_MISMATCH", /f32, f64, c64, c128/],
    [() => potrf(zeros([4, 2, 2]), { info: integers() }), "SHAPE_MISMATCH", /zeros\(\[4\]/],
    [() => potrf(zeros([2]).broadcastTo([2, 2])), "OVERLAPPING_OUTPUT", /A overlaps itself/],
    [() => potrs(A, zeros([2, 3])), "SHAPE_MISMATCH", /Did you mean B\.T\?/],
    [
      () => potrs(zeros([4, 3, 3]), zeros([4, 3])),
      "SHAPE_MISMATCH",
      /pass B\.reshape\(\[4, 3, 1\]\)/,
    ],
    [() => syev(A, zeros([3]), { vectors: true }), "INVALID_ARGUMENT", /made by zeros\(\[3, 3\]/],
    [() => getrf(A, zeros([3])), "TYPE_MISMATCH", /zeros\(\[3\], \{ dtype: "i32" \}\)/],
    [() => getrf(zeros([5, 2]), integers(5)), "SHAPE_MISMATCH", /pivots must be \[2\]/],
    [() => geqrf(A, A.at(0)), "OVERLAPPING_OUTPUT", /A and tau share elements/],
    [() => geqrf(zeros([3]), zeros([1])), "SHAPE_MISMATCH", /A is \[3\] but must be a matrix/],
    [() => gels(zeros([5, 2]), zeros([5]), zeros([5])), "SHAPE_MISMATCH", /X must be \[2\]/],
    [
      () => syev(zeros([2, 2], { dtype: "c64" }), zeros([2], { dtype: "c64" })),
      "TYPE_MISMATCH",
      /values must be f32, but it is c64/,
    ],
  ]) {
    it(`are refused with ${message}`, () => {
      expect(call).to.throw(message).with.property("code", code);
    });
  }
});
