import { amg, solve, SolveError } from "@flow/blas/solvers";
import { gebsrmv } from "@flow/blas";
import { tensor, zeros } from "@flow/gpu";
import { expect } from "chai";
import {
  BOTH,
  describeOn,
  rejection,
  skipOnSwiftShader,
} from "../../../../test/support/devices.js";
import { isComplex, readElements, seeded, times } from "../../../../test/support/numbers.js";
import {
  distance,
  fromDense,
  mapped,
  matrixOf,
  multiply,
  poisson,
  randomVector,
  scattered,
  twisted,
  TYPES,
} from "./problems.js";
import { chain, drifting, ones, periodic, shifted, shooting, vectorOf } from "./systems.js";

const EFFORT = Number(process.env.FLOW_EFFORT ?? 1);

/** Solves for b = A·x, and checks the residual that it reports against plain loops. */
async function solved(device, problem, { dtype = "f64", x, ...options } = {}) {
  const b = multiply(problem, x ?? randomVector(problem.size, dtype));
  const solution = await solve(device, matrixOf(problem, dtype), vectorOf(b, dtype), options);
  const found = await readElements(solution.x);
  const residual = distance(multiply(problem, found), b);
  const isSingle = dtype === "f32" || dtype === "c64";
  expect(solution.x.dtype).to.equal(dtype);
  expect(residual).to.be.below(isSingle ? 1.1e-5 : 1e-8);
  expect(solution.residual).to.be.closeTo(residual, isSingle ? 1e-6 : 1e-13);
  return { ...solution, found };
}

async function failure(device, problem, b, options) {
  const error = await rejection(solve(device, matrixOf(problem), vectorOf(b), options));
  expect(error).to.be.instanceOf(SolveError);
  return error;
}

const scaled = (problem, factor) => mapped(problem, (value) => times([factor, 0], value));

/** [[K, Bᵀ], [B, 0]], where each constraint ties two neighbouring unknowns. */
function saddle(side) {
  const { size, entries } = poisson([side, side]);
  const ties = Array.from({ length: size / 4 }, (_, k) => [
    [size + k, 4 * k, [1, 0]],
    [size + k, 4 * k + 1, [-1, 0]],
  ]).flat();
  const mirrored = ties.map(([i, j, value]) => [j, i, value]);
  return { size: size + size / 4, entries: [...entries, ...ties, ...mirrored] };
}

describeOn(BOTH, "solve", (on) => {
  for (const dtype of TYPES) {
    it(`solves by itself, and by cg with jacobi, in ${dtype}`, async function () {
      if (dtype === "c128") skipOnSwiftShader(this, on.device);
      const grid = isComplex(dtype) ? twisted(poisson([9, 7]), Math.sin) : poisson([9, 7]);
      expect(await solved(on.device, grid, { dtype })).to.include({ method: "direct" });
      const asked = { method: "cg", preconditioner: "jacobi" };
      expect(await solved(on.device, grid, { dtype, ...asked })).to.include(asked);
    });
  }

  it("works in f32 for an answer in f64", async () => {
    await solved(on.device, poisson([12, 12]), { method: "cg", precision: "f32" });
  });

  it("takes an operator", async () => {
    const grid = poisson([9, 7]);
    const [A, x] = [matrixOf(grid), randomVector(grid.size)];
    const operator = { shape: A.shape, dtype: "f64", apply: (v, y) => gebsrmv(1, A, v, 0, y) };
    const solution = await solve(on.device, operator, vectorOf(multiply(grid, x)));
    expect(solution).to.include({ method: "cg", preconditioner: "none" });
    expect(distance(await readElements(solution.x), x)).to.be.below(1e-6);
  });
});

