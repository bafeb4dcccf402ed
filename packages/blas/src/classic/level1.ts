import { assign, math, type Operand, type Operation, reduce, type Tensor } from "@flow/gpu";
import {
  checkedScalar,
  named,
  remember,
  requireInteger,
  warnOfExtras,
  withWorkspace,
} from "@flow/gpu/internal";
import { requireSameType, requireOneElement, requireSizes } from "../checks.js";
import * as reductions from "../level1/reductions.js";
import * as updates from "../level1/updates.js";
import { type Size, vector } from "./views.js";
import { axpyOntoOne, swapThroughOne } from "./zero-increments.js";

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
  warnOfExtras("classic.amax", arguments, 4);
  const view = vector("amax", "x", x, forwardLength("amax", n, incx), incx);
  return fromOne(reductions.amax(view, out), out);
}

/** Like `amax`, for the smallest magnitude. */
export function amin(n: number, x: Tensor, incx: number, out: Tensor): Operation {
  warnOfExtras("classic.amin", arguments, 4);
  const view = vector("amin", "x", x, forwardLength("amin", n, incx), incx);
  return fromOne(reductions.amin(view, out), out);
}

/** out ← Σ |re| + |im|; 0 if incx is negative. */
export function asum(n: number, x: Tensor, incx: number, out: Tensor): Operation {
  warnOfExtras("classic.asum", arguments, 4);
  return reductions.asum(vector("asum", "x", x, forwardLength("asum", n, incx), incx), out);
}

/** out ← the Euclidean norm */
export function nrm2(n: number, x: Tensor, incx: number, out: Tensor): Operation {
  warnOfExtras("classic.nrm2", arguments, 4);
  return reductions.nrm2(vector("nrm2", "x", x, ["n", n], incx), out);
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
  warnOfExtras("classic.dot", arguments, 6);
  return reductions.dot(
    vector("dot", "x", x, ["n", n], incx),
    vector("dot", "y", y, ["n", n], incy),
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
  warnOfExtras("classic.dotc", arguments, 6);
  return reductions.dotc(
    vector("dotc", "x", x, ["n", n], incx),
    vector("dotc", "y", y, ["n", n], incy),
    out,
  );
}

/** The products of two f32 vectors in f64, where they are exact. */
function wideProducts(
  caller: string,
  n: number,
  x: Tensor,
  incx: number,
  y: Tensor,
  incy: number,
): Operand {
  const [left, right] = [
    vector(caller, "x", x, ["n", n], incx),
    vector(caller, "y", y, ["n", n], incy),
  ];
  requireSameType(caller, { x, y }, ["f32"]);
  return math.mul(math.cast(left, "f64"), math.cast(right, "f64"));
}

/** out ← Σ x·y, for f32 vectors and an f64 out, summed in f64. */
export function dsdot(
  n: number,
  x: Tensor,
  incx: number,
  y: Tensor,
  incy: number,
  out: Tensor,
): Operation {
  warnOfExtras("classic.dsdot", arguments, 6);
  const products = wideProducts("dsdot", n, x, incx, y, incy);
  requireOneElement("dsdot", "out", out);
  requireSameType("dsdot", { out }, ["f64"]);
  return named("dsdot", reduce(out.reshape([]), "sum", products));
}

/** out ← sb + Σ x·y, all in f32, but summed in f64. */
export function sdsdot(
  n: number,
  sb: Operand,
  x: Tensor,
  incx: number,
  y: Tensor,
  incy: number,
  out: Tensor,
): Operation {
  warnOfExtras("classic.sdsdot", arguments, 7);
  const products = wideProducts("sdsdot", n, x, incx, y, incy);
  requireOneElement("sdsdot", "out", out);
  requireSameType("sdsdot", { out }, ["f32"]);
  const first = math.cast(math.cast(checkedScalar("sdsdot", "sb", sb, "f32"), "f32"), "f64");
  const made = withWorkspace("sdsdot", (workspace) => {
    const sum = workspace("f64", []);
    return [reduce(sum, "sum", products), assign(out, math.cast(math.add(first, sum), "f32"))];
  });
  return remember(made, sdsdot, arguments);
}

/** y ← alpha·x + y. With incy 0, every term is added to the first element. */
export function axpy(
  n: number,
  alpha: Operand,
  x: Tensor,
  incx: number,
  y: Tensor,
  incy: number,
): Operation {
  warnOfExtras("classic.axpy", arguments, 6);
  const from = vector("axpy", "x", x, ["n", n], incx);
  const to = vector("axpy", "y", y, ["n", n], incy);
  return incy === 0 && n > 1 ? axpyOntoOne(alpha, from, to) : updates.axpy(alpha, from, to);
}

/** x ← alpha·x; nothing if incx is 0 or negative. */
export function scal(n: number, alpha: Operand, x: Tensor, incx: number): Operation {
  warnOfExtras("classic.scal", arguments, 4);
  const length = forwardLength("scal", n, incx);
  return updates.scal(alpha, vector("scal", "x", x, incx === 0 ? ["n", 0] : length, incx));
}

/** y ← x. With incy 0, the last element wins. */
export function copy(n: number, x: Tensor, incx: number, y: Tensor, incy: number): Operation {
  warnOfExtras("classic.copy", arguments, 5);
  const from = vector("copy", "x", x, ["n", n], incx);
  const to = vector("copy", "y", y, ["n", n], incy);
  return incy === 0 && n > 1 ? updates.copy(from.at(-1), to.at(-1)) : updates.copy(from, to);
}

/** x ↔ y */
export function swap(n: number, x: Tensor, incx: number, y: Tensor, incy: number): Operation {
  warnOfExtras("classic.swap", arguments, 5);
  const left = vector("swap", "x", x, ["n", n], incx);
  const right = vector("swap", "y", y, ["n", n], incy);
  return n > 1 && (incx === 0 || incy === 0)
    ? swapThroughOne(left, right)
    : updates.swap(left, right);
}
