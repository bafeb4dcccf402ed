import { gebsrmv } from "@flow/blas";
import { bicgstab, cg, gmres, ilu, jacobi, minres } from "@flow/blas/solvers";
import { assign, math, openDevice, repeat, scalar, tensor, when, zeros } from "@flow/gpu";
import { expect } from "chai";
import { BOTH, describeOn, GPU, PLAIN_GPU, rejection } from "../../../../test/support/devices.js";
import { isComplex, readElements, times } from "../../../../test/support/numbers.js";
import { conjugateGradients } from "../../src/solvers/krylov/cg.js";
import { Round } from "../../src/solvers/krylov/round.js";
import {
  distance,
  fromDense,
  mapped,
  matrixOf,
  multiply,
  poisson,
  randomVector,
  twisted,
  TYPES,
} from "./problems.js";
import { chain, drifting, ones, shifted, vectorOf } from "./systems.js";

const METHODS = { cg, minres, bicgstab, gmres };
const TOLERANCE = { f32: 1e-5, c64: 1e-5, f64: 1e-8, c128: 1e-8 };
const THOROUGH = Number(process.env.FLOW_EFFORT) > 1;

/** A matrix that the method is meant for, and that `cg` is not, unless it is `cg`. */
function problemFor(name, dtype) {
  const grid = poisson([7, 5]);
  const real = { cg: grid, minres: shifted(grid, -1.1) }[name] ?? drifting(grid, 0.4);
  return isComplex(dtype) ? twisted(real, (i) => i * i) : real;
}

async function run(device, name, problem, given, { dtype = "f64", A, x0, ...options } = {}) {
  const x = x0 ? vectorOf(x0, dtype) : zeros([problem.size], { dtype });
  const [iterations, info] = [0, 0].map(() => scalar(-9, { dtype: "i32" }));
  const residual = scalar(-9, { dtype: "f64" });
  const outputs = { iterations, residual, info };
  const matrix = A ?? matrixOf(problem, dtype);
  await device.run(METHODS[name](matrix, vectorOf(given, dtype), x, { ...outputs, ...options }));
  return {
    x: await readElements(x),
    iterations: await iterations.item(),
    residual: await residual.item(),
    info: await info.item(),
  };
}

describeOn(BOTH, "a Krylov method", (on) => {
  const isQuick = on.kind !== "webgpu" || THOROUGH;
  const FEW = { cg: ["f32", "f64"], minres: ["f32"], bicgstab: ["c64"], gmres: ["f32"] };
  for (const name of Object.keys(METHODS)) {
    for (const dtype of isQuick ? TYPES : FEW[name]) {
      it(`${name} solves in ${dtype}, and gives the true residual`, async () => {
        const problem = problemFor(name, dtype);
        const b = randomVector(problem.size, dtype);
        const { x, residual, iterations, info } = await run(on.device, name, problem, b, { dtype });
        const measured = distance(multiply(problem, x), b);
        expect(info).to.equal(0);
        expect(residual).to.be.at.most(TOLERANCE[dtype]);
        expect(measured).to.be.closeTo(residual, TOLERANCE[dtype] / 10);
        expect(iterations).to.be.within(8, 2 * problem.size);
      });
    }

    const dtype = isQuick ? "f32" : FEW[name][0];
    it(`${name} solves whatever the units, in single precision`, async () => {
      for (const unit of [1e-30, 1e30]) {
        const problem = mapped(chain(12, 2), (value) => times(value, [unit, 0]));
        const { x, info } = await run(on.device, name, problem, multiply(problem, ones(12)), {
          dtype,
        });
        expect(info).to.equal(0);
        expect(distance(x, ones(12))).to.be.below(1e-3);
      }
    });
  }

  it("is not satisfied by the rows that have the largest entries", async () => {
    const problem = chain(50, 1e12);
    const { x, info } = await run(on.device, "cg", problem, multiply(problem, ones(50)));
    expect(info).to.equal(0);
    expect(distance(x, ones(50))).to.be.below(1e-6);
  });
});