describeOn(["host"], "solve's methods", (on) => {
  for (const method of ["auto", "direct", "cg", "minres", "bicgstab", "gmres"]) {
    it(`${method} solves every row between large ends, whatever the units`, async () => {
      const { found } = await solved(on.device, chain(50, 1e12), { method, x: ones(50) });
      expect(distance(found, ones(50))).to.be.below(1e-5);
      await solved(on.device, scaled(chain(50, 2), 1e-290), { method });
      await solved(on.device, scaled(chain(50, 2), 1e-30), { method, dtype: "f32" });
    });

    it(`${method} says that a chain with free ends is singular`, async () => {
      const { code, message } = await failure(on.device, chain(50, 1), ones(50), { method });
      expect(code).to.equal("SINGULAR");
      expect(message).to.include("singular");
    });

    it(`${method} needs no iteration for b = 0, or from an exact x0`, async () => {
      const A = matrixOf(
        fromDense([
          [1, 0, 0],
          [0, 2, 0],
          [0, 0, 4],
        ]),
      );
      const [x0, b, none] = [
        [1, 1, 1],
        [1, 2, 4],
        [0, 0, 0],
      ].map((v) => tensor(v, { dtype: "f64" }));
      const results = [
        [await solve(on.device, A, none, { method, x0 }), 0],
        [await solve(on.device, A, b, { method, x0 }), 1],
      ];
      for (const [solution, value] of results) {
        expect(solution).to.include({ iterations: 0, residual: 0 });
        expect([...(await solution.x.read())]).to.deep.equal([value, value, value]);
      }
    });
  }

  for (const preconditioner of ["none", "jacobi", "ilu", "amg"]) {
    it(`find one that suits ${preconditioner}`, async () => {
      const grid = poisson([14, 14]);
      expect(await solved(on.device, grid, { preconditioner })).to.include({
        method: "cg",
        preconditioner,
      });
      const { method } = await solved(on.device, drifting(grid, 0.5), { preconditioner });
      expect(method).to.be.oneOf(["gmres", "bicgstab"]);
    });
  }

  it("solve each column, with the caller's preconditioner", async () => {
    const grid = poisson([14, 14]);
    const [A, xs] = [matrixOf(grid), [1, 2].map((seed) => randomVector(grid.size, "f64", seed))];
    const b = vectorOf(xs.flatMap((x) => multiply(grid, x))).reshape([2, grid.size]).T;
    using preconditioner = await amg(A);
    const solution = await solve(on.device, A, b, { preconditioner });
    expect(solution.preconditioner).to.equal("custom");
    for (const j of [0, 1]) {
      expect(distance(await readElements(solution.x.at(null, j)), xs[j])).to.be.below(1e-6);
    }
  });

  it("report their progress, and stop at a signal", async () => {
    const [stopper, seen] = [new AbortController(), []];
    const onProgress = (progress) => seen.push(progress) === 2 && stopper.abort("enough");
    const options = { method: "cg", preconditioner: "none", onProgress, signal: stopper.signal };
    expect(await rejection(solved(on.device, chain(2000, 2), options))).to.equal("enough");
    expect(seen.map(({ iterations }) => iterations)).to.deep.equal([100, 200]);
  });

  it("give the best that they had at maxIterations", async () => {
    const [grid, b] = [poisson([14, 14]), randomVector(196)];
    const options = { method: "cg", preconditioner: "none", maxIterations: 9 };
    const { code, message, solution } = await failure(on.device, grid, b, options);
    expect([code, solution.iterations]).to.deep.equal(["NOT_CONVERGED", 9]);
    expect(message).to.include("Raise maxIterations");
    const residual = distance(multiply(grid, await readElements(solution.x)), b);
    expect(solution.residual).to.be.closeTo(residual, 1e-12).and.below(1);
  });

  it("name the entry that rules out cg", async () => {
    const refused = (rows) => failure(on.device, fromDense(rows), ones(2), { method: "cg" });
    expect(
      (
        await refused([
          [2, 1],
          [0, 2],
        ])
      ).message,
    ).to.match(/not symmetric.*A\[0, 1\] is 1/);
    expect(
      (
        await refused([
          [0, 1],
          [1, 0],
        ])
      ).message,
    ).to.include("A[0, 0] is 0");
  });

  it("refuse what is wrong with the arguments", async () => {
    const [A, b] = [matrixOf(chain(3, 2)), vectorOf(ones(3))];
    const stray = tensor([1, NaN, 1], { dtype: "f64" });
    const cases = [
      [[A, stray], "b[1] must be finite"],
      [[A, b, { x0: stray }], "x0[1] must be finite"],
      [[matrixOf(chain(3, Infinity)), b], "A[0, 0] must be finite"],
      [[A, vectorOf(ones(4))], "A has 3 rows, but b is"],
      [[A, zeros([3])], "A is f64 but b is f32"],
      [[zeros([3, 3]), zeros([3], { dtype: "f64" })], 'Make A with { dtype: "f64" }'],
      [[zeros([3, 2], { dtype: "f64" }), b], "must be a square matrix"],
      [[A, b, { method: "lu" }], '"direct"'],
      [[A, b, { method: "direct", preconditioner: "ilu" }], "takes no preconditioner"],
      [[A, b, { tolerance: -1 }], "tolerance"],
      [[A, b, { maxIter: 5 }], "maxIter"],
    ];
    for (const [given, cause] of cases) {
      expect((await rejection(solve(on.device, ...given))).message).to.include(cause);
    }
  });
});

