// The tile shapes that strategies choose from. They were tuned on an H100 under Vulkan, where the
// workgroups of a multiprocessor share 48 KiB of workgroup memory: a tile that takes over half runs alone.
//
//   rows, columns               a workgroup's tile of the result
//   depth                       of a page: the stretch of both factors that is in workgroup memory
//   threadRows, threadColumns   a thread's sums
//   blockRows, blockColumns     a subgroup's sums, on matrix units
//   layers                      sets of threads that share out each page's depth
//   pages                       2 saves a barrier in each step, and takes twice the memory
//   ahead                       pages on their way from memory, in registers
//   together                    workgroups that a core must have room for, as it has under CUDA
//   rolled                      keeps the inner loop, for code that is slow to compile
//
// To retune, set `cores` to the GPU's count of multiprocessors, and run
//
//   node --import=tsx bench/tune-gemm.ts [family…]      such as: f32 blockings
//
// It races each row against the shapes that differ from it in one way, and prints the winners. Paste
// them in, repeat until nothing changes, and judge the outcome with `npm run bench -- dense`.
import type { DType } from "@flow/gpu";
import type { Traits } from "@flow/gpu/internal";
import type { Blocking } from "./fragments.js";
import type { Tiling } from "./tiles.js";

/** `speed` ranks the shapes: about their TFLOP/s on a large product, on the GPU that was tuned for. */
export type Rated<Shape> = Shape & { readonly speed: number };

export interface Table {
  /** How many workgroups run side by side without slowing each other. */
  readonly cores: number;
  readonly tilings: Partial<Record<DType, readonly Rated<Tiling>[]>>;
  /** For the matrix units. */
  readonly blockings: readonly Rated<Blocking>[];
}

// oxfmt-ignore
export const HARDWARE: Table = {
  cores: 132,
  tilings: {
    f32: [
      { rows: 128, columns: 128, depth: 8, threadRows: 16, threadColumns: 8, layers: 1, pages: 2, speed: 41 },
      { rows: 64, columns: 64, depth: 16, threadRows: 8, threadColumns: 8, layers: 2, pages: 2, speed: 35 },
      { rows: 64, columns: 64, depth: 16, threadRows: 8, threadColumns: 4, layers: 1, pages: 1, speed: 32 },
      { rows: 32, columns: 32, depth: 32, threadRows: 4, threadColumns: 4, layers: 4, pages: 1, ahead: 2, speed: 22 },
      { rows: 16, columns: 16, depth: 16, threadRows: 2, threadColumns: 2, layers: 1, pages: 1, speed: 10 },
      { rows: 64, columns: 8, depth: 32, threadRows: 4, threadColumns: 4, layers: 4, pages: 1, speed: 10 },
      { rows: 8, columns: 64, depth: 32, threadRows: 4, threadColumns: 4, layers: 4, pages: 1, speed: 10 },
      { rows: 8, columns: 16, depth: 128, threadRows: 2, threadColumns: 2, layers: 8, pages: 1, speed: 7 },
    ],
    c64: [
      { rows: 64, columns: 64, depth: 8, threadRows: 8, threadColumns: 4, layers: 1, pages: 2, speed: 41 },
      { rows: 32, columns: 32, depth: 16, threadRows: 4, threadColumns: 4, layers: 2, pages: 1, speed: 30 },
    ],
    f64: [
      { rows: 32, columns: 32, depth: 8, threadRows: 2, threadColumns: 2, layers: 1, pages: 1, rolled: true, speed: 0.28 },
      { rows: 8, columns: 8, depth: 16, threadRows: 1, threadColumns: 1, layers: 2, pages: 1, rolled: true, speed: 0.25 },
    ],
    c128: [
      { rows: 8, columns: 16, depth: 8, threadRows: 1, threadColumns: 1, layers: 1, pages: 1, rolled: true, speed: 0.28 },
    ],
  },
  blockings: [
    { rows: 128, columns: 128, depth: 64, blockRows: 64, blockColumns: 64, pages: 1, together: 2, speed: 285 },
    { rows: 128, columns: 256, depth: 32, blockRows: 64, blockColumns: 64, pages: 1, ahead: 2, speed: 264 },
    { rows: 128, columns: 128, depth: 32, blockRows: 64, blockColumns: 64, pages: 1, speed: 244 },
    { rows: 64, columns: 64, depth: 32, blockRows: 32, blockColumns: 32, pages: 1, speed: 121 },
  ],
};

/** Adapters that run on the CPU are slow to compile large kernels. */
// oxfmt-ignore
const SOFTWARE: Table = {
  cores: 2,
  tilings: {
    f32: [{ rows: 16, columns: 16, depth: 4, threadRows: 4, threadColumns: 4, layers: 1, pages: 1, rolled: true, speed: 1e-3 }],
    c64: [{ rows: 8, columns: 8, depth: 4, threadRows: 2, threadColumns: 2, layers: 1, pages: 1, rolled: true, speed: 1e-3 }],
    f64: [{ rows: 4, columns: 4, depth: 4, threadRows: 1, threadColumns: 1, layers: 1, pages: 1, rolled: true, speed: 1e-5 }],
    c128: [{ rows: 4, columns: 4, depth: 4, threadRows: 1, threadColumns: 1, layers: 1, pages: 1, rolled: true, speed: 1e-5 }],
  },
  blockings: [{ rows: 16, columns: 16, depth: 16, blockRows: 16, blockColumns: 8, pages: 1, speed: 1 }],
};

export function tableOf({ software }: Traits): Table {
  return software ? SOFTWARE : HARDWARE;
}
