// A matrix times a vector. Each element is used once, so nothing is packed.
import { type HostArray, partsOf } from "@flow/gpu/internal";
import { type Band, type Factor, grainOf } from "../multiplication.js";

const LINES_AT_ONCE = 1024;
/** Against the grain, a short stretch of many lines uses each cache line before it is evicted. */
const DEPTH_AGAINST_GRAIN = 8;

const sums = /* @__PURE__ */ new Float64Array(2 * LINES_AT_ONCE);

/** Adds the products at depths `start` to `end` to the line's sum. */
type AddLine = (matrix: Factor, vector: Factor, line: number, start: number, end: number) => void;

const addReal: AddLine = (matrix, vector, line, start, end) => {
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

const addComplex: AddLine = (matrix, vector, line, start, end) => {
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

export function multiplyVector(
  matrix: Factor,
  vector: Factor,
  depth: number,
  band: Band | undefined,
  result: HostArray,
): void {
  const parts = partsOf(matrix.storage.dtype);
  const addLine = parts === 1 ? addReal : addComplex;
  const { below, above } = band ?? { below: matrix.lines, above: depth };
  const stretch = !band && grainOf(matrix) === "lines" ? DEPTH_AGAINST_GRAIN : depth;
  for (let first = 0; first < matrix.lines; first += LINES_AT_ONCE) {
    const count = Math.min(LINES_AT_ONCE, matrix.lines - first);
    sums.fill(0, 0, count * parts);
    for (let start = 0; start < depth; start += stretch) {
      const end = Math.min(depth, start + stretch);
      for (let line = first; line < first + count; line++) {
        addLine(
          matrix,
          vector,
          line,
          Math.max(start, line - below),
          Math.min(end, line + above + 1),
        );
      }
    }
    result.set(sums.subarray(0, count * parts), first * parts);
  }
}
