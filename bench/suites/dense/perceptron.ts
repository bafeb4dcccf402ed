// A three-layer perceptron with bias and ReLU, as plain data for Flow and its peer alike.
import { fillRandom, requireClose } from "../../harness.js";

const WIDTHS = [784, 512, 512, 10];

export const LAYERS = WIDTHS.slice(1).map((outputs, index) => {
  const inputs = WIDTHS[index];
  const weights = fillRandom(new Float32Array(inputs * outputs), index).map((x) => x / 8);
  return { inputs, outputs, weights, bias: fillRandom(new Float32Array(outputs), 10 + index) };
});

export function inputOf(batch: number): Float32Array {
  return fillRandom(new Float32Array(batch * WIDTHS[0]), 20);
}

/** Checks the first and the last item of the batch. */
export function checkOutput(batch: number, output: ArrayLike<number>): void {
  for (const item of [0, batch - 1]) {
    const exact = LAYERS.reduce(
      (x, { outputs, weights, bias }) =>
        Array.from(bias, (start, j) =>
          Math.max(
            0,
            x.reduce((sum, value, k) => sum + value * weights[k * outputs + j], start),
          ),
        ),
      [...inputOf(batch).subarray(item * WIDTHS[0], (item + 1) * WIDTHS[0])],
    );
    const errors = exact.map((value, j) => value - output[item * exact.length + j]);
    requireClose("perceptron", Math.hypot(...errors) / Math.hypot(...exact), 1e-5);
  }
}
