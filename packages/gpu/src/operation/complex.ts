// Arithmetic on real or complex elements, written in real operators, so that back ends need no more.
import { apply, constant, isZero, type Parts, type Value } from "../compiler/value.js";

const add = (a: Value, b: Value): Value => apply("add", a, b);
const sub = (a: Value, b: Value): Value => apply("sub", a, b);
const mul = (a: Value, b: Value): Value => apply("mul", a, b);
const div = (a: Value, b: Value): Value => apply("div", a, b);
const where = (condition: Value, a: Value, b: Value): Value => apply("where", condition, a, b);

export function asComplex([re, im = constant(re.type, 0)]: Parts): Parts {
  return [re, im];
}

/** Applies `combine` to the real parts, and to the imaginary ones if either operand has one. */
export function partwise(a: Parts, b: Parts, combine: (a: Value, b: Value) => Value): Parts {
  const [left, right] = a.length === b.length ? [a, b] : [asComplex(a), asComplex(b)];
  return left.map((part, index) => combine(part, right[index]));
}

export function product(x: Parts, y: Parts): Parts {
  if (x.length === 1) return y.map((part) => mul(x[0], part));
  if (y.length === 1) return x.map((part) => mul(part, y[0]));
  const [[a, b], [c, d]] = [x, y];
  return [sub(mul(a, c), mul(b, d)), add(mul(a, d), mul(b, c))];
}

/** Smith's method: dividing by the larger part first avoids overflow in c² + d². */
export function quotient(x: Parts, y: Parts): Parts {
  if (y.length === 1) return x.map((part) => div(part, y[0]));
  const [[a, b], [c, d]] = [asComplex(x), y];
  const realLeads = apply("le", apply("abs", d), apply("abs", c));
  const [large, small] = [where(realLeads, c, d), where(realLeads, d, c)];
  const [p, q] = [where(realLeads, a, b), where(realLeads, b, a)];
  const ratio = where(isZero(small), small, div(small, large));
  const scale = add(large, mul(small, ratio));
  const im = div(sub(q, mul(p, ratio)), scale);
  return [div(add(p, mul(q, ratio)), scale), where(realLeads, im, apply("neg", im))];
}

/** Scaling by a power of two keeps the squares in range and adds no rounding. */
export function magnitude([re, im]: Parts): Value {
  if (!im) return apply("abs", re);
  const number = (value: number): Value => constant(re.type, value);
  const [edge, shift] = re.type === "f64" ? [2 ** 400, 2 ** 600] : [2 ** 40, 2 ** 90];
  const [a, b] = [apply("abs", re), apply("abs", im)];
  const largest = apply("max", a, b);
  const whenNotHuge = where(apply("lt", largest, number(1 / edge)), number(shift), number(1));
  const scale = where(apply("lt", number(edge), largest), number(1 / shift), whenNotHuge);
  const [x, y] = [mul(a, scale), mul(b, scale)];
  const length = div(apply("sqrt", add(mul(x, x), mul(y, y))), scale);
  const infinity = number(Infinity);
  return where(apply("eq", a, infinity), a, where(apply("eq", b, infinity), b, length));
}

/** The principal root. Its larger part comes first, so nothing cancels. */
export function squareRoot([re, im]: Parts): Parts {
  if (!im) return [apply("sqrt", re)];
  const [zero, half] = [constant(re.type, 0), constant(re.type, 0.5)];
  const halves = [mul(re, half), mul(im, half)];
  const large = apply("sqrt", add(apply("abs", halves[0]), magnitude(halves)));
  const small = where(isZero(large), zero, div(apply("abs", halves[1]), large));
  const isLeft = apply("lt", re, zero);
  const height = where(isLeft, large, small);
  return [where(isLeft, small, large), where(apply("lt", im, zero), apply("neg", height), height)];
}
