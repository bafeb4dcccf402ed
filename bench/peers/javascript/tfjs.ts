import { createRequire } from "node:module";
import type * as Core from "@tensorflow/tfjs-core";
import { secondsOfAwaitedRuns } from "../../harness.js";
import { checkOutput, inputOf, LAYERS } from "../../suites/dense/perceptron.js";
import { a, answer, b, checkProduct, request, secondsOfProduct, warmUp } from "./common.js";

interface Backend {
  readonly queue: { onSubmittedWorkDone(): Promise<void> };
  ensureCommandEncoderReady(): void;
  endComputePassEncoder(): void;
  submitQueue(): void;
}

const require = createRequire(import.meta.url);
const tf: typeof Core = require("@tensorflow/tfjs-core");
require("@tensorflow/tfjs-backend-webgpu");
if (!(await tf.setBackend("webgpu"))) throw new Error("tfjs cannot start its WebGPU back end.");
const backend = tf.backend() as unknown as Backend;

/** Waits for the work as Flow's `run` does, with nothing read back. */
function run(work: () => unknown): Promise<void> {
  tf.tidy(() => void work());
  backend.ensureCommandEncoderReady();
  backend.endComputePassEncoder();
  backend.submitQueue();
  return backend.queue.onSubmittedWorkDone();
}

const { size, copies, batches, runs } = request;
const [left, right] = [a, b].map((data) => tf.tensor2d(data, [size, size]));
const products = (): Promise<void> =>
  run(() => {
    for (let copy = 0; copy < copies; copy++) tf.matMul(left, right).dispose();
  });
const seconds: Record<string, number> = { gemm: await secondsOfProduct(products) };
checkProduct(await tf.matMul(left, right).data());

const layers = LAYERS.map(({ inputs, outputs, weights, bias }) => ({
  b: tf.tensor2d(weights, [inputs, outputs]),
  bias: tf.tensor1d(bias),
}));
for (const batch of batches) {
  const input: Core.Tensor = tf.tensor2d(inputOf(batch), [batch, LAYERS[0].inputs]);
  const forward = (): Core.Tensor =>
    layers.reduce((x, layer) => tf.fused.matMul({ a: x, ...layer, activation: "relu" }), input);
  checkOutput(batch, await forward().data());
  const raiseClocks = (): Promise<void> => warmUp(products);
  seconds[`mlp ${batch}`] = await secondsOfAwaitedRuns(() => run(forward), runs, raiseClocks);
}
answer(seconds);
