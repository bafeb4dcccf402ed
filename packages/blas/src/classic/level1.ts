import { assign, math, type Operation, type Scalar, type Tensor } from "@flow/gpu";
import { named, requireInteger } from "@flow/gpu/internal";
import { requireSizes } from "../checks.js";
import * as reductions from "../level1/reductions.js";
import * as updates from "../level1/updates.js";
import { inputVector, outputVector, type Size } from "./views.js";

/** amax, amin, asum and scal take a negative increment to mean no elements. */
function forwardLength(caller: string, n: number, incx: number): Size {
  requireSizes(caller, { n });
  requireInteger(caller, "incx", incx);
  return ["n", incx < 0 ? 0 : n];
}

/** Makes a search count from 1, which also turns its -1 for no elements into 0. */
function fromOne(search: Operation, out: Tensor): Operation {
  return named(search.name, search, assign(out, math.add(out, 1)));
}

/** out ← the i32 position of the largest magnitude, from 1; 0 if n is 0 or incx is negative. */
export function amax(n: number, x: Tensor, incx: number, out: Tensor): Operation {
  const view = inputVector("amax", "x", x, forwardLength("amax", n, incx), incx);
  return fromOne(reductions.amax(view, out), out);
}

/** Like `amax`, for the smallest magnitude. */
export function amin(n: number, x: Tensor, incx: number, out: Tensor): Operation {
  const view = inputVector("amin", "x", x, forwardLength("amin", n, incx), incx);
  return fromOne(reductions.amin(view, out), out);
}

/** out ← Σ |re| + |im|; 0 if incx is negative. */
export function asum(n: number, x: Tensor, incx: number, out: Tensor): Operation {
  return reductions.asum(inputVector("asum", "x", x, forwardLength("asum", n, incx), incx), out);
}

/** out ← the Euclidean norm */
export function nrm2(n: number, x: Tensor, incx: number, out: Tensor): Operation {
  return reductions.nrm2(inputVector("nrm2", "x", x, ["n", n], incx), out);
}

/** out ← Σ x·y */
export function dot(
  n: number,
  x: Tensor,
  incx: number,
  y: Tensor,
  incy: number,
  out: Tensor,
): Operation {
  return reductions.dot(
    inputVector("dot", "x", x, ["n", n], incx),
    inputVector("dot", "y", y, ["n", n], incy),
    out,
  );
}

/** out ← Σ conj(x)·y */
export function dotc(
  n: number,
  x: Tensor,
  incx: number,
  y: Tensor,
  incy: number,
  out: Tensor,
): Operation {
  return reductions.dotc(
    inputVector("dotc", "x", x, ["n", n], incx),
    inputVector("dotc", "y", y, ["n", n], incy),
    out,
  );
}

/** y ← alpha·x + y */
export function axpy(
  n: number,
  alpha: Scalar,
  x: Tensor,
  incx: number,
  y: Tensor,
  incy: number,
): Operation {
  return updates.axpy(
    alpha,
    inputVector("axpy", "x", x, ["n", n], incx),
    outputVector("axpy", "y", y, ["n", n], incy),
  );
}

/** x ← alpha·x; nothing if incx is negative. */
export function scal(n: number, alpha: Scalar, x: Tensor, incx: number): Operation {
  return updates.scal(alpha, outputVector("scal", "x", x, forwardLength("scal", n, incx), incx));
}

/** y ← x */
export function copy(n: number, x: Tensor, incx: number, y: Tensor, incy: number): Operation {
  return updates.copy(
    inputVector("copy", "x", x, ["n", n], incx),
    outputVector("copy", "y", y, ["n", n], incy),
  );
}

/** x ↔ y */
export function swap(n: number, x: Tensor, incx: number, y: Tensor, incy: number): Operation {
  return updates.swap(
    outputVector("swap", "x", x, ["n", n], incx),
    outputVector("swap", "y", y, ["n", n], incy),
  );
}
