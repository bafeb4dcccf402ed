// The host's products. They sum in f64, whatever the type.
import { type HostArray, isComplex, type Paced, partsOf, type View } from "@flow/gpu/internal";
import { inRows } from "./pacing.js";
import { stepsOf, type Structure } from "./structure.js";

/** Sets rows `first` up to `last` of `result`, packed and row-major, to those of A·B. */
type Multiply = (
  structure: Structure,
  values: HostArray,
  B: View,
  result: HostArray,
  first: number,
  last: number,
) => void;

const entriesTimesVector: Multiply = ({ rowPtr, colInd }, values, x, result, first, last) => {
  const [vector, offset, stride] = [x.storage.host, x.offset, x.strides[0]];
  for (let row = first, at = rowPtr[first]; row < last; row++) {
    let sum = 0;
    for (const end = rowPtr[row + 1]; at < end; at++) {
      sum += values[at] * vector[offset + colInd[at] * stride];
    }
    result[row] = sum;
  }
};

const blocksTimesVector: Multiply = (structure, values, x, result, first, last) => {
  const { shape, block, rowPtr, colInd } = structure;
  const [height, width] = block;
  const [rowStep, columnStep] = stepsOf(structure);
  const [vector, offset, stride] = [x.storage.host, x.offset, x.strides[0]];
  for (let row = first; row < last; row++) {
    const blockRow = Math.floor(row / height);
    let sum = 0;
    for (let at = rowPtr[blockRow]; at < rowPtr[blockRow + 1]; at++) {
      const end = Math.min((colInd[at] + 1) * width, shape[1]);
      let slot = at * height * width + (row - blockRow * height) * rowStep;
      for (let inner = colInd[at] * width; inner < end; inner++, slot += columnStep) {
        sum += values[slot] * vector[offset + inner * stride];
      }
    }
    result[row] = sum;
  }
};

const blocksTimesMatrix: Multiply = (structure, values, B, result, first, last) => {
  const { shape, block, rowPtr, colInd } = structure;
  const [height, width] = block;
  const [rowStep, columnStep] = stepsOf(structure);
  const parts = partsOf(B.storage.dtype);
  const [dense, down, across] = [B.storage.host, B.strides[0], B.strides[1] * parts];
  const sums = new Float64Array(B.shape[1] * parts);

  function addRealRow(slot: number, from: number): void {
    const factor = values[slot];
    for (let to = 0; to < sums.length; to++, from += across) sums[to] += factor * dense[from];
  }
  function addComplexRow(slot: number, from: number): void {
    const re = values[2 * slot];
    const im = values[2 * slot + 1];
    for (let to = 0; to < sums.length; to += 2, from += across) {
      sums[to] += re * dense[from] - im * dense[from + 1];
      sums[to + 1] += re * dense[from + 1] + im * dense[from];
    }
  }

  const addRow = parts === 1 ? addRealRow : addComplexRow;
  for (let row = first; row < last; row++) {
    const blockRow = Math.floor(row / height);
    sums.fill(0);
    for (let at = rowPtr[blockRow]; at < rowPtr[blockRow + 1]; at++) {
      const end = Math.min((colInd[at] + 1) * width, shape[1]);
      let slot = at * height * width + (row - blockRow * height) * rowStep;
      for (let inner = colInd[at] * width; inner < end; inner++, slot += columnStep) {
        addRow(slot, (B.offset + inner * down) * parts);
      }
    }
    result.set(sums, row * sums.length);
  }
};

function methodFor({ block }: Structure, B: View): Multiply {
  if (B.shape[1] > 1 || isComplex(B.storage.dtype)) return blocksTimesMatrix;
  return block[0] * block[1] === 1 ? entriesTimesVector : blocksTimesVector;
}

/** `values` is a packed vector, and `B` a matrix, if only of one column. */
export function multiplyOnHost(
  structure: Structure,
  values: View,
  B: View,
): (result: HostArray) => Paced {
  const multiply = methodFor(structure, B);
  const first = values.offset * partsOf(values.storage.dtype);
  const { shape, block, rowPtr } = structure;
  return (result) => {
    const numbers = values.storage.host.subarray(first);
    const visit = (from: number, to: number): void =>
      multiply(structure, numbers, B, result, from * block[0], Math.min(shape[0], to * block[0]));
    return inRows(rowPtr, visit, block[0] * block[1] * B.shape[1]);
  };
}
