// Modified Givens rotations, which take no square root. `param` is (flag, h11, h21, h12, h22), and the
// flag says which entries of H it holds:
//
//   −2: 1 0      −1: h11 h12      0:  1  h12      1: h11  1
//       0 1          h21 h22         h21  1           −1 h22
import { type DType, math, type Operand, type Operation, type Tensor } from "@flow/gpu";
import { assignTogether, range, warnOfExtras } from "@flow/gpu/internal";
import { requireSameType } from "../checks.js";
import { requireApart } from "../level1/rot.js";
import { rotated, scalarsOf } from "./rotations.js";
import { elements } from "./views.js";

const REALS: readonly DType[] = ["f32", "f64"];

function parametersOf(caller: string, param: Tensor): Tensor[] {
  const five = elements(caller, "param", param, 5, "the flag and the entries of H");
  return range(5).map((i) => five.at(i));
}

/** (x, y) ← H·(x, y), for the H in `param`, a tensor of five elements. */
export function rotm(
  n: number,
  x: Tensor,
  incx: number,
  y: Tensor,
  incy: number,
  param: Tensor,
): Operation {
  warnOfExtras("classic.rotm", arguments, 6);
  const [u, v] = rotated("rotm", n, x, incx, y, incy);
  const [flag, h11, h21, h12, h22] = parametersOf("rotm", param);
  requireSameType("rotm", { x, y, param }, REALS);
  requireApart("rotm", { x: u, y: v });
  const { add, eq, gt, mul, where } = math;
  const combined = (old: Tensor, ofU: Operand, ofV: Operand): Operand =>
    where(eq(flag, -2), old, add(mul(ofU, u), mul(ofV, v)));
  return assignTogether(
    "rotm",
    [u, combined(u, where(eq(flag, 0), 1, h11), where(gt(flag, 0), 1, h12))],
    [v, combined(v, where(gt(flag, 0), -1, h21), where(eq(flag, 0), 1, h22))],
  );
}

const GAMMA = 4096;
/** Reference BLAS's roundings of γ⁻² and γ², and enough doublings of γ's power to span each type. */
const RANGES = {
  f32: { least: 5.96046e-8, most: 1.67772e7, powers: [4, 2, 1] },
  f64: { least: 5.9604645e-8, most: 16777216, powers: [32, 16, 8, 4, 2, 1] },
};

/** The power of γ whose square, as a divisor, brings a weight into range: a loop, done in halving steps. */
function scaleFor(weight: Operand, dtype: "f32" | "f64"): Operand {
  const { least, most, powers } = RANGES[dtype];
  const { div, mul, where } = math;
  let size = where(math.eq(weight, 0), 1, math.abs(weight));
  let scale = math.cast(1, dtype);
  for (const power of powers) {
    const slack = GAMMA ** (2 * (power - 1));
    const larger = where(math.ge(size, most * slack), math.cast(GAMMA ** power, dtype), 1);
    const step = where(math.le(size, least / slack), GAMMA ** -power, larger);
    [size, scale] = [div(size, mul(step, step)), mul(scale, step)];
  }
  return scale;
}

/**
 * Sets `param` to the H that takes (x1, y1) to (x1′, 0) under the weights d1 and d2, and updates d1, d2
 * and x1. These are tensors of one element, and `param` has five.
 */
export function rotmg(d1: Tensor, d2: Tensor, x1: Tensor, y1: Tensor, param: Tensor): Operation {
  warnOfExtras("classic.rotmg", arguments, 5);
  const dtype = requireSameType("rotmg", { d1, d2, x1, y1, param }, REALS) as "f32" | "f64";
  const [first, second, x, y] = scalarsOf("rotmg", { d1, d2, x1, y1 });
  const [flag, h11, h21, h12, h22] = parametersOf("rotmg", param);
  requireApart("rotmg", { d1, d2, x1, param: param.slice([0, 5]) });
  const { abs, add, and, div, eq, lt, mul, ne, not, or, where } = math;

  const [p1, p2] = [mul(first, x), mul(second, y)];
  const xLeads = math.gt(abs(mul(p1, x)), abs(mul(p2, y)));
  const [along, across] = [
    where(xLeads, div(p2, p1), div(p1, p2)),
    where(xLeads, div(y, x), div(x, y)),
  ];
  const u = add(mul(along, across), 1);
  const weights = [where(xLeads, first, second), where(xLeads, second, first)].map((d) =>
    div(d, u),
  );
  const [top, bottom] = weights.map((weight) => scaleFor(weight, dtype));
  const isScaled = or(ne(top, 1), ne(bottom, 1));

  const isIdentity = and(not(lt(first, 0)), eq(p2, 0));
  const isImpossible = or(lt(first, 0), where(xLeads, not(math.gt(u, 0)), lt(mul(p2, y), 0)));
  const result = (out: Tensor, value: Operand): [Tensor, Operand] => [
    out,
    where(isIdentity, out, where(isImpossible, 0, value)),
  ];
  const entry = (out: Tensor, isHeld: Operand, value: Operand): [Tensor, Operand] =>
    result(out, where(or(isScaled, isHeld), value, out));
  const form = where(or(isImpossible, isScaled), -1, math.cast(not(xLeads), dtype));
  return assignTogether(
    "rotmg",
    [flag, where(isIdentity, -2, form)],
    result(first, div(div(weights[0], top), top)),
    result(second, div(div(weights[1], bottom), bottom)),
    result(x, mul(where(xLeads, x, y), u, top)),
    entry(h11, not(xLeads), mul(where(xLeads, 1, along), top)),
    entry(h12, xLeads, mul(where(xLeads, along, 1), top)),
    entry(h21, xLeads, math.neg(mul(where(xLeads, across, 1), bottom))),
    entry(h22, not(xLeads), mul(where(xLeads, 1, across), bottom)),
  );
}
