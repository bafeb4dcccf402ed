// gemm and gemv beside cuBLAS, and gemm and a perceptron beside the other JavaScript libraries.
import { gemm, gemv } from "@flow/blas";
import { assign, type Device, math, type Operation, tensor, zeros } from "@flow/gpu";
import { openBenchDevice, secondsEach, warmUp } from "../device.js";
import { requireClose, type Row, type Settings } from "../harness.js";
import { askJavaScript } from "../peers/javascript.js";
import { askTorch } from "../peers/torch.js";
import { checkOutput, inputOf, LAYERS, secondsOfAwaitedRuns } from "./dense/perceptron.js";
import { flopsOf, Problem, type Shape, toleranceOf } from "./dense/problem.js";

interface Case {
  readonly work: string;
  readonly shape: Shape;
  /** Enough to fill some 20 ms on a large GPU. */
  readonly copies: number;
  readonly fast?: boolean;
  readonly target?: Row["target"];
  /** Its peer is our own first row, not cuBLAS. */
  readonly againstPlain?: boolean;
}

function casesOf(quick: boolean): Case[] {
  const [large, middle, small] = quick ? [64, 32, 16] : [4096, 2048, 1024];
  const cube = (dtype: Shape["dtype"], edge: number): Shape => ({
    dtype,
    rows: edge,
    columns: edge,
    depth: edge,
  });
  const plain = cube("f32", large);
  const odd = { ...plain, rows: large + 1, columns: large - 1, depth: large + 3 };
  const skinny = { ...cube("f32", 64), depth: 16 * large };
  const batch = { ...cube("f32", 64), batch: quick ? 2 : 1000 };
  const vector = { ...cube("f32", 4 * large), columns: 1 };
  const variant = { copies: 8, target: { ratio: 0.8 }, againstPlain: true };
  const cases: Case[] = [
    { work: `f32 gemm ${large}³`, shape: plain, copies: 8, target: { ratio: 0.75 } },
    {
      work: `f32 gemm ${large}³, fast`,
      shape: plain,
      copies: 12,
      fast: true,
      target: { ratio: 1.25 },
    },
    { work: `f32 gemm ${large}³, B.T`, shape: { ...plain, form: "NT" }, ...variant },
    { work: `f32 gemm ${large}³, A.T`, shape: { ...plain, form: "TN" }, ...variant },
    { work: `f32 gemm ${large}³, A.T and B.T`, shape: { ...plain, form: "TT" }, ...variant },
    { work: `f32 gemm ${odd.rows} × ${odd.columns} × ${odd.depth}`, shape: odd, ...variant },
    { work: `f32 gemm ${small}³`, shape: cube("f32", small), copies: 300, target: { ratio: 0.6 } },
    {
      work: `f32 gemm 64 × 64 × ${skinny.depth}`,
      shape: skinny,
      copies: 500,
      target: { ratio: 0.6 },
    },
    { work: `f32 gemm, ${batch.batch} of 64³`, shape: batch, copies: 500, target: { ratio: 0.6 } },
    { work: `f16 gemm ${large}³`, shape: cube("f16", large), copies: 40, target: { ratio: 0.33 } },
    { work: `c64 gemm ${middle}³`, shape: cube("c64", middle), copies: 12, target: { ratio: 0.7 } },
    { work: `f64 gemm ${middle}³`, shape: cube("f64", middle), copies: 2 },
    {
      work: `f64 gemm ${middle}³, fast`,
      shape: cube("f64", middle),
      copies: 5,
      fast: true,
      target: { bound: 1.5 },
    },
    { work: `f32 gemv ${vector.rows}²`, shape: vector, copies: 50, target: { ratio: 0.9 } },
    {
      work: `f32 gemv ${vector.rows}², A.T`,
      shape: { ...vector, form: "TN" },
      copies: 50,
      target: { ratio: 0.9 },
    },
  ];
  return quick ? cases.map((each) => ({ ...each, copies: 1 })) : cases;
}

