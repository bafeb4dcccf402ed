// Plain f64 loops for the dense products, and checks of whole storages against them.
import { gemm } from "@flow/blas";
import { scalar, tensor } from "@flow/gpu";
import { uncheckedGemm } from "../../src/level3/gemm.js";
import { strategiesFor } from "../../src/level3/gpu/strategy.js";
import {
  awkwardView,
  conjugate,
  isComplex,
  Mirrored,
  plus,
  positionsOf,
  randomElement,
  ROUNDOFF,
  times,
} from "../../../../test/support/numbers.js";

/** A factor as a number or on the device, with its value. */
export function randomScalar(random, dtype, { onDevice = false, zero = false } = {}) {
  const value = zero ? [0, 0] : randomElement(random, dtype);
  const number = isComplex(dtype) ? { re: value[0], im: value[1] } : value[0];
  return { value, argument: onDevice ? scalar(number, { dtype }) : number };
}

/** For sums of `terms` products of numbers up to 1, whose roundings mostly cancel. */
export function slackFor(dtype, terms) {
  const summing = ROUNDOFF[dtype === "f16" ? "f32" : dtype];
  return 8 * (terms + 2) * summing + 8 * Math.sqrt(terms + 2) * ROUNDOFF[dtype];
}

export function dotOf(count, left, right) {
  let [re, im] = [0, 0];
  for (let k = 0; k < count; k++) {
    const a = left(k);
    const b = right(k);
    re += a[0] * b[0] - a[1] * b[1];
    im += a[0] * b[1] + a[1] * b[0];
  }
  return [re, im];
}

export const conjugateIf = (condition, value) => (condition ? conjugate(value) : value);

/** Row- or column-major with aligned, padded lines: what the widest loads need. */
export function alignedView(random, dtype, shape, columnMajor = random() < 0.5) {
  const [outer, inner] = columnMajor ? shape.slice(-2).toReversed() : shape.slice(-2);
  const pitch = 8 * Math.ceil(inner / 8) + 8;
  const batch = shape.slice(0, -2);
  const matrices = (axis) => batch.slice(axis).reduce((a, b) => a * b, 1);
  const mirror = new Mirrored(random, dtype, 16 + matrices(0) * outer * pitch);
  const strides = [
    ...batch.map((_, axis) => matrices(axis + 1) * outer * pitch),
    ...(columnMajor ? [1, pitch] : [pitch, 1]),
  ];
  return { view: mirror.storage.view({ shape, strides, offset: 8 }), mirror };
}

export const repeatingView = (random, dtype, shape) =>
  awkwardView(random, dtype, shape, { repeats: true });

/** Runs `multiply`, which is like gemm, and checks all of C's storage. */
export async function checkGemm(
  device,
  { A, B, C, alpha, beta, options = {}, multiply = gemm, slack },
) {
  const [rows, columns] = C.view.shape.slice(-2);
  const depth = A.view.shape.at(-1);
  const valuesOf = ({ view, mirror }) =>
    mirror.valuesOf(view.broadcastTo([...C.view.shape.slice(0, -2), ...view.shape.slice(-2)]));
  const a = valuesOf(A).map((value) => conjugateIf(options.conjA, value));
  const b = valuesOf(B).map((value) => conjugateIf(options.conjB, value));
  const expected = positionsOf(C.view).map((position, index) => {
    const [row, column] = [Math.floor(index / columns), index % columns];
    const first = Math.floor(row / rows) * depth * columns + column;
    const sum = dotOf(
      depth,
      (k) => a[row * depth + k],
      (k) => b[first + k * columns],
    );
    return plus(times(alpha.value, sum), times(beta.value, C.mirror.elements[position]));
  });
  await device.run(multiply(alpha.argument, A.view, B.view, beta.argument, C.view, options));
  C.mirror.expect(C.view, expected, slack ?? slackFor(C.view.dtype, depth));
  const layouts = [A, B, C].map(({ view }) => `${view.shape.join("×")} by ${view.strides.join()}`);
  await C.mirror.verify(`${C.view.dtype} ${layouts.join("; ")}`);
}

/** More on a GPU, where kernels compile quickly, or with FLOW_EFFORT. */
export function runsOn({ device }, onSoftware, otherwise) {
  return (device.info.software ? onSoftware : otherwise) * Number(process.env.FLOW_EFFORT ?? 1);
}

/** A gemm that takes its kernels from `choose`. */
export const gemmWith = (choose) => (alpha, A, B, beta, C, options) =>
  uncheckedGemm(alpha, A, B, beta, C, { ...options, choose, fast: options?.math === "fast" });

/** Chooses the matrix units where the device has them, however small the product. */
export function preferMatrixUnits(multiplication, traits, fast) {
  const strategies = strategiesFor(multiplication, traits, fast);
  return strategies.find((strategy) => "blocking" in strategy) ?? strategies[0];
}

/** Row-major real matrices, as flat arrays. */
export function tripleLoop(a, b, rows, columns) {
  const depth = a.length / rows;
  const c = new Float64Array(rows * columns);
  for (let i = 0; i < rows; i++) {
    for (let k = 0; k < depth; k++) {
      for (let j = 0; j < columns; j++) c[i * columns + j] += a[i * depth + k] * b[k * columns + j];
    }
  }
  return c;
}

export function randomTensor(random, dtype, shape, element = () => 2 * random() - 1) {
  const length = shape.reduce((a, b) => a * b, 1);
  return tensor(Array.from({ length }, element), { dtype, shape });
}

export const smallIntegers = (random, dtype, shape) =>
  randomTensor(random, dtype, shape, () => random.integer(-4, 4));
