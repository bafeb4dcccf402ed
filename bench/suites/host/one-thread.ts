import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";
import { solve } from "@flow/blas/solvers";
import type * as Core from "@tensorflow/tfjs-core";
import { median, medianSeconds, type Row, secondsOfAwaitedRuns } from "../../harness.js";
import { ALPHA } from "../../level1-cases.js";
import { numpy, pyamg } from "../../peers/peer.js";
import { nameOf, poisson } from "../solvers/systems.js";
import {
  cgIterations,
  checkProduct,
  exponential,
  type HostJob,
  level1,
  matrixProduct,
  onHost,
  randomOf,
  type Real,
  secondsOf,
  vectorProduct,
  type Work,
} from "./work.js";

const require = createRequire(import.meta.url);

interface Rival {
  readonly name: string;
  readonly seconds: () => Promise<number | undefined>;
}

function python(name: string, ...words: (string | number)[]): Rival {
  return { name, seconds: async () => (await numpy.time(words)).seconds };
}

/** `lib/main.js` is the JavaScript version, whether or not a native one was built. */
function stdlib(routine: string, dtype: Real, n: number): Rival {
  const letter = dtype === "f32" ? "s" : "d";
  const name = routine === "amax" ? `i${letter}amax` : `${letter}${routine}`;
  function seconds(): Promise<number> {
    const call = require(`@stdlib/blas-base-${name}/lib/main.js`);
    const [x, y] = [1, 2].map((seed) => randomOf(dtype, n, seed));
    const given = routine === "scal" ? [n, ALPHA, y, 1] : [n, x, 1, y, 1];
    return medianSeconds(() => call(...given), 35);
  }
  return { name: "@stdlib", seconds };
}

/** In Node it has SIMD, and one thread. */
function tfjs(n: number): Rival {
  async function seconds(): Promise<number> {
    const tf: typeof Core = require("@tensorflow/tfjs-core");
    require("@tensorflow/tfjs-backend-wasm");
    if (!(await tf.setBackend("wasm")))
      throw new Error("tfjs cannot start its WebAssembly back end.");
    const [A, B] = [1, 2].map((seed) =>
      tf.tensor2d(randomOf("f32", n * n, seed) as Float32Array, [n, n]),
    );
    checkProduct("f32", n, await tf.matMul(A, B).data());
    return medianSeconds(() => tf.matMul(A, B).dispose(), 9);
  }
  return { name: "tfjs-backend-wasm", seconds };
}

interface Measure {
  readonly unit: string;
  readonly of: (seconds: number) => number;
  readonly samples: number;
}

/** Flow and its peer take turns, so that both meet the same machine. */
const ROUNDS = 3;

const MICROSECONDS: Measure = { unit: "µs", of: (seconds) => seconds * 1e6, samples: 35 };

function race(
  work: string,
  ours: () => Work,
  rival: Rival,
  ratio?: number,
  measure = MICROSECONDS,
  count = 1,
): HostJob {
  return {
    work,
    async measure() {
      const times: [number[], number[]] = [[], []];
      for (let round = 0; round < ROUNDS; round++) {
        times[0].push((await secondsOf(ours(), 1, measure.samples)) / count);
        const answer = await rival.seconds();
        if (answer !== undefined) times[1].push(answer);
      }
      const [seconds, theirs] = times.map((each) => median(each));
      return {
        unit: measure.unit,
        ours: measure.of(seconds),
        higherIsBetter: measure.of(1) > measure.of(2),
        peer: { name: rival.name, value: theirs && measure.of(theirs) },
        target: ratio ? { ratio } : undefined,
      };
    },
  };
}

