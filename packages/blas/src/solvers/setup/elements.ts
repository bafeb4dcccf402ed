// Arithmetic on elements that lie in arrays: one number each, or a real and an imaginary part. Indices
// count elements. Engines inline these, so one algorithm serves both kinds at nearly full speed.

export type Parts = 1 | 2;

type Values = Float64Array;

export function magnitude(parts: Parts, a: Values, i: number): number {
  if (parts === 1) return Math.abs(a[i]);
  const re = a[2 * i];
  const im = a[2 * i + 1];
  const square = re * re + im * im;
  return square > 1e-290 && square < 1e290 ? Math.sqrt(square) : Math.hypot(re, im);
}

export function isZero(parts: Parts, a: Values, i: number): boolean {
  return parts === 1 ? a[i] === 0 : a[2 * i] === 0 && a[2 * i + 1] === 0;
}

/** to[k] ← a real number */
export function setReal(parts: Parts, to: Values, k: number, value: number): void {
  if (parts === 1) {
    to[k] = value;
  } else {
    to[2 * k] = value;
    to[2 * k + 1] = 0;
  }
}

/** to[k] ← factor·a[i] */
export function setScaled(
  parts: Parts,
  to: Values,
  k: number,
  a: Values,
  i: number,
  factor = 1,
): void {
  if (parts === 1) {
    to[k] = factor * a[i];
  } else {
    to[2 * k] = factor * a[2 * i];
    to[2 * k + 1] = factor * a[2 * i + 1];
  }
}

/** to[k] += factor·a[i] */
export function addScaled(
  parts: Parts,
  to: Values,
  k: number,
  a: Values,
  i: number,
  factor = 1,
): void {
  if (parts === 1) {
    to[k] += factor * a[i];
  } else {
    to[2 * k] += factor * a[2 * i];
    to[2 * k + 1] += factor * a[2 * i + 1];
  }
}

/** to[k] ← a[i]·b[j] */
export function setProduct(
  parts: Parts,
  to: Values,
  k: number,
  a: Values,
  i: number,
  b: Values,
  j: number,
): void {
  if (parts === 1) {
    to[k] = a[i] * b[j];
  } else {
    const re = a[2 * i] * b[2 * j] - a[2 * i + 1] * b[2 * j + 1];
    to[2 * k + 1] = a[2 * i] * b[2 * j + 1] + a[2 * i + 1] * b[2 * j];
    to[2 * k] = re;
  }
}

/** to[k] += (re + im·i)·a[i]. With real elements `im` is not used. */
export function addMultiple(
  parts: Parts,
  to: Values,
  k: number,
  a: Values,
  i: number,
  re: number,
  im: number,
): void {
  if (parts === 1) {
    to[k] += re * a[i];
  } else {
    to[2 * k] += re * a[2 * i] - im * a[2 * i + 1];
    to[2 * k + 1] += re * a[2 * i + 1] + im * a[2 * i];
  }
}

/** to[k] *= re + im·i, likewise. */
export function multiplyBy(parts: Parts, to: Values, k: number, re: number, im: number): void {
  if (parts === 1) {
    to[k] *= re;
  } else {
    const real = re * to[2 * k] - im * to[2 * k + 1];
    to[2 * k + 1] = re * to[2 * k + 1] + im * to[2 * k];
    to[2 * k] = real;
  }
}

export function imaginary(parts: Parts, a: Values, i: number): number {
  return parts === 1 ? 0 : a[2 * i + 1];
}

/** to[k] ← 1 / a[i] */
export function setInverse(parts: Parts, to: Values, k: number, a: Values, i: number): void {
  if (parts === 1) {
    to[k] = 1 / a[i];
  } else {
    const size = magnitude(parts, a, i);
    to[2 * k] = a[2 * i] / size / size;
    to[2 * k + 1] = -a[2 * i + 1] / size / size;
  }
}

/** Exchanges `count` elements from `i` on with those from `j` on, each `step` after the last. */
export function exchange(
  parts: Parts,
  a: Values,
  i: number,
  j: number,
  count: number,
  step: number,
): void {
  for (let part = 0; part < parts; part++) {
    for (let k = 0, at = part; k < count; k++, at += step * parts) {
      const kept = a[parts * i + at];
      a[parts * i + at] = a[parts * j + at];
      a[parts * j + at] = kept;
    }
  }
}
