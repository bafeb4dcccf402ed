import { setTimeout } from "node:timers/promises";
import { median } from "../../harness.js";
import {
  cgIterations,
  exponential,
  type HostJob,
  matrixProduct,
  onHost,
  type Work,
} from "./work.js";

const BOUND_MS = 10;

/** The longest time between two turns of the event loop, while `run` lasts. */
async function longestPause(run: () => Promise<unknown>): Promise<number> {
  let [longest, last, isOver] = [0, performance.now(), false];
  function turn(): void {
    if (isOver) return;
    longest = Math.max(longest, -last + (last = performance.now()));
    setImmediate(turn);
  }
  turn();
  await run();
  turn();
  isOver = true;
  return longest;
}

function pauseJob(title: string, make: () => Work, threads: number | undefined): HostJob {
  return {
    work: `longest pause, ${threads ? "one thread" : "all threads"}: ${title}`,
    measure: () =>
      onHost(threads, async (device) => {
        const { operations, check } = make();
        const [capture, all] = [device.capture(operations), [] as number[]];
        while (all.length < 3) all.push(await longestPause(() => capture.run()));
        await check(all.length);
        const note = `${all[0].toFixed(1)} in the first run`;
        return {
          unit: "ms",
          ours: median(all),
          higherIsBetter: false,
          target: { bound: BOUND_MS },
          note,
        };
      }),
  };
}

function abortJob(n: number, threads: number | undefined): HostJob {
  return {
    work: `abort of f64 gemm ${n}³, ${threads ? "one thread" : "all threads"}`,
    measure: () =>
      onHost(threads, async (device) => {
        const { operations } = matrixProduct("f64", n);
        const [capture, delays] = [device.capture([operations, operations]), [] as number[]];
        for (let after = 5; after < 40; after += 5) {
          const [controller, due] = [new AbortController(), performance.now() + after];
          void setTimeout(after).then(() => controller.abort());
          const error = await capture
            .run({ signal: controller.signal })
            .catch((reason: unknown) => reason);
          if (!error || error !== controller.signal.reason)
            throw new Error("It was not aborted.", { cause: error });
          delays.push(performance.now() - due);
        }
        const note = `worst of ${delays.length}: ${Math.max(...delays).toFixed(1)}`;
        return {
          unit: "ms",
          ours: median(delays),
          higherIsBetter: false,
          target: { bound: BOUND_MS },
          note,
        };
      }),
  };
}

export function pauses(quick: boolean): HostJob[] {
  const n = quick ? 256 : 2048;
  return [1, undefined].flatMap((threads) => [
    pauseJob(`f64 gemm ${n}³`, () => matrixProduct("f64", n), threads),
    pauseJob(`f64 exp, 2^${Math.log2(4 * n * n)}`, () => exponential("f64", 4 * n * n), threads),
    pauseJob(`cg, ${n}² Poisson`, () => cgIterations(n, 10), threads),
    abortJob(2048, threads),
  ]);
}
