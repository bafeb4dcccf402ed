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
import { openBenchDevice, warmUp } from "../device.js";
import { median, requireClose, type Row, type Settings } from "../harness.js";

/** When the aborts come: during the first chunks, and once those have reached their full size. */
const DELAYS_MS = [2, 10, 40, 150, 157, 164, 171];

/** A pass adds 1 to the last element of `x`. */
interface Pass {
  readonly label: string;
  readonly x: Tensor;
  readonly work: Operation;
}

function addition(power: number): Pass {
  const ones = tensor(new Int32Array(2 ** power).fill(1));
  const x = zeros(ones.shape, { dtype: "i32" });
  return { label: `2^${power} elements`, x, work: assign(x, math.add(x, ones)) };
}

function doubleProduct(side: number): Pass {
  const A = tensor(new Float64Array(side * side).fill(1), { shape: [side, side] });
  const C = zeros(A.shape, { dtype: "f64" });
  return { label: `f64 gemm ${side}³`, x: C.at(-1), work: gemm(1 / side, A, A, 1, C) };
}

/** From when the abort was due, so a blocked event loop counts too. */
async function latencies(device: Device, { x, work }: Pass, flagged: boolean): Promise<number[]> {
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

export default async function* abort({ quick }: Settings): AsyncIterable<Row> {
  const device = await openBenchDevice();
  const passes = quick
    ? [addition(4), doubleProduct(8)]
    : [...[4, 20, 26].map(addition), doubleProduct(1024)];
  for (const pass of passes) {
    for (const flagged of [false, true]) {
      const milliseconds = await latencies(device, pass, flagged);
      yield {
        work: `abort of repeat ${flagged ? "until" : "times"}, ${pass.label} a pass`,
        note: `worst of ${DELAYS_MS.length}; median ${median(milliseconds).toFixed(1)}`,
        unit: "ms",
        ours: Math.max(...milliseconds),
        higherIsBetter: false,
        target: { bound: 100 },
      };
    }
  }
  await device.close();
}