function vectorJobs(dtype: Real, n: number): HostJob[] {
  const name = (routine: string): string => `${dtype} ${routine}, 2^${Math.log2(n)}`;
  const job = (routine: string, rival: Rival, ratio: number): HostJob =>
    race(name(routine), () => level1(routine, dtype, n), rival, ratio);
  const side = 2 * Math.sqrt(n);
  return [
    ...["axpy", "dot"].map((each) => job(each, python("OpenBLAS", each, dtype, n), 0.5)),
    ...["scal", "copy", "asum", "nrm2", "amax", "swap"].map((each) =>
      job(each, stdlib(each, dtype, n), 1),
    ),
    race(
      name("exp"),
      () => exponential(dtype, n),
      python("NumPy", "exp", dtype, n),
      dtype === "f32" ? 0.35 : undefined,
    ),
    race(
      `${dtype} gemv ${side}²`,
      () => vectorProduct(dtype, side),
      python("OpenBLAS", "gemv", dtype, side),
    ),
  ];
}

function gemmJobs(n: number): HostJob[] {
  const flops: Measure = {
    unit: "GFLOP/s",
    of: (seconds) => (2 * n ** 3) / seconds / 1e9,
    samples: 9,
  };
  return [
    race(`f32 gemm ${n}³, fast`, () => matrixProduct("f32", n, "fast"), tfjs(n), 1.1, flops),
    race(`f32 gemm ${n}³, strict`, () => matrixProduct("f32", n), tfjs(n), 0.5, flops),
    race(
      `f64 gemm ${n}³`,
      () => matrixProduct("f64", n),
      python("OpenBLAS", "gemm", "f64", n),
      0.25,
      flops,
    ),
  ];
}

function cgJob(side: number, count: number): HostJob {
  const [work, measure] = [
    `an iteration of cg, ${nameOf([side, side])}`,
    { ...MICROSECONDS, samples: 5 },
  ];
  return race(
    work,
    () => cgIterations(side, count),
    python("SciPy", "cg", side, count),
    1.15,
    measure,
    count,
  );
}

function solveJob(sides: number[]): HostJob {
  async function measure(): Promise<Omit<Row, "work">> {
    let system = poisson(sides);
    const [ours, { x, method, preconditioner, iterations }] = await onHost(1, async (device) => {
      let solution!: Awaited<ReturnType<typeof solve>>;
      const run = async () => (solution = await solve(device, system.A, system.b));
      return [await medianSeconds(run, 3, () => (system = poisson(sides))), solution] as const;
    });
    await system.check(x);
    const { seconds } = await pyamg.time(["poisson", "smoothed_aggregation", ...sides]);
    const peer = { name: "PyAMG's smoothed aggregation", value: seconds };
    const note = `${method} with ${preconditioner}, ${iterations} iterations`;
    return { unit: "s", ours, higherIsBetter: false, peer, target: { ratio: 1 }, note };
  }
  return { work: `solve, set-up included, ${nameOf(sides)}`, measure };
}

const replay: HostJob = {
  work: "an awaited replay of axpy on 100 elements",
  measure: () =>
    onHost(1, async (device) => {
      const { operations, check } = level1("axpy", "f64", 100);
      const capture = device.capture(operations);
      let runs = 0;
      const seconds = await secondsOfAwaitedRuns(
        () => (runs++, capture.run()),
        200,
        async () => {},
      );
      await check(runs);
      return { unit: "µs", ours: seconds * 1e6, higherIsBetter: false };
    }),
};

const importing: HostJob = {
  work: "importing @flow/gpu and @flow/blas",
  async measure() {
    const program = `const start = performance.now();
      await import("@flow/gpu");
      await import("@flow/blas");
      console.log(performance.now() - start);`;
    const options = { cwd: new URL(".", import.meta.url), encoding: "utf8" } as const;
    const once = (): number =>
      Number(execFileSync(process.execPath, ["--input-type=module", "--eval", program], options));
    return { unit: "ms", ours: median(Array.from({ length: 7 }, once)), higherIsBetter: false };
  },
};

export function oneThread(quick: boolean): HostJob[] {
  const [side, cube] = quick ? [64, 16] : [512, 64];
  return [
    ...gemmJobs(quick ? 128 : 1024),
    ...(["f32", "f64"] as const).flatMap((dtype) => vectorJobs(dtype, quick ? 2 ** 14 : 2 ** 20)),
    cgJob(side, 300),
    solveJob([side, side]),
    solveJob([cube, cube, cube]),
    replay,
    importing,
  ];
}
