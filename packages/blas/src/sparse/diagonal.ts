import type { Operation, Tensor } from "@flow/gpu";
import {
  allocateHost,
  formatShape,
  type HostArray,
  type Paced,
  partsOf,
  type ProductDefinition,
  remember,
  requireOutput,
  sameShape,
  scaledProduct,
  type View,
  warnOfExtras,
} from "@flow/gpu/internal";
import { shapeMismatch } from "../checks.js";
import { requireTypeOfMatrix } from "./checks.js";
import { type SparseMatrix, storedOf } from "./matrix.js";
import { inRows } from "./pacing.js";
import type { Stored } from "./stored.js";
import { oncePerStructure, stepsOf, type Structure } from "./structure.js";
import { diagonalOnGpu } from "./gpu/diagonal.js";

/** Element `i` of the diagonal is the sum of the values at `slots[starts[i]]` up to the next start. */
interface DiagonalSlots {
  readonly starts: Uint32Array;
  readonly slots: Uint32Array;
}

function forEachDiagonalSlot(structure: Structure, visit: (i: number, slot: number) => void): void {
  const { shape, block, rowPtr, colInd } = structure;
  const [height, width] = block;
  const [rowStep, columnStep] = stepsOf(structure);
  for (let i = 0, length = Math.min(...shape); i < length; i++) {
    const blockRow = Math.floor(i / height);
    const blockColumn = Math.floor(i / width);
    for (let at = rowPtr[blockRow]; at < rowPtr[blockRow + 1]; at++) {
      if (colInd[at] !== blockColumn) continue;
      visit(i, at * height * width + (i % height) * rowStep + (i % width) * columnStep);
    }
  }
}

// It counts first, because a plain array that grows past about 10⁸ elements ends the process.
const diagonalSlotsOf = oncePerStructure((structure): DiagonalSlots => {
  const starts = allocateHost("u32", Math.min(...structure.shape) + 1);
  forEachDiagonalSlot(structure, (i) => starts[i + 1]++);
  for (let i = 1; i < starts.length; i++) starts[i] += starts[i - 1];
  const slots = allocateHost("u32", starts.at(-1)!);
  let count = 0;
  forEachDiagonalSlot(structure, (_, slot) => (slots[count++] = slot));
  return { starts, slots };
});

function diagonalOnHost(
  { starts, slots }: DiagonalSlots,
  { storage, offset }: View,
): (result: HostArray) => Paced {
  const parts = partsOf(storage.dtype);
  return (result) => {
    const values = storage.host.subarray(offset * parts);
    return inRows(starts, (from, to) => {
      result.fill(0, from * parts, to * parts);
      for (let i = from; i < to; i++) {
        for (let at = starts[i]; at < starts[i + 1]; at++) {
          for (let part = 0; part < parts; part++) {
            result[i * parts + part] += values[slots[at] * parts + part];
          }
        }
      }
    });
  };
}

function diagonalOf(stored: Stored): ProductDefinition | undefined {
  const { structure, inputs } = stored.arranged();
  const found = diagonalSlotsOf(structure);
  if (found.slots.length === 0) return undefined;
  return {
    kind: "diagonal",
    inputs: [stored.viewOf(found.starts), stored.viewOf(found.slots), ...inputs],
    flops: 0,
    bindings: 3,
    host: ([, , values]) => diagonalOnHost(diagonalSlotsOf(stored.arranged().structure), values),
    gpu: ([starts, slots, values], context) => diagonalOnGpu(context, { starts, slots }, values),
  };
}

/** out[i] ← A(i, i), which is 0 where nothing is stored. */
export function diagonal(A: SparseMatrix, out: Tensor): Operation {
  warnOfExtras("diagonal", arguments, 2);
  const stored = storedOf("diagonal", A);
  requireTypeOfMatrix("diagonal", stored.dtype, { out });
  requireOutput("diagonal", "out", out);
  const length = Math.min(...A.shape);
  if (!sameShape(out.shape, [length])) {
    throw shapeMismatch(
      "diagonal",
      `A is ${formatShape(A.shape)}, so out must be [${length}], but it is ${formatShape(out.shape)}.`,
    );
  }
  const made = scaledProduct("diagonal", diagonalOf(stored), { alpha: 1, beta: 0, out });
  return remember(made, diagonal, arguments);
}