describeOn(["host"], '"auto"', (on) => {
  const hilbert = Array.from({ length: 14 }, (_, i) =>
    Array.from({ length: 14 }, (_, j) => 1 / (i + j + 1)),
  );
  const hard = {
    "an exchange of two rows": () =>
      fromDense([
        [0, 1],
        [1, 0],
      ]),
    "a saddle point": () => saddle(20),
    "Helmholtz's equation": () => shifted(poisson([20, 20]), -1.37),
    "a strong flow": () => drifting(poisson([20, 20]), 1e4),
    "a grid that is nearly free": () => shifted(poisson([20, 20], { ends: "free" }), 1e-14),
    "Hilbert's matrix": () => fromDense(hilbert),
    "a periodic band": () => periodic(2000),
    "multiple shooting": () => shooting(2000),
  };
  for (const [name, problem] of Object.entries(hard)) {
    it(`solves ${name}`, () => solved(on.device, problem()));
  }

  it("solves random systems that are badly scaled", async () => {
    for (let seed = 0; seed < 20 * EFFORT; seed++) {
      const [random, dtype] = [seeded(seed), seed % 3 === 0 ? "c128" : "f64"];
      const plain = scattered(random, dtype, random.integer(1, 150), random.integer(0, 4));
      const scales = Array.from({ length: 2 * plain.size }, () => 10 ** random.integer(-5, 5));
      const scale = (value, i, j) => times([scales[2 * i] * scales[2 * j + 1], 0], value);
      await solved(on.device, mapped(plain, scale), { dtype });
    }
  });

  it("keeps to cg where that is quick, and moves on where it is slow or breaks down", async () => {
    const grid = poisson([104, 104]);
    expect(await solved(on.device, shifted(grid, 1))).to.include({ method: "cg" });
    for (const problem of [chain(20_000, 2), shifted(grid, -1.37)]) {
      const methods = new Set();
      await solved(on.device, problem, { onProgress: ({ method }) => methods.add(method) });
      expect([...methods].join()).to.be.oneOf(["cg,direct", "direct"]);
    }
  });

  it("tries multigrid before the factors on a definite matrix of over 20,000 rows", async () => {
    const solution = await solved(on.device, poisson([150, 150]));
    expect(solution).to.include({ method: "cg", preconditioner: "amg" });
  });

  it("names the cause of a singular matrix", async () => {
    const cases = [
      [
        [
          [1, 2],
          [0, 0],
        ],
        "row 1, counted from 0, is all zeros",
      ],
      [
        [
          [1, 0],
          [3, 0],
        ],
        "column 1, counted from 0, is all zeros",
      ],
      [
        [
          [1, 2],
          [2, 4],
        ],
        "is a combination of other columns",
      ],
    ];
    for (const [rows, cause] of cases) {
      const { code, message } = await failure(on.device, fromDense(rows), ones(2));
      expect(code).to.equal("SINGULAR");
      expect(message).to.include(cause);
    }
  });
});

describeOn(["host"], "a preconditioner of another type than the work", (on) => {
  it("is refused, with advice that solves the system", async () => {
    const problem = poisson([12, 12]);
    for (const [made, dtype, precision] of [
      ["f64", "f64", "f32"],
      ["f32", "f64"],
      ["f64", "c128"],
    ]) {
      const [A, b] = [matrixOf(problem, dtype), vectorOf(ones(problem.size), dtype)];
      const preconditioner = await amg(matrixOf(problem, made));
      const { message } = await rejection(solve(on.device, A, b, { preconditioner, precision }));
      expect(message).to.include("Make the preconditioner from a matrix in that type");
      const mended = await amg(await A.astype(/but r is (\w+)/.exec(message)[1]));
      const { residual } = await solve(on.device, A, b, { preconditioner: mended, precision });
      expect(residual).to.be.below(1e-8);
    }
  });
});
