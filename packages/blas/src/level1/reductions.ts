// The level 1 routines that give one number. It stays on the device, in `out`, until it is read.
import { math, type Operand, type Operation, type Tensor } from "@flow/gpu";
import { isComplex, reduction, warnOfExtras } from "@flow/gpu/internal";
import { FLOATS, requireAlike, requireSameType, requireOneElement } from "../checks.js";

/** BLAS's measure of size: |re| + |im|. */
function magnitude(caller: string, x: Tensor): Operand {
  requireSameType(caller, { x });
  return isComplex(x.dtype) ? math.add(math.abs(math.re(x)), math.abs(math.im(x))) : math.abs(x);
}

/** For comparing. The magnitude of −2³¹ wraps as an i32, but fits a u32. */
function comparableMagnitude(caller: string, x: Tensor): Operand {
  const size = magnitude(caller, x);
  return x.dtype === "i32" ? math.cast(size, "u32") : size;
}

/** out ← the i32 position of the largest magnitude: the first NaN, else the first of equals; -1 if empty. */
export function amax(x: Tensor, out: Tensor): Operation {
  warnOfExtras("amax", arguments, 2);
  requireOneElement("amax", "out", out);
  return reduction("amax", out, "argmax", comparableMagnitude("amax", x));
}

/** Like `amax`, for the smallest magnitude. */
export function amin(x: Tensor, out: Tensor): Operation {
  warnOfExtras("amin", arguments, 2);
  requireOneElement("amin", "out", out);
  return reduction("amin", out, "argmin", comparableMagnitude("amin", x));
}

/** out ← Σ |re| + |im|, which is real. */
export function asum(x: Tensor, out: Tensor): Operation {
  warnOfExtras("asum", arguments, 2);
  requireOneElement("asum", "out", out);
  return reduction("asum", out, "sum", magnitude("asum", x));
}

/** out ← the Euclidean norm, which is real, with no overflow or underflow on the way. */
export function nrm2(x: Tensor, out: Tensor): Operation {
  warnOfExtras("nrm2", arguments, 2);
  requireSameType("nrm2", { x }, FLOATS);
  requireOneElement("nrm2", "out", out);
  return reduction("nrm2", out, "norm", x);
}

/** out ← Σ x·y */
export function dot(x: Tensor, y: Tensor, out: Tensor): Operation {
  warnOfExtras("dot", arguments, 3);
  requireAlike("dot", x, y);
  requireOneElement("dot", "out", out);
  return reduction("dot", out, "sum", math.mul(x, y));
}

/** out ← Σ conj(x)·y */
export function dotc(x: Tensor, y: Tensor, out: Tensor): Operation {
  warnOfExtras("dotc", arguments, 3);
  requireAlike("dotc", x, y);
  requireOneElement("dotc", "out", out);
  return reduction("dotc", out, "sum", math.mul(math.conj(x), y));
}
