// Level 1 on long vectors, beside cuBLAS.
import { tensor } from "@flow/gpu";
import { openBenchDevice, RUNS, secondsEach } from "../device.js";
import { fillRandom, requireClose, type Row, type Settings } from "../harness.js";
import { level1Cases } from "../level1-cases.js";
import { askTorch } from "../peers/torch.js";

const TYPES = [
  {
    array: Float32Array,
    routines: ["axpy", "scal", "copy", "dot", "asum", "nrm2", "amax"],
    ratio: 0.9,
    tolerance: 2e-5,
  },
  { array: Float64Array, routines: ["axpy", "dot"], ratio: 0.4, tolerance: 1e-11 },
];

export default async function* level1({ quick }: Settings): AsyncIterable<Row> {
  const [power, copies] = quick ? [14, 2] : [26, 50];
  const length = 2 ** power;
  const cublas = askTorch("level1.py", { length, copies });
  const device = await openBenchDevice();
  for (const { array, routines, ratio, tolerance } of TYPES) {
    const [xs, ys] = [1, 2].map((seed) => fillRandom(new array(length), seed));
    const [x, y] = [tensor(xs), tensor(ys)];
    const cases = level1Cases(x, y, xs, ys);
    for (const routine of routines) {
      const { passes, operation } = cases[routine];
      const work = `${x.dtype} ${routine}`;
      await y.write(ys);
      const seconds = await secondsEach(device, operation, copies);
      requireClose(work, await cases[routine].error(RUNS * copies), tolerance);
      const gigabytes = (passes * xs.byteLength) / 1e9;
      const theirs = cublas[work];
      yield {
        work: `${work}, 2^${power}`,
        unit: "GB/s",
        ours: gigabytes / seconds,
        higherIsBetter: true,
        peer: { name: "cuBLAS", value: theirs && gigabytes / theirs },
        target: { ratio },
      };
    }
    x.dispose();
    y.dispose();
  }
  await device.close();
}
