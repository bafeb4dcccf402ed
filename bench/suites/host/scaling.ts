import { availableParallelism } from "node:os";
import {
  cgIterations,
  exponential,
  type HostJob,
  level1,
  matrixProduct,
  secondsOf,
  type Work,
} from "./work.js";

/** The targets are for a machine with so many cores. */
const CORES = 16;

export function scaling(quick: boolean): HostJob[] {
  const cores = availableParallelism();
  function job(title: string, make: () => Work, ratio?: number, count = 1): HostJob {
    return {
      work: `${cores} threads: ${title}`,
      async measure() {
        const work = make();
        const [one, all] = [await secondsOf(work, 1, 3), await secondsOf(work, undefined, 7)];
        const [ours, value] = [all, one].map((seconds) => (1000 * seconds) / count);
        const target = ratio && cores >= CORES && !quick ? { ratio } : undefined;
        return {
          unit: "ms",
          ours,
          higherIsBetter: false,
          peer: { name: "one thread", value },
          target,
        };
      },
    };
  }
  const [n, count] = [quick ? 256 : 2048, 12];
  return [
    job(`f64 gemm ${n}³`, () => matrixProduct("f64", n), 8),
    job(`f32 gemm ${n}³, fast`, () => matrixProduct("f32", n, "fast"), 8),
    job(`f64 gemm ${n / 4}³`, () => matrixProduct("f64", n / 4)),
    job(`an iteration of cg, ${n}² Poisson`, () => cgIterations(n, count), 4, count),
    job(`an iteration of cg, ${n / 4}² Poisson`, () => cgIterations(n / 4, 100), undefined, 100),
    job(`f32 exp, 2^${Math.log2(n * n)}`, () => exponential("f32", n * n)),
    job(`f32 dot, 2^${Math.log2((n * n) / 4)}`, () => level1("dot", "f32", (n * n) / 4)),
  ];
}
