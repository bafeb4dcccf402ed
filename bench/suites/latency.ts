// What a caller waits for small work: one capture, and captures that could run side by side.
import { copy, dot, gemm, scal } from "@flow/blas";
import { Executor, Flow, type Task } from "@flow/core";
import { assign, type Device, math, scalar, type Tensor, tensor, zeros } from "@flow/gpu";
import { warmUp } from "../device.js";
import { fillRandom, requireClose, samplePositions, secondsOfAwaitedRuns } from "../harness.js";
import { type Job, type Setup, timePeer, timeRow } from "../jobs.js";

const TINY = 1024;
const CAPTURES = 16;

async function secondsOfSmallCapture(
  device: Device<string>,
  runs: number,
  withValues: boolean,
): Promise<number> {
  const xs = fillRandom(new Float32Array(TINY), 1);
  const squares = xs.reduce((sum, value) => sum + value * value, 0);
  const [x, y, alpha, out] = [tensor(xs), zeros([TINY]), scalar(1), scalar()];
  const count = scalar(0, { dtype: "i32" });
  const capture = device.capture([
    copy(x, y),
    scal(alpha, y),
    dot(x, y, out),
    assign(count, math.add(count, 1)),
  ]);
  let made = 0;
  const check = (found: number, factor: number): void =>
    requireClose("a small capture", Math.abs(found / (factor * squares) - 1), 1e-5);
  function run(): Promise<void> {
    made++;
    return capture.run();
  }
  async function runWithValues(): Promise<void> {
    const factor = made + 1;
    await alpha.write(factor);
    await run();
    check(await out.item(), factor);
  }
  const seconds = await secondsOfAwaitedRuns(withValues ? runWithValues : run, runs, () =>
    warmUp(device),
  );
  check(await out.item(), await alpha.item());
  requireClose("runs", Math.abs((await count.item()) - made), 0);
  capture.dispose();
  return seconds;
}

async function checkProduct(alpha: number, matrices: Tensor<"f32">[]): Promise<void> {
  const [side] = matrices[0].shape;
  const [a, b, c] = await Promise.all(matrices.map((matrix) => matrix.read()));
  const positions = samplePositions(c.length, 100);
  const exact = positions.map((at) => {
    const column = at % side;
    let sum = 0;
    for (let k = 0; k < side; k++) sum += a[at - column + k] * b[k * side + column];
    return alpha * sum;
  });
  const errors = positions.map((at, index) => c[at] - exact[index]);
  requireClose("a product in a flow", Math.hypot(...errors) / Math.hypot(...exact), 5e-6);
}

/** In a chain each product takes the one before as a factor, so that nothing can overlap them. */
async function secondsOfFlow(
  device: Device<string>,
  side: number,
  runs: number,
  isChain: boolean,
): Promise<number> {
  const random = (seed: number): Tensor<"f32"> =>
    tensor(fillRandom(new Float32Array(side * side), seed), { shape: [side, side] });
  // It keeps the products about as large as their factors.
  const alpha = Math.sqrt(3 / side);
  const flow = new Flow(isChain ? "chain" : "independent");
  const products: Tensor<"f32">[][] = [];
  let after: Task[] = [];
  for (let index = 0; index < CAPTURES; index++) {
    const [A, C] = [random(index), zeros([side, side])];
    const B = isChain && index > 0 ? products[index - 1][2] : random(CAPTURES + index);
    const task = flow.task(`product ${index}`, device.capture(gemm(alpha, A, B, 0, C)), { after });
    if (isChain) after = [task];
    products.push([A, B, C]);
  }
  const executor = new Executor();
  const seconds = await secondsOfAwaitedRuns(
    () => executor.run(flow),
    runs,
    () => warmUp(device),
  );
  for (const matrices of products) await checkProduct(alpha, matrices);
  return seconds;
}

export default function latency({ quick, backend }: Setup): Job[] {
  const [side, runs] = quick ? [16, 2] : [256, 50];
  const hasTargets = backend !== "webgpu";
  const smallCapture = (work: string, withValues: boolean, bound: number): Job => ({
    work,
    async measure(device) {
      const seconds = await secondsOfSmallCapture(device, 2 * runs, withValues);
      return [{ ...timeRow(work, seconds), target: hasTargets ? { bound } : undefined }];
    },
  });
  const work = `${CAPTURES} independent captures of a ${side}³ gemm in one flow`;
  return [
    smallCapture("a small capture, awaited", false, 20),
    smallCapture("a small capture, with a write before and item after", true, 45),
    {
      work,
      async measure(device) {
        const seconds = await secondsOfFlow(device, side, runs, false);
        const peer = timePeer("Flow, in a chain", await secondsOfFlow(device, side, runs, true));
        return [{ ...timeRow(work, seconds), peer, target: hasTargets ? { ratio: 2 } : undefined }];
      },
    },
  ];
}
