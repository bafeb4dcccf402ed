// Vectors on the host, in double precision.
import { allocateHost, type HostArray } from "@flow/gpu/internal";
import { inPieces, type Paced } from "../setup/pacing.js";

/** Squares within this range have neither overflowed nor lost their small terms. */
const [LEAST_SQUARE, GREATEST_SQUARE] = [1e-270, 1e300];

function sumOfSquares(
  v: Float64Array,
  sizes: Float64Array | undefined,
  factor: number,
  from: number,
  to: number,
): number {
  const shift = sizes && sizes.length < v.length ? 1 : 0;
  let sum = 0;
  for (let i = from; i < to; i++) {
    const term = (sizes ? v[i] / sizes[i >> shift] : v[i]) * factor;
    sum += term * term;
  }
  return sum;
}

/** ‖v‖, or with `sizes` that of v's elements divided by them. */
export function* normOf(v: Float64Array, sizes?: Float64Array, factor = 1): Paced<number> {
  let sum = 0;
  yield* inPieces(v.length, (from, to) => (sum += sumOfSquares(v, sizes, factor, from, to)));
  if (factor === 1 && sum < LEAST_SQUARE) return yield* normOf(v, sizes, 2 ** 600);
  if (factor === 1 && sum > GREATEST_SQUARE) return yield* normOf(v, sizes, 2 ** -600);
  return Math.sqrt(sum) / factor;
}

function combine(
  out: HostArray,
  x: HostArray | undefined,
  factor: number,
  y: HostArray,
  from: number,
  to: number,
): void {
  if (x) for (let i = from; i < to; i++) out[i] = x[i] + factor * y[i];
  else for (let i = from; i < to; i++) out[i] = factor * y[i];
}

/** x + factor·y, in `out` if that is given. */
export function* sumOf(
  x: HostArray | undefined,
  factor: number,
  y: HostArray,
  out: Float64Array = allocateHost("f64", y.length),
): Paced<Float64Array> {
  yield* inPieces(y.length, (from, to) => combine(out, x, factor, y, from, to));
  return out;
}

export function* roundToSingle(v: Float64Array): Paced {
  yield* inPieces(v.length, (from, to) => {
    for (let i = from; i < to; i++) v[i] = Math.fround(v[i]);
  });
}
