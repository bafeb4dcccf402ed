// A matrix times a vector. Each element is used once, so nothing is packed.
import { type HostArray, inPieces, type Paced, partsOf } from "@flow/gpu/internal";
import { type Band, type Factor, grainOf } from "../multiplication.js";

const LINES_AT_ONCE = 256;
const DEPTH_ALONG_GRAIN = 4096;
/** Against the grain, a short stretch of many lines uses each cache line before it is evicted. */
const DEPTH_AGAINST_GRAIN = 8;

/** Adds the products at depths `start` to `end` to the line's sum. */
type AddLine = (
  matrix: Factor,
  vector: Factor,
  sums: Float64Array,
  line: number,
  start: number,
  end: number,
) => void;

const addReal: AddLine = (matrix, vector, sums, line, start, end) => {
  const a = matrix.storage.host;
  const x = vector.storage.host;
  let i = matrix.offset + line * matrix.lineStride + start * matrix.depthStride;
  let j = vector.offset + start * vector.depthStride;
  let sum = 0;
  for (let k = start; k < end; k++, i += matrix.depthStride, j += vector.depthStride) {
    sum += a[i] * x[j];
  }
  sums[line % LINES_AT_ONCE] += sum;
};

const addComplex: AddLine = (matrix, vector, sums, line, start, end) => {
  const a = matrix.storage.host;
  const x = vector.storage.host;
  const aSign = matrix.conjugate ? -1 : 1;
  const xSign = vector.conjugate ? -1 : 1;
  let i = 2 * (matrix.offset + line * matrix.lineStride + start * matrix.depthStride);
  let j = 2 * (vector.offset + start * vector.depthStride);
  let re = 0;
  let im = 0;
  for (let k = start; k < end; k++, i += 2 * matrix.depthStride, j += 2 * vector.depthStride) {
    re += a[i] * x[j] - aSign * xSign * a[i + 1] * x[j + 1];
    im += xSign * a[i] * x[j + 1] + aSign * a[i + 1] * x[j];
  }
  sums[2 * (line % LINES_AT_ONCE)] += re;
  sums[2 * (line % LINES_AT_ONCE) + 1] += im;
};

/** @param sums room for `LINES_AT_ONCE` results */
export function* multiplyVector(
  matrix: Factor,
  vector: Factor,
  depth: number,
  band: Band | undefined,
  sums: Float64Array,
  result: HostArray,
): Paced {
  const parts = partsOf(matrix.storage.dtype);
  const addLine = parts === 1 ? addReal : addComplex;
  const { below, above } = band ?? { below: matrix.lines, above: depth };
  const stretch = !band && grainOf(matrix) === "lines" ? DEPTH_AGAINST_GRAIN : DEPTH_ALONG_GRAIN;
  for (let first = 0; first < matrix.lines; first += LINES_AT_ONCE) {
    const count = Math.min(LINES_AT_ONCE, matrix.lines - first);
    sums.fill(0, 0, count * parts);
    const last = Math.min(depth, first + count + above);
    for (let start = Math.max(0, first - below); start < last; start += stretch) {
      const end = Math.min(last, start + stretch);
      function addLines(from: number, to: number): void {
        for (let line = first + from; line < first + to; line++) {
          const left = Math.max(start, line - below);
          addLine(matrix, vector, sums, line, left, Math.min(end, line + above + 1));
        }
      }
      yield* inPieces(count, addLines, end - start);
    }
    result.set(sums.subarray(0, count * parts), first * parts);
  }
}
