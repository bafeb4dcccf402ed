import type { Operation, Tensor } from "@flow/gpu";
import {
  type HostArray,
  type Paced,
  partsOf,
  type ProductDefinition,
  scaledProduct,
  type View,
  worked,
} from "@flow/gpu/internal";
import { rowSizesOnGpu } from "./gpu/row-sizes.js";
import { type SparseMatrix, storedOf } from "./matrix.js";
import { stepsOf, type Structure } from "./structure.js";
import { rowSizesInWasm } from "./wasm/row-sizes.js";

function* rowSizesOnHost(
  structure: Structure,
  { storage, offset }: View,
  result: HostArray,
): Paced {
  const { shape, block, rowPtr, colInd } = structure;
  const [[height, width], [rowStep, columnStep]] = [block, stepsOf(structure)];
  const parts = partsOf(storage.dtype);
  const values = storage.host.subarray(offset * parts);
  for (let row = 0; row < shape[0]; row++) {
    const blockRow = Math.floor(row / height);
    let largest = 0;
    for (let at = rowPtr[blockRow]; at < rowPtr[blockRow + 1]; at++) {
      let slot = at * height * width + (row % height) * rowStep;
      for (let left = Math.min(width, shape[1] - colInd[at] * width); left > 0; left--) {
        const size =
          parts === 1 ? Math.abs(values[slot]) : Math.hypot(values[2 * slot], values[2 * slot + 1]);
        if (size > largest) largest = size;
        slot += columnStep;
      }
    }
    result[row] = largest;
    if (worked(1 + (rowPtr[blockRow + 1] - rowPtr[blockRow]) * width)) yield;
  }
}

/** out[i] ← the largest magnitude that is stored in row i, and is not NaN. `out` is real. */
export function rowSizes(A: SparseMatrix, out: Tensor): Operation {
  const stored = storedOf("rowSizes", A);
  const { structure, inputs } = stored.arranged();
  const product = (): ProductDefinition => ({
    kind: "row sizes",
    inputs: [stored.viewOf(structure.rowPtr), stored.viewOf(structure.colInd), ...inputs],
    flops: inputs[0].shape[0],
    bindings: 3,
    host:
      ([, , values]) =>
      (result) =>
        rowSizesOnHost(structure, values, result),
    wasm: ([rowPtr, , values], result) => rowSizesInWasm(structure, rowPtr, values, result),
    gpu: ([rowPtr, colInd, values], context) =>
      rowSizesOnGpu(context, structure, { rowPtr, colInd, values }),
  });
  const hasEntries = structure.colInd.length > 0;
  return scaledProduct("rowSizes", hasEntries ? product() : undefined, { alpha: 1, beta: 0, out });
}
