// A product of random matrices, and the error of its result against plain f64 sums.
import { assign, type Device, type DType, type Tensor, tensor, zeros } from "@flow/gpu";
import { fillRandom, type Floats, floatsOf, partsOf, samplePositions } from "../../harness.js";

export interface Shape {
  readonly dtype: DType;
  readonly rows: number;
  readonly columns: number;
  readonly depth: number;
  readonly batch?: number;
  /** Which of A and B are stored transposed. */
  readonly form?: "NN" | "NT" | "TN" | "TT";
  /** A and B are every so many elements of their storage. */
  readonly step?: number;
}

const SAMPLES = 400;

export function flopsOf({ dtype, rows, columns, depth, batch = 1 }: Shape): number {
  return 2 * partsOf(dtype) ** 2 * batch * rows * columns * depth;
}

interface Operand {
  readonly view: Tensor;
  readonly data: Floats;
}

function randomData(dtype: DType, length: number, seed: number): Floats {
  const data = fillRandom(floatsOf(dtype, length), seed);
  // A third has no short binary form, so every bit of the numbers is in use.
  if (data instanceof Float64Array) for (let i = 0; i < length; i++) data[i] /= 3;
  if (dtype === "f16") for (let i = 0; i < length; i++) data[i] = Math.round(data[i] * 2048) / 2048;
  return data;
}

function randomOperand(
  shape: Shape,
  matrix: number[],
  isTransposed: boolean,
  seed: number,
): Operand {
  const { dtype, batch = 1, step = 1 } = shape;
  const [outer, inner] = isTransposed ? matrix.toReversed() : matrix;
  const data = randomData(dtype, batch * outer * inner * step * partsOf(dtype), seed);
  const stored = tensor(data, { dtype, shape: [batch, outer, inner * step] }).slice(null, null, [
    0,
    null,
    step,
  ]);
  return { view: isTransposed ? stored.transpose(0, 2, 1) : stored, data };
}

/** A, B and C have a batch axis, even if it has length 1. */
export class Problem {
  readonly A: Tensor;
  readonly B: Tensor;
  readonly C: Tensor;
  readonly #samples: { readonly index: number; readonly exact: number[] }[];

  constructor(readonly shape: Shape) {
    const { dtype, rows, columns, depth, batch = 1, form = "NN" } = shape;
    const a = randomOperand(shape, [rows, depth], form[0] === "T", 1);
    const b = randomOperand(shape, [depth, columns], form[1] === "T", 2);
    [this.A, this.B, this.C] = [a.view, b.view, zeros([batch, rows, columns], { dtype })];
    this.#samples = samplePositions(this.C.size, SAMPLES).map((index) => ({
      index,
      exact: this.#exactAt(a, b, index),
    }));
  }

  /** So that a product that writes nothing cannot pass for an earlier one. */
  spoil(device: Device<string>): Promise<void> {
    return device.run(assign(this.C, NaN));
  }

  /** ‖C − exact‖ / ‖exact‖ over a sample of the elements. */
  async error(): Promise<number> {
    const result = await this.C.read();
    const errors = this.#samples.flatMap(({ index, exact }) =>
      exact.map((value, part) => result[index * exact.length + part] - value),
    );
    return Math.hypot(...errors) / Math.hypot(...this.#samples.flatMap(({ exact }) => exact));
  }

  dispose(): void {
    for (const matrix of [this.A, this.B, this.C]) matrix.dispose();
  }

  #exactAt(a: Operand, b: Operand, index: number): number[] {
    const { dtype, rows, columns, depth } = this.shape;
    const parts = partsOf(dtype);
    const [matrix, row, column] = [
      Math.floor(index / columns / rows),
      Math.floor(index / columns) % rows,
      index % columns,
    ];
    const [[aMatrix, aRow, aDepth], [bMatrix, bDepth, bColumn]] = [a.view.strides, b.view.strides];
    let [re, im] = [0, 0];
    for (let k = 0; k < depth; k++) {
      const i = (matrix * aMatrix + row * aRow + k * aDepth) * parts;
      const j = (matrix * bMatrix + column * bColumn + k * bDepth) * parts;
      re += a.data[i] * b.data[j];
      if (parts === 1) continue;
      re -= a.data[i + 1] * b.data[j + 1];
      im += a.data[i] * b.data[j + 1] + a.data[i + 1] * b.data[j];
    }
    return [re, im].slice(0, parts);
  }
}

/** The most error that a correct product of random numbers may have. */
export function toleranceOf(dtype: DType): number {
  if (dtype === "f16") return 5e-4;
  return dtype === "f64" || dtype === "c128" ? 1e-12 : 5e-6;
}
