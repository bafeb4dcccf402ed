// Where a sparse matrix's blocks lie. It never changes, and it always counts from 0.

export const SPARSE_TYPES = ["f32", "f64", "c64", "c128"] as const;

export type SparseType = (typeof SPARSE_TYPES)[number];

/** Rows, then columns. */
export type Size = readonly [number, number];

export interface Structure {
  readonly shape: Size;
  readonly block: Size;
  /** How the elements of a block follow each other. */
  readonly direction: "row" | "column";
  readonly rowPtr: Uint32Array;
  readonly colInd: Uint32Array;
}

/** The size in blocks. The last block along an axis may reach past the matrix. */
export function gridOf(shape: Size, block: Size): Size {
  return [Math.ceil(shape[0] / block[0]), Math.ceil(shape[1] / block[1])];
}

/** How far apart neighbours in a block's column, and in its row, lie among the values. */
export function stepsOf({ block, direction }: Structure): Size {
  return direction === "row" ? [block[1], 1] : [1, block[0]];
}

export function slotCountOf({ block, colInd }: Structure): number {
  return colInd.length * block[0] * block[1];
}

/** Keeps what `derive` finds for as long as the structure lives. */
export function oncePerStructure<T>(
  derive: (structure: Structure) => T,
): (structure: Structure) => T {
  const known = new WeakMap<Structure, T>();
  return (structure) => {
    if (!known.has(structure)) known.set(structure, derive(structure));
    return known.get(structure)!;
  };
}
