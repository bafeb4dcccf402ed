import { assign, math, tensor, zeros } from "@flow/gpu";
import { expect } from "chai";
import { BOTH, describeOn } from "../../../../test/support/devices.js";
import { readElements, realTypeOf, roundTo } from "../../../../test/support/numbers.js";
import { seeded } from "./cases.js";
import { PRECISE, precise, ulpsBetween } from "./precise.js";

const EFFORT = Number(process.env.FLOW_EFFORT ?? 1);
const [INF, { PI }] = [Infinity, Math];

const { atan2, cos, exp, expm1, log, sin } = PRECISE;
const sinh = (x) => expm1(x).minus(expm1(x.neg())).div(2);
const cosh = (x) => exp(x).plus(exp(x.neg())).div(2);
const POWER = { re: 1.5, im: -0.25 };

/** From the textbook. */
const REFERENCES = {
  exp: (x, y) => [exp(x).times(cos(y)), exp(x).times(sin(y))],
  log: (x, y) => [log(x.times(x).plus(y.times(y))).div(2), atan2(y, x)],
  sin: (x, y) => [sin(x).times(cosh(y)), cos(x).times(sinh(y))],
  cos: (x, y) => [cos(x).times(cosh(y)), sin(x).times(sinh(y)).neg()],
  tanh(x, y) {
    const divisor = cosh(x.times(2)).plus(cos(y.times(2)));
    return [sinh(x.times(2)).div(divisor), sin(y.times(2)).div(divisor)];
  },
  pow(x, y) {
    const [[a, b], { re, im }] = [REFERENCES.log(x, y), POWER];
    return REFERENCES.exp(a.times(re).minus(b.times(im)), a.times(im).plus(b.times(re)));
  },
};

/** [re, im] of an operand, then of its result: from the C standard's Annex G, but for pow. */
const SPECIAL = {
  exp: [
    [-0, -0, 1, -0],
    [INF, 0, INF, 0],
    [-INF, 2, -0, 0],
    [INF, 2, -INF, INF],
    [1, INF, NaN, NaN],
    [NaN, -0, NaN, -0],
  ],
  log: [
    [-1, 0, 0, PI],
    [-1, -0, 0, -PI],
    [-0, 0, -INF, PI],
    [0, -0, -INF, -0],
    [-INF, INF, INF, (3 * PI) / 4],
    [NaN, INF, INF, NaN],
    [1, NaN, NaN, NaN],
  ],
  sin: [
    [-0, 0, -0, 0],
    [0, INF, 0, INF],
    [2, INF, INF, -INF],
    [INF, 1, NaN, NaN],
  ],
  cos: [
    [0, 0, 1, -0],
    [0, INF, INF, -0],
    [2, INF, -INF, -INF],
    [1, NaN, NaN, NaN],
  ],
  tanh: [
    [-0, 0, -0, 0],
    [INF, 2, 1, -0],
    [-5000, 1, -1, 0],
    [NaN, 0, NaN, 0],
    [1, INF, NaN, NaN],
  ],
  pow: [[1, 0, 1, 0]],
};

/** Results that fit the type, though a step of the textbook's formula would not. */
function extremesOf(name, dtype) {
  const [edge, huge] = dtype === "c64" ? [88.9, 3e38] : [709.9, 1.7e308];
  const sizes = [huge, 10 / huge].map((size) => [size, -size]);
  return { exp: [[edge, 0.8]], sin: [[0.8, edge]], cos: [[0.8, -edge]], log: sizes }[name] ?? [];
}

const casesByName = new Map();

function casesOf(name, dtype) {
  if (casesByName.has(name + dtype)) return casesByName.get(name + dtype);
  const random = seeded(4);
  const part = () => random.uniform(-1, 1) * random.pick([1e-6, 1, 1, 4, 20]);
  const points = Array.from({ length: 25 * EFFORT }, () => [part(), part()]);
  const cases = [...points, ...extremesOf(name, dtype)].map((point) => {
    const z = point.map((x) => roundTo(realTypeOf(dtype), x));
    return { z, exact: REFERENCES[name](...z.map(precise)) };
  });
  casesByName.set(name + dtype, cases);
  return cases;
}

describeOn(BOTH, "math's complex functions", (on) => {
  async function evaluate(dtype, points, formulaOf) {
    const out = zeros([points.length], { dtype });
    await on.device.run(assign(out, formulaOf(tensor(points.flat(), { dtype }))));
    return readElements(out);
  }

  for (const dtype of ["c64", "c128"]) {
    const type = realTypeOf(dtype);
    for (const [name, special] of Object.entries(SPECIAL)) {
      // In software f64, each takes seconds to compile.
      if (dtype === "c128" && on.kind === "webgpu" && EFFORT === 1 && name !== "exp") continue;

      it(`${dtype} ${name} is within a few ulp, with C's special cases`, async function () {
        this.timeout(120_000 * EFFORT);
        const cases = casesOf(name, dtype);
        const points = [...cases.map(({ z }) => z), ...special.map((row) => row.slice(0, 2))];
        const results = await evaluate(dtype, points, (z) =>
          name === "pow" ? math.pow(z, POWER) : math[name](z),
        );
        for (const [i, { z, exact }] of cases.entries()) {
          // These two are exact relative to the result's magnitude, the others in each part.
          const size = ["pow", "log"].includes(name) ? Math.hypot(...exact.map(Number)) : undefined;
          const limit = name === "pow" ? 8 + 4 * Math.abs(Math.log(size)) : 8;
          const errors = exact.map((part, k) => ulpsBetween(type, results[i][k], part, size));
          expect(Math.max(...errors), `${name}(${z}) = ${results[i]}`).to.be.at.most(limit);
        }
        expect(results.slice(cases.length)).to.deep.equal(
          special.map((row) => row.slice(2).map((x) => roundTo(type, x))),
        );
      });
    }
  }

  it("raises 0, takes the side of the cut from a zero's sign, and gives 1 for a power of 0", async () => {
    const bases = [0, 0, -4, 0, -4, -0, NaN, 1];
    const powers = tensor([2, 0.5, 0.5, 0]);
    const results = await evaluate(
      "c64",
      [0, 2, 4, 6].map((i) => bases.slice(i, i + 2)),
      (z) => math.pow(z, powers),
    );
    const wanted = [0, 0, 0, 2, 0, -2, 1, 0];
    for (const [i, part] of results.flat().entries()) expect(part).to.be.closeTo(wanted[i], 1e-6);
  });
});
