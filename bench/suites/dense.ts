// gemm and gemv beside cuBLAS, and on WebGPU gemm and a perceptron beside the other JavaScript libraries.
import { gemm, gemv } from "@flow/blas";
import { assign, type Device, listAdapters, math, type Operation, tensor, zeros } from "@flow/gpu";
import { openBenchDevice, secondsEach, warmUp } from "../device.js";
import { reportFailure, requireClose, type Row, secondsOfAwaitedRuns } from "../harness.js";
import { type Job, lazy, type Setup, timePeer, timeRow } from "../jobs.js";
import { askJavaScript } from "../peers/javascript.js";
import { pytorch } from "../peers/peer.js";
import { type Case, casesOf } from "./dense/cases.js";
import { checkOutput, inputOf, LAYERS } from "./dense/perceptron.js";
import { flopsOf, Problem, type Shape, toleranceOf } from "./dense/problem.js";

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
  device: Device<string>,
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

async function perceptronRow(
  device: Device<string>,
  work: string,
  batch: number,
  runs: number,
): Promise<Row> {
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
  return { ...timeRow(work, seconds), note };
}

async function cublas({ backend }: Setup, { shape, copies }: Case): Promise<Row["peer"]> {
  const { dtype, batch = 1, rows, columns, depth, form = "NN" } = shape;
  // A CUDA graph of the calls may be faster than the calls, and Flow on CUDA has one too.
  const request = ["gemm", dtype, batch, rows, columns, depth, form, copies, backend === "cuda"];
  return peerOf("cuBLAS", shape, (await pytorch.time(request)).seconds);
}

async function rateOnWebGpu({ quick, withPeers }: Setup, each: Case): Promise<number | undefined> {
  if (!withPeers || !(await listAdapters()).some(({ software }) => quick || !software))
    return undefined;
  const device = await openBenchDevice("webgpu");
  return (await productRow(device, each).finally(() => device.close())).ours;
}

export default function dense(setup: Setup): Job[] {
  const { quick, backend, withPeers } = setup;
  const cases = casesOf(setup);
  const [first] = cases;
  const [batches, runs] = quick ? [[1, 4], 1] : [[1, 256], 50];
  const request = { size: first.shape.rows, copies: first.copies, batches, runs };
  const [tfjs, jax] = (["tfjs", "jax"] as const).map((name) =>
    lazy(() => (withPeers ? askJavaScript(name, request) : {})),
  );
  let plain: Row | undefined;

  async function rowsOf(device: Device<string>, each: Case): Promise<Row[]> {
    const row = await productRow(device, each);
    if (each === first) plain = row;
    if (each.against === "plain") {
      plain ??= await productRow(device, first);
      return [{ ...row, peer: { name: "Flow, plain", value: plain.ours } }];
    }
    const besideCublas = { ...row, peer: await cublas(setup, each) };
    if (each.against === "webgpu") {
      const value = await rateOnWebGpu(setup, each).catch((error: unknown) => {
        reportFailure(`${each.work} on WebGPU`, error);
        return NaN;
      });
      return [
        { ...row, peer: { name: "Flow on WebGPU", value } },
        { ...besideCublas, target: undefined },
      ];
    }
    if (each !== first || backend !== "webgpu") return [besideCublas];
    return [
      { ...row, peer: peerOf("tfjs-webgpu", each.shape, tfjs().gemm), target: { ratio: 1.2 } },
      { ...row, peer: peerOf("jax-js", each.shape, jax().gemm), target: undefined },
      besideCublas,
    ];
  }

  function perceptron(batch: number): Job {
    const work = `perceptron 784-512-512-10, batch of ${batch}, awaited`;
    return {
      work,
      async measure(device) {
        const row = await perceptronRow(device, work, batch, runs);
        if (backend !== "webgpu") return [row];
        return [
          { ...row, peer: timePeer("tfjs-webgpu", tfjs()[`mlp ${batch}`]), target: { ratio: 3 } },
        ];
      },
    };
  }

  const product = (each: Case): Job => ({
    work: each.work,
    peers: each.against === "plain" ? [] : [pytorch],
    measure: (device) => rowsOf(device, each),
  });
  return [...cases.map(product), ...batches.map(perceptron)];
}