describeOn(["host"], "a Krylov method", (on) => {
  const grid = poisson([12, 12]);
  const b = randomVector(grid.size);

  for (const [name, method] of Object.entries(METHODS)) {
    it(`${name} solves the hard small cases, with Jacobi and without`, async () => {
      const scaled = (unit) => mapped(chain(50, 2), (value) => times(value, [unit, 0]));
      const diagonal = fromDense([1, 2, 4].map((d, i) => [0, 0, 0].with(i, d)));
      for (const problem of [
        chain(50, 1e12),
        scaled(1e-290),
        scaled(1e290),
        diagonal,
        fromDense([[3]]),
      ]) {
        for (const preconditioner of [undefined, await jacobi(matrixOf(problem))]) {
          const exact = ones(problem.size);
          const given = multiply(problem, exact);
          // With a condition of 1e14 and no preconditioner, bicgstab needs thousands.
          const options = { preconditioner, maxIterations: 20_000 };
          const { x, info } = await run(on.device, name, problem, given, options);
          expect(info).to.equal(0);
          expect(distance(x, exact)).to.be.below(1e-5);
        }
      }
    });

    it(`${name} makes no iteration from an exact x, or for b = 0`, async () => {
      const x0 = ones(grid.size);
      const exact = await run(on.device, name, grid, multiply(grid, x0), { x0 });
      expect(exact).to.deep.equal({ x: x0, iterations: 0, residual: 0, info: 0 });
      const zero = x0.map(() => [0, 0]);
      const trivial = await run(on.device, name, grid, zero, { x0 });
      expect(trivial).to.deep.equal({ x: zero, iterations: 0, residual: 0, info: 0 });
    });

    it(`${name} takes a preconditioner, a dense matrix, blocks and an operator`, async () => {
      const A = matrixOf(grid);
      const plain = await run(on.device, name, grid, b);
      const helped = await run(on.device, name, grid, b, { preconditioner: await ilu(A) });
      expect(helped.iterations).to.be.within(1, plain.iterations / 4);
      const operator = { shape: A.shape, dtype: "f64", apply: (x, y) => gebsrmv(1, A, x, 0, y) };
      for (const form of [await A.toDense(), await A.toBlocks([5, 7]), operator]) {
        const { x, iterations } = await run(on.device, name, grid, b, { A: form });
        expect(distance(multiply(grid, x), b)).to.be.below(1e-8);
        expect(iterations).to.be.closeTo(plain.iterations, 2);
      }
    });

    it(`${name} stops at maxIterations, and fails there unless it has info`, async () => {
      const { x, residual, ...rest } = await run(on.device, name, grid, b, { maxIterations: 7 });
      expect(rest).to.deep.equal({ iterations: 7, info: 1 });
      expect(distance(multiply(grid, x), b))
        .to.be.closeTo(residual, 1e-12)
        .and.be.below(0.5);
      const error = await rejection(
        run(on.device, name, grid, b, { maxIterations: 7, info: undefined }),
      );
      expect(error.code).to.equal("NOT_CONVERGED");
      expect(error.message).to.contain(`${name}: after 7 iterations the residual is still`);
    });

    it(`${name} ends on a singular matrix or NaN, and claims no success`, async () => {
      expect((await run(on.device, name, chain(50, 1), ones(50))).info).not.to.equal(0);
      const error = await rejection(
        run(on.device, name, grid, b.with(3, [NaN, 0]), { info: undefined }),
      );
      expect(error.code).to.equal("BREAKDOWN");
      expect(error.message).to.contain("NaN");
    });

    it(`${name} sits in a loop, under a condition, and solves in place`, async () => {
      const [x, flag] = [vectorOf(b), scalar(1)];
      const A = matrixOf(grid);
      const capture = on.device.capture(
        when(flag, repeat(method(A, x, x, { tolerance: 1e-12 }), { times: 2 })),
      );
      await capture.run();
      await flag.write(0);
      await capture.run();
      expect(distance(multiply(grid, multiply(grid, await readElements(x))), b)).to.be.below(1e-9);
    });
  }

  it("solves [[0, 1], [1, 0]], except by cg, which says why", async () => {
    const swap = fromDense([
      [0, 1],
      [1, 0],
    ]);
    const given = [
      [1, 0],
      [2, 0],
    ];
    for (const name of ["minres", "bicgstab", "gmres"]) {
      expect(distance((await run(on.device, name, swap, given)).x, given.toReversed())).to.be.below(
        1e-8,
      );
    }
    expect((await run(on.device, "cg", swap, given)).info).to.be.below(0);
    const error = await rejection(run(on.device, "cg", swap, given, { info: undefined }));
    expect(error).to.include({ code: "BREAKDOWN" });
    expect(error.message).to.match(/not positive definite.*minres/);
  });

  it("blames a preconditioner that is not definite", async () => {
    const preconditioner = { apply: (r, z) => assign(z, math.neg(r)) };
    for (const name of ["cg", "minres"]) {
      const error = await rejection(
        run(on.device, name, grid, b, { preconditioner, info: undefined }),
      );
      expect(error.message).to.contain("the preconditioner is not positive definite");
    }
  });

  it("gmres needs no more iterations than rows, if it keeps that many vectors", async () => {
    const size = 24;
    const entries = Array.from({ length: size }, (_, i) => [(i + 1) % size, i, [1, 0]]);
    const first = entries.map((_, i) => [+(i === 0), 0]);
    const whole = await run(on.device, "gmres", { size, entries }, first, { restart: size });
    expect(whole).to.include({ info: 0, iterations: size });
    const short = await run(on.device, "gmres", { size, entries }, first, { restart: 5 });
    expect(short).to.include({ info: 1, iterations: 10 * size, residual: 1 });
  });

  it("refuses wrong arguments when it is made", async () => {
    const [A, x] = [matrixOf(grid), vectorOf(b)];
    const small = await jacobi(matrixOf(chain(3, 2)));
    for (const [make, message] of [
      [() => cg([[1]], x, x), /A must be a sparse matrix, a tensor or/],
      [() => cg(zeros([2, 3]), x, x), /must be a square matrix/],
      [() => cg({ shape: [2, 2], apply() {} }, x, x), /A.dtype must be/],
      [() => cg(A, zeros([144]), x), /A is f64 but b is f32/],
      [() => cg(A, x.slice([1, null]), x), /b must be \[144\]/],
      [() => cg(A, x, x.reshape([144, 1])), /x must be \[144\].*use solve/],
      [() => cg(A, x, x, { preconditioner: "jacobi" }), /await jacobi\(A\)/],
      [() => cg(A, x, x, { preconditioner: jacobi(A) }), /but it is a promise/],
      [() => cg(A, x, x, { preconditioner: small }), /must be \[3\]/],
      [() => cg(A, x, x, { tolerance: NaN }), /tolerance must be/],
      [() => cg(A, x, x, { maxIterations: 1.5 }), /maxIterations must be/],
      [() => cg(A, x, x, { info: tensor([1, 2]) }), /info must be a scalar/],
      [() => cg(A, x, x, { restart: 3 }), /no option "restart"/],
      [() => gmres(A, x, x, { restart: 0 }), /restart must be/],
      [
        () => on.device.capture(cg(A, x, x, { preconditioner: { apply() {} } })),
        /its result must be/,
      ],
    ]) {
      expect(make).to.throw(message);
    }
  });
});

describeOn([...GPU, ...PLAIN_GPU], "an iteration of cg", (on) => {
  for (const dtype of GPU.includes(on.kind) ? ["f32", "f64"] : ["f32"]) {
    it(`takes three dispatches in ${dtype}, with Jacobi and its stopping test`, async () => {
      const grid = poisson([7, 5]);
      const preconditioner = await jacobi(matrixOf(grid, dtype));
      const setting = { A: matrixOf(grid, dtype), dtype, preconditioner, weighsRows: true };
      const round = new Round(setting, (type, shape) => zeros(shape, { dtype: type }));
      const { start, step } = conjugateGradients(round);
      const host = await openDevice({ backend: "host" });
      const given = [round.r, round.weights, round.estimate].map((each) => assign(each, 1));
      await host.run([given, assign(round.limit, 100), start]);
      const before = on.device.stats.dispatches;
      await on.device.run(repeat(step, { until: round.isOver, max: 6 }));
      expect(await round.count.item()).to.equal(6);
      expect(on.device.stats.dispatches - before).to.be.within(3 * 6, 3 * 6 + 1);
    });
  }
});
