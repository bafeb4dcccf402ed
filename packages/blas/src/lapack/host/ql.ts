// The QL method on the host, in f64 for either type.
import { copied, type Paced, worked } from "@flow/gpu/internal";
import { MOST_ITERATIONS, type QlProblem, ROUNDOFF } from "../ql.js";

function rotate(rows: Float64Array, n: number, i: number, c: number, s: number): void {
  for (let at = i * n; at < (i + 1) * n; at++) {
    const upper = rows[at];
    const lower = rows[at + n];
    rows[at] = c * upper - s * lower;
    rows[at + n] = s * upper + c * lower;
  }
}

/** Chases a bulge up the unsplit block from `last` to `first`. */
function* iterate(
  d: Float64Array,
  e: Float64Array,
  first: number,
  last: number,
  rows?: Float64Array,
): Paced {
  const slope = (d[first + 1] - d[first]) / (2 * e[first]);
  const shift = d[first] - e[first] / (slope + (slope < 0 ? -1 : 1) * Math.sqrt(1 + slope * slope));
  let lead = d[last] - shift;
  let c = 1;
  let s = 1;
  let moved = 0;
  for (let i = last - 1; i >= first; i--) {
    const bulge = s * e[i];
    const kept = c * e[i];
    const length = Math.hypot(lead, bulge);
    c = length === 0 ? 1 : lead / length;
    s = length === 0 ? 0 : bulge / length;
    e[i + 1] = length;
    const lower = d[i + 1] - moved;
    const mixed = (d[i] - lower) * s + 2 * c * kept;
    moved = s * mixed;
    d[i + 1] = lower + moved;
    lead = c * mixed - kept;
    if (rows) rotate(rows, d.length, i, c, s);
    if (worked(rows ? d.length : 8)) yield;
  }
  d[first] -= moved;
  e[first] = lead;
  e[last] = 0;
}

/** Gives the status. */
function* diagonalise(d: Float64Array, e: Float64Array, rows?: Float64Array): Paced<number> {
  const n = d.length;
  e[n - 1] = 0;
  const largest = d.reduce((most, x, i) => Math.max(most, Math.abs(x), Math.abs(e[i])), 0);
  const isNegligible = (i: number): boolean =>
    Math.abs(e[i]) <= ROUNDOFF.f64 * (Math.abs(d[i]) + Math.abs(d[i + 1]) + ROUNDOFF.f64 * largest);
  for (let first = 0; first < n - 1; first++) {
    for (let iterations = 0; !isNegligible(first); iterations++) {
      if (iterations === MOST_ITERATIONS) return n - 1 - first;
      let last = first + 1;
      while (last < n - 1 && !isNegligible(last)) last++;
      yield* iterate(d, e, first, last, rows);
    }
  }
  return 0;
}

export function* qlOnHost({
  count,
  n,
  diagonal,
  beside,
  values,
  status,
  vectors,
}: QlProblem): Paced {
  for (let matrix = 0; matrix < count; matrix++) {
    const partOf = ({ host }: typeof values, size: number): Paced<Float64Array> =>
      copied(new Float64Array(size), host.subarray(matrix * size, (matrix + 1) * size));
    const [d, rows] = [yield* partOf(diagonal, n), vectors && (yield* partOf(vectors, n * n))];
    const outcome = yield* diagonalise(d, yield* partOf(beside, n), rows);
    status.host[matrix] = outcome;
    values.host.set(d, matrix * n);
    if (vectors) yield* copied(vectors.host.subarray(matrix * n * n), rows!);
  }
}