function operationOf({ A, B, C, shape }: Problem, fast = false): Operation {
  const [a, b, c] = [A, B, C].map((matrices) => (shape.batch ? matrices : matrices.at(0)));
  if (shape.columns === 1) return gemv(1, a, b.T.at(0), 0, c.T.at(0));
  return gemm(1, a, b, 0, c, { math: fast ? "fast" : "strict" });
}

/** A matrix-vector product is bound by memory, so its figure is a bandwidth. */
function rateOf(shape: Shape, seconds: number): number {
  return shape.columns === 1
    ? (4 * shape.rows * shape.depth) / seconds / 1e9
    : flopsOf(shape) / seconds / 1e12;
}

function peerOf(name: string, shape: Shape, seconds: number | undefined): Row["peer"] {
  return { name, value: seconds && rateOf(shape, seconds) };
}

async function productRow(
  device: Device,
  { work, shape, copies, fast, target }: Case,
): Promise<Row> {
  const problem = new Problem(shape);
  const seconds = await secondsEach(device, operationOf(problem, fast), copies);
  const error = await problem.error();
  problem.dispose();
  requireClose(work, error, toleranceOf(shape.dtype));
  const unit = shape.columns === 1 ? "GB/s" : "TFLOP/s";
  const note = `error ${error.toExponential(1)}`;
  return { work, unit, ours: rateOf(shape, seconds), higherIsBetter: true, target, note };
}

async function perceptronRow(device: Device, batch: number, runs: number): Promise<Row> {
  let x = tensor(inputOf(batch), { dtype: "f32", shape: [batch, LAYERS[0].inputs] });
  const operations = LAYERS.map(({ inputs, outputs, weights, bias }) => {
    const [input, y] = [x, zeros([batch, outputs])];
    x = y;
    return [
      gemm(1, input, tensor(weights, { shape: [inputs, outputs] }), 0, y),
      assign(y, math.max(math.add(y, tensor(bias)), 0)),
    ];
  });
  const capture = device.capture(operations);
  const before = device.stats.dispatches;
  await capture.run();
  const note = `${device.stats.dispatches - before} dispatches`;
  const raiseClocks = (): Promise<void> => warmUp(device);
  const seconds = await secondsOfAwaitedRuns(() => capture.run(), runs, raiseClocks);
  checkOutput(batch, await x.read());
  capture.dispose();
  const work = `perceptron 784-512-512-10, batch of ${batch}, awaited`;
  return {
    work,
    unit: "µs",
    ours: seconds * 1e6,
    higherIsBetter: false,
    target: { ratio: 3 },
    note,
  };
}

export default async function* dense({ quick }: Settings): AsyncIterable<Row> {
  const cases = casesOf(quick);
  const [first] = cases;
  const asked = cases.filter(({ againstPlain }) => !againstPlain);
  const cublas = askTorch(
    "dense.py",
    Object.fromEntries(asked.map(({ work, shape, copies }) => [work, { ...shape, copies }])),
  );
  const request = {
    size: first.shape.rows,
    copies: first.copies,
    batches: [1, quick ? 4 : 256],
    runs: quick ? 1 : 50,
  };
  const [tfjs, jax] = [askJavaScript("tfjs", request), askJavaScript("jax", request)];

  const device = await openBenchDevice();
  try {
    const plain = await productRow(device, first);
    yield { ...plain, peer: peerOf("tfjs-webgpu", first.shape, tfjs.gemm), target: { ratio: 1.2 } };
    yield { ...plain, peer: peerOf("jax-js", first.shape, jax.gemm), target: undefined };
    for (const each of cases) {
      const peer = each.againstPlain
        ? { name: "Flow, plain", value: plain.ours }
        : peerOf("cuBLAS", each.shape, cublas[each.work]);
      yield { ...(each === first ? plain : await productRow(device, each)), peer };
    }
    for (const batch of request.batches) {
      const seconds = tfjs[`mlp ${batch}`];
      const peer = { name: "tfjs-webgpu", value: seconds && seconds * 1e6 };
      yield { ...(await perceptronRow(device, batch, request.runs)), peer };
    }
  } finally {
    await device.close();
  }
}
