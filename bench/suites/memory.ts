// Transfers, and the tensor operations beside a plain copy on the device.
import { copy, opTensor, transformTensor } from "@flow/blas";
import {
  assign,
  type Device,
  type Operation,
  reduce,
  scalar,
  type Tensor,
  tensor,
  zeros,
} from "@flow/gpu";
import { openBenchDevice, secondsEach } from "../device.js";
import { fillRandom, median, requireClose, type Row, type Settings } from "../harness.js";

async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

async function* transfers(device: Device, data: Float32Array): AsyncIterable<Row> {
  const [x, y, into] = [zeros([data.length]), zeros([data.length]), new Float32Array(data.length)];
  // Using one element makes the device need them all.
  const touch = device.capture(assign(scalar(), x.at(0)));
  const refill = device.capture(copy(x, y));
  const seconds = { write: [] as number[], upload: [] as number[], download: [] as number[] };
  for (let sample = 0; sample < 6; sample++) {
    data[sample] = sample;
    seconds.write.push(await timed(() => x.write(data)));
    seconds.upload.push(await timed(() => touch.run()));
    await refill.run();
    seconds.download.push(await timed(() => y.read({ into })));
    requireClose(
      "round trip",
      Buffer.compare(Buffer.from(into.buffer), Buffer.from(data.buffer)) ** 2,
      0,
    );
  }
  const size = `${data.byteLength / 2 ** 20} MiB`;
  const row = (work: string, times: number[]): Row => {
    return {
      work,
      unit: "GB/s",
      ours: data.byteLength / median(times.slice(1)) / 1e9,
      higherIsBetter: true,
    };
  };
  const target = { bound: 5 };
  yield { ...row(`upload ${size}`, seconds.upload), target };
  yield row(
    "the same, with write's copy of the data",
    seconds.upload.map((time, i) => time + seconds.write[i]),
  );
  yield { ...row(`download ${size}, with read({ into })`, seconds.download), target };
  x.dispose();
  y.dispose();
}

async function* tensorOperations(
  device: Device,
  data: Float32Array,
  shape: number[],
  copies: number,
): AsyncIterable<Row> {
  const [n, c, h, w] = shape;
  const biases = fillRandom(new Float32Array(c), 2);
  const [x, y, bias] = [
    tensor(data, { shape }),
    zeros(shape),
    tensor(biases, { shape: [c, 1, 1] }),
  ];
  const sums = zeros([n * c, 1]);
  async function bandwidth(
    work: string,
    operation: Operation,
    out: Tensor<"f32">,
    expected: (i: number) => number,
  ): Promise<number> {
    const seconds = await secondsEach(device, operation, copies);
    const actual = await out.read();
    let worst = 0;
    for (let i = 0; i < actual.length; i++)
      worst = Math.max(worst, Math.abs(actual[i] - expected(i)));
    requireClose(work, worst, out === sums ? 1e-3 : 1e-6);
    return (4 * (x.size + out.size)) / seconds / 1e9;
  }
  const peer = { name: "copy", value: await bandwidth("copy", copy(x, y), y, (i) => data[i]) };
  const plane = h * w;
  const cases: Parameters<typeof bandwidth>[] = [
    [
      "opTensor with a bias for each channel",
      opTensor("add", 1, x, 1, bias, 0, y),
      y,
      (i) => data[i] + biases[Math.floor(i / plane) % c],
    ],
    [
      "transformTensor NCHW to NHWC",
      transformTensor(1, x.transpose(0, 2, 3, 1), 0, y.reshape([n, h, w, c])),
      y,
      (i) => data[i - (i % (c * plane)) + (i % c) * plane + (Math.floor(i / c) % plane)],
    ],
    [
      "row sum",
      reduce(sums, "sum", x.reshape([n * c, plane])),
      sums,
      (i) => data.subarray(i * plane, (i + 1) * plane).reduce((a, b) => a + b),
    ],
  ];
  for (const each of cases) {
    const ours = await bandwidth(...each);
    yield {
      work: each[0],
      note: shape.join(" × "),
      unit: "GB/s",
      ours,
      higherIsBetter: true,
      peer,
      target: { ratio: 0.8 },
    };
  }
}

export default async function* memory({ quick }: Settings): AsyncIterable<Row> {
  const shape = quick ? [2, 32, 32, 32] : [64, 256, 64, 64];
  const data = fillRandom(new Float32Array(shape.reduce((a, b) => a * b)), 1);
  const device = await openBenchDevice();
  yield* transfers(device, data);
  yield* tensorOperations(device, data, shape, quick ? 2 : 50);
  await device.close();
}
