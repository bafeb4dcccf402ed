// The real functions over their whole range, through `math`, on every back end.
import { assign, math, tensor, zeros } from "@flow/gpu";
import { expect } from "chai";
import { BOTH, describeOn } from "../../../../test/support/devices.js";
import { assertEach, flush, formats, operandPairs, seeded } from "./cases.js";
import { PRECISE, precise, ulpsBetween } from "./precise.js";

const EFFORT = Number(process.env.FLOW_EFFORT ?? 1);

const nearOne = (random) => 1 + random.uniform(-1, 1) * 2 ** -random.between(1, 52);
const exponent = (random) => random.uniform(-745, 710) * random.pick([1, 0.1, 0.002]);
const angle = (random) =>
  random.pick([random.uniform(-7, 7), (random.between(1, 1e6) * Math.PI) / 2]);

/** Operands where each function is hardest. */
const HARD = {
  exp: (random) => [exponent(random)],
  expm1: (random) => [exponent(random)],
  log: (random) => [nearOne(random)],
  log1p: (random) => [random.pick([random.uniform(-1, 2), -nearOne(random)])],
  tanh: (random) => [random.uniform(-3, 3) ** 3],
  sin: (random) => [angle(random)],
  cos: (random) => [angle(random)],
  atan2: (random) => [random.uniform(-1, 1), random.uniform(-1, 1)],
  pow(random) {
    const base = random.pick([nearOne(random), random.uniform(0, 30)]);
    const power = exponent(random) / Math.log(base);
    return random.sign() > 0 ? [base, power] : [-base, Math.round(power)];
  },
};

/** No f64 lies closer to a multiple of pi / 2. */
const CLOSEST_ANGLE = 6381956970095103 * 2 ** 797;

/** The most ulp. The other f32 functions have tests of their own. */
const BOUNDS = {
  f64: Object.fromEntries(Object.keys(HARD).map((name) => [name, 2])),
  f32: { expm1: 1.5, log1p: 1.5, atan2: 3.5 },
};

const ROUNDINGS = { f64: (x) => x, f32: (x) => flush(Math.fround(x)) };

/** Lists of operands: every landmark, numbers from the whole range, and hard ones. */
function operandsOf(name, type) {
  const [random, count] = [seeded(1), 60 * EFFORT];
  const hard = Array.from({ length: count }, () => HARD[name](random));
  const [a, b] = operandPairs(type, count, 2);
  const wide = [...a].map((x, i) => [x, b[i]].slice(0, hard[0].length));
  const all = [...wide, ...hard, hard[0].map(() => CLOSEST_ANGLE)];
  const texts = all.map((list) => list.map((x) => (Object.is(x, -0) ? "-0" : x)).join());
  return [...new Set(texts)].map((text) => text.split(",").map(Number).map(ROUNDINGS[type]));
}

async function evaluate(device, name, dtype, columns) {
  const out = zeros([columns[0].length], { dtype });
  await device.run(assign(out, math[name](...columns.map((values) => tensor(values, { dtype })))));
  return out.read();
}

/** Not every engine keeps the sign of an angle that underflows. */
const ROUGH = { atan2: (y, x) => (y < 0 ? -Math.atan2(-y, x) : Math.atan2(y, x)) };

const casesByName = new Map();

/** The back ends share these. Special cases are JavaScript's, and have no `exact`. */
function casesOf(name, type) {
  if (casesByName.has(name + type)) return casesByName.get(name + type);
  const isOrdinary = (x) => Number.isFinite(x) && x !== 0;
  const cases = operandsOf(name, type).map((operands) => {
    const rough = ROUNDINGS[type]((ROUGH[name] ?? Math[name])(...operands));
    const exact = [rough, ...operands].every(isOrdinary) && PRECISE[name](...operands.map(precise));
    return { operands, rough, exact };
  });
  casesByName.set(name + type, cases);
  return cases;
}

function nearestEven(x) {
  return Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x);
}

function modulo(a, b) {
  const left = a % b;
  if (left === 0) return b < 0 ? -0 : 0;
  return left < 0 === b < 0 ? left : left + b;
}

const EXACT = { sign: Math.sign, ceil: Math.ceil, round: nearestEven, mod: modulo };

describeOn(BOTH, "math's real functions", (on) => {
  for (const [type, bounds] of Object.entries(BOUNDS)) {
    for (const [name, bound] of Object.entries(bounds)) {
      it(`${type} ${name} is within ${bound} ulp, with JavaScript's special cases`, async function () {
        this.timeout(60_000 * EFFORT);
        const cases = casesOf(name, type);
        const columns = cases[0].operands.map((_, i) => cases.map(({ operands }) => operands[i]));
        const results = await evaluate(on.device, name, type, columns);
        // Flow's own f64 functions are all but correctly rounded, and should stay so.
        const limit = type === "f64" && on.kind === "webgpu" ? 0.55 : bound;
        for (const [i, { operands, rough, exact }] of cases.entries()) {
          const [actual, call] = [results[i], `${name}(${operands.join(", ")}) = ${results[i]}`];
          if (exact) expect(ulpsBetween(type, actual, exact), call).to.be.at.most(limit);
          else expect(ROUNDINGS[type](actual), call).to.deep.equal(rough);
        }
      });
    }

    it(`${type} sign, ceil, round and mod are exact`, async () => {
      // A GPU flushes an f32 remainder that is subnormal.
      const least = type === "f32" ? 2 ** (formats.f32.lowest + 24) : 0;
      const columns = operandPairs(type, 5000 * EFFORT, 3).map((column) =>
        column.map((x) => (Math.abs(x) < least ? Math.trunc(x) : x)),
      );
      for (const [name, reference] of Object.entries(EXACT)) {
        const operands = columns.slice(0, reference.length);
        const results = await evaluate(on.device, name, type, operands);
        assertEach(name, operands, results, (...values) => ROUNDINGS[type](reference(...values)));
      }
    });
  }
});
