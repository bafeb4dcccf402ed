// Reduces Hermitian matrices to real tridiagonal ones, by a reflector for each row. It is one loop of
// formulas over whole rows, in which masks pick what is still to do, so it is the same for every n.
import { assign, math, type Operations, reduce, repeat, type Tensor } from "@flow/gpu";
import { realTypeOf, type Workspace } from "@flow/gpu/internal";
import { asColumn } from "../level2/vectors.js";
import { gemm } from "../level3/gemm.js";
import { blockOf, transposeOf } from "../triangular/blocks.js";
import { partOf } from "./blocking.js";
import { batchOf } from "./checks.js";
import { diagonalOf } from "./status.js";

/** A shorter row is near underflow, where no accurate reflector exists. It counts as zeros. */
const SHORTEST = { f32: 2 ** -100, f64: 2 ** -960 };

export interface Tridiagonal {
  readonly reducing: Operations;
  readonly diagonal: Tensor;
  /** As long as the diagonal. Its last element means nothing. */
  readonly beside: Tensor;
  /** As `geqrf` leaves them. They act on all rows but the first. */
  readonly reflectors: readonly [QR: Tensor, tau: Tensor];
}

/** T has both triangles, of moderate size. Each finished row gives way to its reflector. */
export function tridiagonalOf(T: Tensor, workspace: Workspace): Tridiagonal {
  const { add, sub, mul, div, conj, where, eq, gt, lt } = math;
  const [{ dtype }, batch, n] = [T, batchOf(T), T.shape.at(-1)!];
  const real = realTypeOf(dtype) as "f32" | "f64";
  const [x, v, y, w, taus] = Array.from({ length: 5 }, () => workspace(dtype, [...batch, n]));
  const [beside, diagonal] = [real, real].map((type) => workspace(type, [...batch, n]));
  const [length, alpha, energy] = [real, dtype, real].map((type) => workspace(type, [...batch, 1]));
  const j = workspace("i32", []);
  const after = sub(math.iota([n]), j);

  const isZero = lt(length, SHORTEST[real]);
  const beta = where(isZero, 0, where(lt(math.re(alpha), 0), length, math.neg(length)));
  const gap = sub(alpha, math.cast(beta, dtype));
  const tau = where(isZero, 0, math.neg(div(gap, beta)));
  const reflector = [
    assign(x, where(gt(after, 0), conj(math.take(T, j, { axis: -2 })), 0)),
    reduce(length, "norm", x),
    reduce(alpha, "sum", where(eq(after, 1), x, 0)),
    assign(v, where(eq(after, 1), 1, where(isZero, 0, div(x, gap)))),
    assign(beside, where(eq(after, 0), beta, beside)),
    assign(taus, where(eq(after, 0), tau, taus)),
  ];

  // Hᴴ·T·H = T − v·wᴴ − w·vᴴ, where w = τ·T·v − ½·|τ|²·(vᴴ·T·v)·v.
  const [vDown, wDown] = [v, w].map(asColumn);
  const [vAcross, wAcross] = [vDown, wDown].map(transposeOf);
  const correction = mul(0.5, math.re(mul(tau, conj(tau))), energy);
  const reflected = sub(T, add(mul(vDown, conj(wAcross)), mul(wDown, conj(vAcross))));
  const holdsReflector = math.and(eq(math.iota([n, 1], 0), j), gt(after, 1));
  const update = [
    gemm(1, T, vDown, 0, asColumn(y)),
    reduce(energy, "sum", math.re(mul(conj(v), y))),
    assign(w, where(gt(after, 0), sub(mul(tau, y), mul(correction, v)), 0)),
    assign(T, where(holdsReflector, vAcross, reflected)),
  ];

  return {
    reducing: [
      assign(j, 0),
      repeat([reflector, update, assign(j, add(j, 1))], { times: n - 1 }),
      assign(diagonal, math.re(diagonalOf(T))),
    ],
    diagonal,
    beside,
    reflectors: [blockOf(transposeOf(T), [1, n], [0, n - 1]), partOf(taus, [0, n - 1])],
  };
}
