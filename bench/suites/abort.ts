// How long an endless `repeat` goes on after its signal has aborted.
import { gemm } from "@flow/blas";
import {
  assign,
  type Device,
  math,
  type Operation,
  repeat,
  scalar,
  type Tensor,
  tensor,
  zeros,
} from "@flow/gpu";
import { warmUp } from "../device.js";
import { median, requireClose } from "../harness.js";
import type { Job, Setup } from "../jobs.js";

/** When the aborts come: during the first chunks, and once those have reached their full size. */
const DELAYS_MS = [2, 10, 40, 150, 157, 164, 171];

/** A pass adds 1 to the last element of `x`. */
interface Pass {
  readonly x: Tensor;
  readonly work: Operation;
}

function addition(power: number): Pass {
  const ones = tensor(new Int32Array(2 ** power).fill(1));
  const x = zeros(ones.shape, { dtype: "i32" });
  return { x, work: assign(x, math.add(x, ones)) };
}

function doubleProduct(side: number): Pass {
  const A = tensor(new Float64Array(side * side).fill(1), { shape: [side, side] });
  const C = zeros(A.shape, { dtype: "f64" });
  return { x: C.at(-1), work: gemm(1 / side, A, A, 1, C) };
}

/** From when the abort was due, so a blocked event loop counts too. */
async function latencies(
  device: Device<string>,
  { x, work }: Pass,
  flagged: boolean,
): Promise<number[]> {
  const count = scalar(0, { dtype: "i32" });
  const body = [work, assign(count, math.add(count, 1))];
  const max = 2 ** 40;
  const capture = device.capture(repeat(body, flagged ? { until: scalar(), max } : { times: max }));
  await device.run([assign(x, 0), body]);
  await capture.ready;
  await warmUp(device);
  const milliseconds: number[] = [];
  for (const delay of DELAYS_MS) {
    const signal = AbortSignal.timeout(delay);
    let due = performance.now() + delay;
    // Timers count whole milliseconds, so one may fire early.
    signal.onabort = () => (due = Math.min(due, performance.now()));
    await capture.run({ signal }).catch((error: unknown) => {
      if (error !== signal.reason) throw error;
    });
    milliseconds.push(performance.now() - due);
    requireClose("whole passes", Math.abs(Number(await x.at(-1).item()) - (await count.item())), 0);
  }
  capture.dispose();
  return milliseconds;
}

function job(label: string, makePass: () => Pass, flagged: boolean): Job {
  const work = `abort of repeat ${flagged ? "until" : "times"}, ${label} a pass`;
  return {
    work,
    async measure(device) {
      const pass = makePass();
      const milliseconds = await latencies(device, pass, flagged);
      pass.x.dispose();
      const note = `worst of ${DELAYS_MS.length}; median ${median(milliseconds).toFixed(1)}`;
      const ours = Math.max(...milliseconds);
      return [{ work, note, unit: "ms", ours, higherIsBetter: false, target: { bound: 100 } }];
    },
  };
}

export default function abort({ quick }: Setup): Job[] {
  const [powers, side] = quick ? [[4], 8] : [[4, 20, 26], 1024];
  const both = (label: string, makePass: () => Pass): Job[] =>
    [false, true].map((flagged) => job(label, makePass, flagged));
  return [
    ...powers.flatMap((power) => both(`2^${power} elements`, () => addition(power))),
    ...both(`f64 gemm ${side}³`, () => doubleProduct(side)),
  ];
}
