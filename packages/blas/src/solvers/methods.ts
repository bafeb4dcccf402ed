// The Krylov methods as operations: their arguments. The algorithms are in krylov/.
import { assign, type Operation, type Tensor } from "@flow/gpu";
import {
  describe,
  formatShape,
  invalid,
  isComplex,
  overlapOf,
  requireInteger,
  requireOptions,
  requireOutput,
  sameShape,
  viewOf,
  warnOfExtras,
  withWorkspace,
} from "@flow/gpu/internal";
import { shapeMismatch } from "../checks.js";
import { checkedMaxIterations, checkedTolerance, requireTypeOfA } from "./checks.js";
import { stabilisedBiconjugateGradients } from "./krylov/bicgstab.js";
import { conjugateGradients } from "./krylov/cg.js";
import type { KrylovMethod } from "./krylov/faults.js";
import { generalisedMinimalResiduals, USUAL_RESTART } from "./krylov/gmres.js";
import { iterate } from "./krylov/iterate.js";
import { minimalResiduals } from "./krylov/minres.js";
import { type Recurrence, Round } from "./krylov/round.js";
import { canApply, isMatrix, type Operator, requireOperator } from "./operator.js";
import type { Preconditioner } from "./preconditioner.js";

export interface MethodOptions {
  preconditioner?: Preconditioner;
  /** For the true ‖b − A·x‖ / ‖b‖. By default 1e-8, or 1e-5 in single precision. */
  tolerance?: number;
  /** By default ten times A's rows. */
  maxIterations?: number;
  /** A real scalar that gets the number of iterations made. */
  iterations?: Tensor;
  /** A scalar of floats that gets the true ‖b − A·x‖ / ‖b‖. */
  residual?: Tensor;
  /** Gets 0 if it converged, 1 at `maxIterations`, and less than 0 on a breakdown. The run then goes on. */
  info?: Tensor;
}

const OPTIONS = ["preconditioner", "tolerance", "maxIterations", "iterations", "residual", "info"];

/** A cycle is written out step by step, so this bounds the time that it takes to capture. */
const MOST_RESTART = 1000;

function requireVector(caller: string, name: string, v: Tensor, size: number): void {
  if (sameShape(v.shape, [size])) return;
  const fix = v.shape.length === 2 ? ` Give one column, as ${name}.at(null, 0), or use solve.` : "";
  const problem = `A has ${size} rows, so ${name} must be [${size}], but it is ${formatShape(v.shape)}.`;
  throw shapeMismatch(caller, problem + fix);
}

function requireResult(
  caller: string,
  name: string,
  out: Tensor | undefined,
  types: string[],
): void {
  if (out === undefined) return;
  requireOutput(caller, name, out);
  if (out.size === 1 && !isComplex(out.dtype) && types.includes(out.dtype)) return;
  throw invalid(caller, name, `a scalar, such as scalar(0, { dtype: "${types[0]}" })`, out);
}

function requirePreconditioner(caller: string, M: unknown, b: Tensor, x: Tensor): void {
  if (M !== undefined && !canApply(M)) {
    throw invalid(
      caller,
      "preconditioner",
      "an object with apply(r, z), such as await jacobi(A)",
      M,
    );
  }
  // Flow's own check their size and type, which is better done now than at the capture.
  if (describe(M) === "a Preconditioner") (M as Preconditioner).apply(b, x);
}

function krylovOperation(
  method: KrylovMethod,
  recurrenceOf: (round: Round) => Recurrence,
  [A, b, x]: readonly [Operator, Tensor, Tensor],
  options: MethodOptions,
): Operation {
  const dtype = requireOperator(method, A);
  const [size] = A.shape;
  for (const [name, v] of Object.entries({ b, x })) {
    requireTypeOfA(method, dtype, name, v);
    requireVector(method, name, v, size);
  }
  requireOutput(method, "x", x);
  const { preconditioner, iterations, residual, info } = options;
  requirePreconditioner(method, preconditioner, b, x);
  requireResult(method, "iterations", iterations, ["i32", "u32", "f32", "f64"]);
  requireResult(method, "residual", residual, ["f64", "f32"]);
  requireResult(method, "info", info, ["i32", "f32", "f64"]);
  const tolerance = checkedTolerance(method, dtype, options.tolerance);
  const maxIterations = checkedMaxIterations(method, size, options.maxIterations);
  const overlaps = viewOf(b).storage === viewOf(x).storage && overlapOf(b, x) !== "no";

  return withWorkspace(method, (workspace) => {
    if (size === 0)
      return [iterations, residual, info].flatMap((out) => (out ? assign(out, 0) : []));
    const round = new Round({ A, dtype, preconditioner, weighsRows: isMatrix(A) }, workspace);
    const kept = overlaps ? workspace(dtype, b.shape) : b;
    const aim = { method, b: kept, x, tolerance, maxIterations, iterations, residual, info };
    return [overlaps ? assign(kept, b) : [], iterate(round, recurrenceOf(round), aim)];
  });
}

/** Solves A·x = b from the present x, by conjugate gradients. A and the preconditioner must be positive definite. */
export function cg(A: Operator, b: Tensor, x: Tensor, options: MethodOptions = {}): Operation {
  warnOfExtras("cg", arguments, 4);
  requireOptions("cg", options, OPTIONS);
  return krylovOperation("cg", conjugateGradients, [A, b, x], options);
}

/** Like `cg`, for any symmetric or Hermitian A. The preconditioner must still be positive definite. */
export function minres(A: Operator, b: Tensor, x: Tensor, options: MethodOptions = {}): Operation {
  warnOfExtras("minres", arguments, 4);
  requireOptions("minres", options, OPTIONS);
  return krylovOperation("minres", minimalResiduals, [A, b, x], options);
}

/** Like `cg`, for any A. An iteration takes two products with A. */
export function bicgstab(
  A: Operator,
  b: Tensor,
  x: Tensor,
  options: MethodOptions = {},
): Operation {
  warnOfExtras("bicgstab", arguments, 4);
  requireOptions("bicgstab", options, OPTIONS);
  return krylovOperation("bicgstab", stabilisedBiconjugateGradients, [A, b, x], options);
}

/** Like `cg`, for any A. It keeps `restart` vectors, 30 by default, and then starts afresh. */
export function gmres(
  A: Operator,
  b: Tensor,
  x: Tensor,
  options: MethodOptions & { restart?: number } = {},
): Operation {
  warnOfExtras("gmres", arguments, 4);
  requireOptions("gmres", options, [...OPTIONS, "restart"]);
  const { restart = USUAL_RESTART } = options;
  requireInteger("gmres", "restart", restart, 1);
  requireOperator("gmres", A);
  if (Math.min(restart, A.shape[0]) > MOST_RESTART) {
    throw invalid("gmres", "restart", `${MOST_RESTART} at most`, restart);
  }
  const recurrenceOf = (round: Round) => generalisedMinimalResiduals(round, { restart });
  return krylovOperation("gmres", recurrenceOf, [A, b, x], options);
}
