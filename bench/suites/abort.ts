// How long an endless `repeat` goes on after its signal has aborted.
import { assign, type Device, math, repeat, scalar, tensor, zeros } from "@flow/gpu";
import { openBenchDevice } from "../device.js";
import { median, requireClose, type Row, type Settings } from "../harness.js";

const SAMPLES = 7;

/** From when the abort was due, so a blocked event loop counts too. */
async function latencies(device: Device, length: number, flagged: boolean): Promise<number[]> {
  const options = { dtype: "i32" } as const;
  const [ones, x] = [tensor(new Int32Array(length).fill(1)), zeros([length], options)];
  const count = scalar(0, options);
  const body = [assign(x, math.add(x, ones)), assign(count, math.add(count, 1))];
  const max = 2 ** 40;
  const capture = device.capture(repeat(body, flagged ? { until: scalar(), max } : { times: max }));
  await device.run(body);
  await capture.ready;
  const milliseconds: number[] = [];
  for (let sample = 0; sample < SAMPLES; sample++) {
    // Long enough for the chunks to reach their full size.
    const delay = 150 + 7 * sample;
    const [signal, due] = [AbortSignal.timeout(delay), performance.now() + delay];
    await capture.run({ signal }).catch((error: unknown) => {
      if (error !== signal.reason) throw error;
    });
    milliseconds.push(performance.now() - due);
    requireClose("whole passes", Math.abs((await x.at(-1).item()) - (await count.item())), 0);
  }
  for (const each of [capture, ones, x]) each.dispose();
  return milliseconds;
}

export default async function* abort({ quick }: Settings): AsyncIterable<Row> {
  const device = await openBenchDevice();
  for (const power of quick ? [4, 16] : [4, 20, 26]) {
    for (const flagged of [false, true]) {
      const milliseconds = await latencies(device, 2 ** power, flagged);
      yield {
        work: `abort of repeat ${flagged ? "until" : "times"}, 2^${power} elements a pass`,
        note: `worst of ${SAMPLES}; median ${median(milliseconds).toFixed(1)}`,
        unit: "ms",
        ours: Math.max(...milliseconds),
        higherIsBetter: false,
        target: { bound: 100 },
      };
    }
  }
  await device.close();
}
