// Transfers beside PyTorch's, and the tensor operations beside a plain copy on the device.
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
import { secondsEach } from "../device.js";
import { fillRandom, median, requireClose, type Row, samplePositions } from "../harness.js";
import { type Job, lazy, type Setup, shared } from "../jobs.js";
import { pytorch } from "../peers/peer.js";

async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** The seconds of each sample, the first of which warms up. */
async function timeTransfers(device: Device<string>, data: Float32Array) {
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
  for (const each of [touch, refill, x, y]) each.dispose();
  return seconds;
}

function transfers({ backend }: Setup, length: number, data: () => Float32Array): Job {
  const size = `${(4 * length) / 2 ** 20} MiB`;
  const rateOf = (seconds: number): number => (4 * length) / seconds / 1e9;
  const row = (work: string, times: number[]): Row => {
    return { work, unit: "GB/s", ours: rateOf(median(times.slice(1))), higherIsBetter: true };
  };
  async function peerOf(direction: "up" | "down"): Promise<Row["peer"]> {
    const { seconds } = await pytorch.time(["transfer", direction, length]);
    return { name: "PyTorch, ordinary memory", value: seconds && rateOf(seconds) };
  }
  return {
    work: `write, upload and download ${size}`,
    peers: [pytorch],
    async measure(device) {
      const { write, upload, download } = await timeTransfers(device, data());
      const both = upload.map((time, i) => time + write[i]);
      const up = { ...row(`write and upload ${size}`, both), peer: await peerOf("up") };
      const down = {
        ...row(`download ${size}, with read({ into })`, download),
        peer: await peerOf("down"),
      };
      // On CUDA, `write` itself uploads.
      if (backend !== "webgpu")
        return [up, down].map((each) => ({ ...each, target: { ratio: 1 } }));
      const target = { bound: 5 };
      return [{ ...row(`upload ${size}`, upload), target }, up, { ...down, target }];
    },
  };
}

interface Case {
  readonly operation: Operation;
  readonly out: Tensor<"f32">;
  readonly expected: (i: number) => number;
  readonly tolerance?: number;
}

function casesOf(data: Float32Array, shape: number[]) {
  const [n, c, h, w] = shape;
  const plane = h * w;
  const biases = fillRandom(new Float32Array(c), 2);
  const [x, y, sums] = [tensor(data, { shape }), zeros(shape), zeros([n * c, 1])];
  const bias = tensor(biases, { shape: [c, 1, 1] });
  const cases = {
    copy: { operation: copy(x, y), out: y, expected: (i) => data[i] },
    bias: {
      operation: opTensor("add", 1, x, 1, bias, 0, y),
      out: y,
      expected: (i) => data[i] + biases[Math.floor(i / plane) % c],
    },
    transform: {
      operation: transformTensor(1, x.transpose(0, 2, 3, 1), 0, y.reshape([n, h, w, c])),
      out: y,
      expected: (i) => data[i - (i % (c * plane)) + (i % c) * plane + (Math.floor(i / c) % plane)],
    },
    sum: {
      operation: reduce(sums, "sum", x.reshape([n * c, plane])),
      out: sums,
      expected: (i) => data.subarray(i * plane, (i + 1) * plane).reduce((a, b) => a + b),
      tolerance: 1e-3,
    },
  } satisfies Record<string, Case>;
  return { ...cases, dispose: () => [x, y].forEach((each) => each.dispose()) };
}

function tensorOperations(shape: number[], copies: number, data: () => Float32Array): Job[] {
  const cases = shared(() => casesOf(data(), shape));
  async function bandwidth(
    device: Device<string>,
    { operation, out, expected, tolerance = 1e-6 }: Case,
  ): Promise<number> {
    const seconds = await secondsEach(device, operation, copies);
    const actual = await out.read();
    const errors = samplePositions(out.size, 2000).map((i) => Math.abs(actual[i] - expected(i)));
    requireClose("the result", Math.max(...errors), tolerance);
    return (4 * (data().length + out.size)) / seconds / 1e9;
  }
  let ofCopy: number | undefined;
  const job = (work: string, name: "bias" | "transform" | "sum"): Job => ({
    work,
    async measure(device) {
      ofCopy ??= await bandwidth(device, cases().copy);
      const ours = await bandwidth(device, cases()[name]);
      const [note, peer] = [shape.join(" × "), { name: "copy", value: ofCopy }];
      return [
        { work, note, unit: "GB/s", ours, higherIsBetter: true, peer, target: { ratio: 0.8 } },
      ];
    },
  });
  return [
    job("opTensor with a bias for each channel", "bias"),
    job("transformTensor NCHW to NHWC", "transform"),
    job("row sum", "sum"),
  ];
}

export default function memory(setup: Setup): Job[] {
  const [shape, copies] = setup.quick ? [[2, 32, 32, 32], 2] : [[64, 256, 64, 64], 50];
  const length = shape.reduce((a, b) => a * b);
  const data = lazy(() => fillRandom(new Float32Array(length), 1));
  return [transfers(setup, length, data), ...tensorOperations(shape, copies, data)];
}
