// Applies Q = H₀·H₁·…, where Hⱼ = I − τⱼ·vⱼ·vⱼᴴ, a block of reflectors at a time.
//
// Reflector j subtracts vⱼ·yⱼ from C, and its weights yⱼ depend on those of the reflectors that went
// before it. With the columns of S = V·diag(τ), that is a unit triangular system, cut from Sᴴ·V:
//
//   Qᴴ·C = C − V·Y,   where (I + the part of Sᴴ·V below its diagonal)·Y = Sᴴ·C
//
// For Q itself τ is conjugated, and the triangle is the upper one. Nothing divides by τ, which may be 0.
import { assign, math, type Operations, type Tensor } from "@flow/gpu";
import { range, type Workspace } from "@flow/gpu/internal";
import { asColumn } from "../level2/vectors.js";
import { gemm } from "../level3/gemm.js";
import { blockOf, type Span, transposeOf } from "../triangular/blocks.js";
import { trsm } from "../triangular/trsm.js";
import { partOf } from "./blocking.js";
import { batchOf } from "./checks.js";

/** Deep enough for gemm's full speed. The triangles' own work grows with it. */
const REFLECTORS_IN_BLOCK = 256;

/** C ← Q·C or Qᴴ·C, for the reflectors in the columns `span`. C starts at the row of the first. */
export type Reflect = (span: Span, C: Tensor, how: { adjoint: boolean }) => Operations;

/** All uses share one workspace, which has room for a C like `widest`. */
export function reflectorsOf(
  QR: Tensor,
  tau: Tensor,
  widest: Tensor,
  workspace: Workspace,
): Reflect {
  const rows = QR.shape.at(-2)!;
  const most = Math.min(REFLECTORS_IN_BLOCK, tau.shape.at(-1)!);
  const room = (like: Tensor, length: number): Tensor =>
    workspace(QR.dtype, [...batchOf(like), most, length]);
  const rooms = [
    room(QR, rows),
    room(QR, rows),
    room(QR, most),
    room(widest, widest.shape.at(-1)!),
  ];

  function reflectBlock([first, end]: Span, C: Tensor, adjoint: boolean): Operations {
    const [count, height] = [end - first, rows - first];
    const lengths = [height, height, count, C.shape.at(-1)!];
    const [Vt, St, overlaps, Y] = rooms.map((all, i) => blockOf(all, [0, count], [0, lengths[i]]));
    const stored = transposeOf(blockOf(QR, [first, rows], [first, end]));
    const below = math.sub(math.iota([height]), math.iota([count, 1], 0));
    const vectors = math.where(math.gt(below, 0), stored, math.cast(math.eq(below, 0), QR.dtype));
    const scales = asColumn(partOf(tau, [first, end]));
    return [
      assign(Vt, vectors),
      assign(St, math.mul(vectors, adjoint ? scales : math.conj(scales))),
      gemm(1, St, transposeOf(Vt), 0, overlaps, { conjA: true }),
      gemm(1, St, C, 0, Y, { conjA: true }),
      trsm(1, overlaps, Y, { unit: true, upper: !adjoint }),
      gemm(-1, transposeOf(Vt), Y, 1, C),
    ];
  }

  return ([start, end], C, { adjoint }) => {
    if (C.size === 0 || end === start) return [];
    const blocks = range(Math.ceil((end - start) / most)).map((block) => {
      const first = start + block * most;
      const lower = blockOf(C, [first - start, rows - start], null);
      return reflectBlock([first, Math.min(end, first + most)], lower, adjoint);
    });
    return adjoint ? blocks : blocks.toReversed();
  };
}

/** C ← Q·C or Qᴴ·C. Neither QR nor tau overlaps C. */
export function applyQ(
  [QR, tau]: readonly [Tensor, Tensor],
  C: Tensor,
  how: { adjoint: boolean },
  workspace: Workspace,
): Operations {
  return reflectorsOf(QR, tau, C, workspace)([0, tau.shape.at(-1)!], C, how);
}
