// A first try that never leaves the GPU: `cg` with Jacobi, as one capture. For a large matrix the host's
// look at the entries would take longer than all of that. The answer passes the same test.
import { assign, math, reduce, type Tensor, zeros } from "@flow/gpu";
import type { Workspace } from "@flow/gpu/internal";
import { diagonal } from "../../sparse/diagonal.js";
import type { SparseMatrix } from "../../sparse/matrix.js";
import { realDot } from "../krylov/round.js";
import { cg } from "../methods.js";
import { multiply } from "../operator.js";
import type { Request, Solution } from "./options.js";
import { FIRST_TRY_ITERATIONS } from "./strategy.js";

/** For a Hermitian A, bᴴ·A·A·b and ‖A·b‖² differ by less than this share of ‖b‖·‖A·A·b‖. */
const ASYMMETRY = 1e-9;

/** Sets `d` to the diagonal's real parts. A number that is not finite makes A seem not definite. */
async function glance(
  { device, A, dtype, signal }: Request,
  b: Tensor,
  d: Tensor,
  make: Workspace,
) {
  const [Ab, AAb] = [make(dtype, b.shape), make(dtype, b.shape)];
  const facts = Array.from({ length: 6 }, () => make(d.dtype, []));
  const products = [
    [b, b],
    [Ab, Ab],
    [AAb, AAb],
    [b, AAb],
  ];
  const work = [
    [diagonal(A as SparseMatrix, Ab), assign(d, math.re(Ab))],
    [reduce(facts[0], "min", d), reduce(facts[1], "max", d)],
    [multiply(A, b, Ab), multiply(A, Ab, AAb)],
    products.map(([u, v], i) => realDot(u, v, facts[2 + i])),
  ];
  await device.run(work, { signal });
  const [least, greatest, bb, once, twice, mixed] = (await Promise.all(
    facts.map((each) => each.item()),
  )) as number[];
  const isHermitian = Math.abs(mixed - once) / Math.sqrt(bb) / Math.sqrt(twice) < ASYMMETRY;
  return { mayBeDefinite: isHermitian && least > 0, isConstant: least === greatest };
}

export interface FirstTry {
  readonly solution: Solution;
  readonly isSolved: boolean;
}

/** Undefined if A does not look positive definite. If it falls short, it gives how far it got. */
export async function firstTry(request: Request, b: Tensor): Promise<FirstTry | undefined> {
  const { device, A, dtype, tolerance, x0, signal } = request;
  const owned = new Set<Tensor>();
  const make: Workspace = (type, shape) => {
    const made = zeros(shape, { dtype: type });
    owned.add(made);
    return made;
  };
  try {
    const d = make("f64", b.shape);
    const { mayBeDefinite, isConstant } = await glance(request, b, d, make);
    if (!mayBeDefinite) return undefined;
    // A constant changes none of the iterates, and is better not read from memory.
    const preconditioner = isConstant
      ? undefined
      : { apply: (r: Tensor, z: Tensor) => assign(z, math.mul(d, r)) };
    const x = make(dtype, b.shape);
    const [iterations, residual, info] = [make("i32", []), make(d.dtype, []), make("i32", [])];
    const limits = { tolerance, maxIterations: FIRST_TRY_ITERATIONS };
    const solving = cg(A, b, x, { preconditioner, ...limits, iterations, residual, info });
    await device.run([assign(d, math.div(1, d)), assign(x, x0 ?? 0), solving], { signal });
    const [count, left, status] = (await Promise.all(
      [iterations, residual, info].map((each) => each.item()),
    )) as number[];
    owned.delete(x);
    const solution = {
      x,
      method: "cg",
      preconditioner: "jacobi",
      iterations: count,
      residual: left,
    };
    return { solution: solution as Solution, isSolved: status === 0 };
  } finally {
    for (const each of owned) each.dispose();
  }
}
