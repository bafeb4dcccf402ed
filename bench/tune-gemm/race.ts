// Times several strategies on one product, and checks the result of each.
import type { Device, Operation } from "@flow/gpu";
import { uncheckedGemm } from "../../packages/blas/src/level3/gemm.js";
import type { Preferences } from "../../packages/blas/src/level3/gpu/multiply.js";
import { warmUp } from "../device.js";
import { medianSeconds } from "../harness.js";
import { flopsOf, Problem, type Shape, toleranceOf } from "../suites/dense/problem.js";

export interface Entrant extends Preferences {
  readonly name: string;
}

/** Long enough that a submission's own cost does not count. */
const SECONDS_IN_RUN = 0.02;

async function secondsOf(
  device: Device<string>,
  operation: Operation,
  copies: number,
  samples: number,
): Promise<number> {
  const capture = device.capture(Array(copies).fill(operation), { fuse: false });
  const seconds = await medianSeconds(() => capture.run(), samples);
  capture.dispose();
  return seconds / copies;
}

/** Prints a line for each entrant, and gives the TFLOP/s of those whose result is right. */
export async function race<T extends Entrant>(
  device: Device<string>,
  shape: Shape,
  entrants: readonly T[],
): Promise<Map<T, number>> {
  console.log(
    `\n${Object.entries(shape)
      .map((entry) => entry.join(" "))
      .join(", ")}`,
  );
  const problem = new Problem(shape);
  const operationOf = (entrant: T): Operation =>
    uncheckedGemm(1, problem.A, problem.B, 0, problem.C, entrant);
  // Capturing them all first lets them compile side by side.
  const captures = entrants.map((entrant) => device.capture(operationOf(entrant)));
  await Promise.all(captures.map(({ ready }) => ready));
  const errors: number[] = [];
  for (const capture of captures) {
    await problem.spoil(device);
    await capture.run();
    errors.push(await problem.error());
    capture.dispose();
  }
  // From here on the GPU is never idle for long, so its clocks stay up.
  await warmUp(device);
  const speeds = new Map<T, number>();
  for (const [index, entrant] of entrants.entries()) {
    const operation = operationOf(entrant);
    const rough = await secondsOf(device, operation, 10, 1);
    const seconds = await secondsOf(device, operation, Math.ceil(SECONDS_IN_RUN / rough), 3);
    const speed = flopsOf(shape) / seconds / 1e12;
    const isRight = errors[index] <= toleranceOf(shape.dtype);
    if (isRight) speeds.set(entrant, speed);
    const figures = `${(seconds * 1e6).toFixed(1)} µs, ${speed.toPrecision(3)} TFLOP/s`;
    console.log(
      `  ${entrant.name}: ${figures}, error ${errors[index].toExponential(1)}${isRight ? "" : " WRONG"}`,
    );
  }
  problem.dispose();
  return speeds;
}
