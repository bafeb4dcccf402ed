// Givens rotations. Making one is a formula of scalars, so it runs on the device like any other.
import { math, type Operand, type Operation, type Tensor } from "@flow/gpu";
import { assignTogether, isComplex, realTypeOf, warnOfExtras } from "@flow/gpu/internal";
import { requireOneElement, requireSameType, requireSizes } from "../checks.js";
import { requireApart, rot as rotOnViews } from "../level1/rot.js";
import { BLAS_TYPES } from "../triangular/checks.js";
import { outputVector, vector } from "./views.js";

/** Reference BLAS would rotate one element again and again where an increment is 0. */
export function rotated(
  caller: string,
  n: number,
  x: Tensor,
  incx: number,
  y: Tensor,
  incy: number,
): Tensor[] {
  requireSizes(caller, { n });
  const view = n > 1 ? outputVector : vector;
  return [view(caller, "x", x, ["n", n], incx), view(caller, "y", y, ["n", n], incy)];
}

/** Checks that each has one element, and gives them with no axes. */
export function scalarsOf(caller: string, tensors: Record<string, Tensor>): Tensor[] {
  return Object.entries(tensors).map(([name, tensor]) => {
    requireOneElement(caller, name, tensor);
    return tensor.reshape([]);
  });
}

/** x ← c·x + s·y and y ← c·y − conj(s)·x, both at once. c is real. */
export function rot(
  n: number,
  x: Tensor,
  incx: number,
  y: Tensor,
  incy: number,
  c: Operand,
  s: Operand,
): Operation {
  warnOfExtras("classic.rot", arguments, 7);
  const [first, second] = rotated("rot", n, x, incx, y, incy);
  return rotOnViews(first, second, c, s);
}

/** √(a² + b²) for a, b ≥ 0, with no overflow on the way. */
function hypotenuse(a: Operand, b: Operand): Operand {
  const ratio = math.div(math.min(a, b), math.max(a, b));
  return math.mul(math.max(a, b), math.sqrt(math.add(math.mul(ratio, ratio), 1)));
}

type Assignments = (readonly [Tensor, Operand])[];

function realRotation([a, b, c, s]: readonly Tensor[]): Assignments {
  const { abs, div, eq, where } = math;
  const aLeads = math.gt(abs(a), abs(b));
  const r = math.mul(math.sign(where(aLeads, a, b)), hypotenuse(abs(a), abs(b)));
  const [cosine, sine] = [div(a, r), div(b, r)];
  const z = where(aLeads, sine, where(eq(cosine, 0), 1, div(1, cosine)));
  const unlessDone = (done: Operand, value: Operand): Operand => where(eq(b, 0), done, value);
  return [
    [a, unlessDone(a, r)],
    [b, unlessDone(0, z)],
    [c, unlessDone(1, cosine)],
    [s, unlessDone(0, sine)],
  ];
}

function complexRotation([a, b, c, s]: readonly Tensor[]): Assignments {
  const { abs, div, eq, mul, where } = math;
  const length = hypotenuse(abs(a), abs(b));
  const phase = where(eq(a, 0), 1, div(a, abs(a)));
  const unlessDone = (done: Operand, value: Operand): Operand => where(eq(b, 0), done, value);
  return [
    [a, unlessDone(a, mul(phase, length))],
    [c, unlessDone(1, div(abs(a), length))],
    [s, unlessDone(0, mul(phase, div(math.conj(b), length)))],
  ];
}

/**
 * Sets c and s to the rotation that takes (a, b) to (r, 0), and a to r. A real b becomes the number
 * from which c and s can be rebuilt. All are tensors of one element, and c is real.
 */
export function rotg(a: Tensor, b: Tensor, c: Tensor, s: Tensor): Operation {
  warnOfExtras("classic.rotg", arguments, 4);
  const dtype = requireSameType("rotg", { a, b, s }, BLAS_TYPES);
  requireSameType("rotg", { c }, [realTypeOf(dtype)]);
  const scalars = scalarsOf("rotg", { a, b, c, s });
  requireApart("rotg", { a, b, c, s });
  return assignTogether("rotg", ...(isComplex(dtype) ? complexRotation : realRotation)(scalars));
}
