// Steps of @flow/gpu. A step has an `operation`, the places that it `writes`, and a `model`. That is
// given what the device wrote there, and gives what it should have, each as a function of (b, i, j).
import { assign, check, math, random, reduce, scan, scatter, sort, topk } from "@flow/gpu";
import { isComplex } from "../../support/numbers.js";
import { uniformNumbers } from "../../support/philox.js";
import { ANYTHING, isFinite, range, ZERO } from "./balls.js";

const { atan2, cos, cosh, exp, hypot, log, sin, sinh, sqrt } = Math;
const polar = (size, angle) => [size * cos(angle), size * sin(angle)];

const REAL_FUNCTIONS = [
  "exp",
  "expm1",
  "log",
  "log1p",
  "sin",
  "cos",
  "tanh",
  "sqrt",
  "ceil",
  "sign",
];
const COMPLEX_FUNCTIONS = {
  exp: (x, y) => polar(exp(x), y),
  sqrt: (x, y) => polar(sqrt(hypot(x, y)), atan2(y, x) / 2),
  log: (x, y) => [log(hypot(x, y)), atan2(y, x)],
  sin: (x, y) => [sin(x) * cosh(y), cos(x) * sinh(y)],
  cos: (x, y) => [cos(x) * cosh(y), -sin(x) * sinh(y)],
  tanh: (x, y) => [sinh(x) * cosh(x), sin(y) * cos(y)].map((p) => p / (sinh(x) ** 2 + cos(y) ** 2)),
};

/** A formula of one function, and its model. */
function functionOf(pool, x) {
  const { near, sum } = pool.balls;
  if (!isComplex(pool.dtype)) {
    const name = pool.random.pick(REAL_FUNCTIONS);
    return [math[name](x.view), (z) => near([Math[name](z[0]), 0], z, 4)];
  }
  const name = pool.random.pick(Object.keys(COMPLEX_FUNCTIONS));
  // The model's own logarithm is only so good near the unit circle.
  const slack = [0, 0, name === "log" ? 2 ** -50 : 0];
  const model = (z) =>
    isFinite(z) && Math.abs(z[0]) < 300
      ? sum([near(COMPLEX_FUNCTIONS[name](z[0], z[1]), z, 8), slack])
      : ANYTHING;
  return [math[name](x.view), model];
}

/** One of the last two axes, and how to go along it from (b, i, j). */
function axisOf(pool) {
  const axis = pool.random.pick([-1, -2]);
  return {
    axis,
    shaped: (along, across) => (axis === -1 ? [across, along] : [along, across]),
    own: (i, j) => (axis === -1 ? j : i),
    moved: (b, i, j, k) => (axis === -1 ? [b, i, k] : [b, k, j]),
  };
}

function reducersOf({ dtype, balls }) {
  const extreme = (name) => (terms) => [Math[name](...terms.map(([re]) => re)), 0, 0];
  return { sum: balls.sum, ...(!isComplex(dtype) && { min: extreme("min"), max: extreme("max") }) };
}

/** `count` indices into `length` elements, from the end too, made of what earlier steps left. */
function indicesOf(pool, count, length) {
  const strides = [0, pool.random.integer(1, 2), 0];
  const given = pool.place("indices", { shape: [1, count, 1], strides, offset: 0 });
  return {
    formula: math.sub(math.mod(given.column, 2 * length), length),
    at: (k) => given.at(0, k)[0] % length,
  };
}

function ordering(source, { axis, moved, own }, descending) {
  const rank = (x, y) => Number(x > y) - Number(x < y) || Number.isNaN(x) - Number.isNaN(y);
  const origin = (b, i, j) => {
    const keys = range(source.layout.shape.at(axis)).map((k) => source.at(...moved(b, i, j, k))[0]);
    const order = [...keys.keys()].sort((k, l) => (descending ? -1 : 1) * rank(keys[k], keys[l]));
    return order[own(i, j)];
  };
  return [
    (b, i, j) => source.at(...moved(b, i, j, origin(b, i, j))),
    (b, i, j) => [origin(b, i, j), 0, 0],
  ];
}

export const FORMULAS = {
  formula(pool) {
    const shape = [pool.length(), pool.length()];
    const [out, x, y, z] = [pool.matrix(...shape), ...range(3).map(() => pool.input(...shape))];
    const [formula, model] = functionOf(pool, x);
    const { sum, times, over } = pool.balls;
    const [join, joined] = pool.random.pick([
      [math.mul, times],
      [math.div, over],
    ]);
    return {
      operation: assign(out.view, math.add(join(formula, y.view), z.view)),
      writes: [out],
      model: () => [(...at) => sum([joined(model(x.at(...at)), y.at(...at)), z.at(...at)])],
    };
  },

  take(pool) {
    const [{ axis, shaped, own, moved }, count, length, across] = [axisOf(pool), ...pool.lengths()];
    const [out, x] = [pool.matrix(...shaped(count, across)), pool.input(...shaped(length, across))];
    const indices = indicesOf(pool, count, length);
    const isInRange = math.ge(pool.storages.indices.tensor.at(0), 0);
    return {
      operation: [
        check(isInRange, "No step writes a negative index."),
        assign(out.view, math.take(x.view, indices.formula, { axis })),
      ],
      writes: [out],
      model: () => [(b, i, j) => x.at(...moved(b, i, j, indices.at(own(i, j))))],
    };
  },

  scatter(pool) {
    const [{ axis, shaped, own, moved }, count, length, across] = [axisOf(pool), ...pool.lengths()];
    const [out, x] = [pool.matrix(...shaped(length, across)), pool.input(...shaped(count, across))];
    const indices = indicesOf(pool, count, length);
    const { sum, ...extremes } = reducersOf(pool);
    const joins = { assign: (terms) => terms.at(-1), add: sum, ...extremes };
    const combine = pool.random.pick(Object.keys(joins));
    const model = (b, i, j) => {
      const sources = range(count).filter((k) => indices.at(k) === own(i, j));
      const terms = [out.at(b, i, j), ...sources.map((k) => x.at(...moved(b, i, j, k)))];
      return sources.length === 0 ? terms[0] : joins[combine](terms);
    };
    return {
      operation: scatter(out.view, indices.formula, x.view, { axis, combine }),
      writes: [out],
      model: () => [model],
    };
  },

  scan(pool) {
    const [{ axis, own, moved }, shape] = [axisOf(pool), [pool.length(), pool.length()]];
    const [out, x] = [pool.matrix(...shape), pool.input(...shape)];
    const [reducer, join] = pool.random.pick(Object.entries(reducersOf(pool)));
    const { exclusive } = pool.flags("exclusive");
    const before = (b, i, j) =>
      range(own(i, j) + Number(!exclusive)).map((k) => x.at(...moved(b, i, j, k)));
    return {
      operation: scan(out.view, reducer, x.view, { axis, exclusive }),
      writes: [out],
      model: () => [(b, i, j) => join(before(b, i, j))],
    };
  },

  reduce(pool) {
    const [{ shaped, moved }, length, across] = [axisOf(pool), ...pool.lengths()];
    const { sum, over, near } = pool.balls;
    const norm = (terms) => {
      const parts = terms.flatMap(([re, im]) => [re, im]);
      return near([parts.some(Number.isNaN) ? NaN : hypot(...parts), 0], ZERO, length + 4);
    };
    const mean = (terms) => over(sum(terms), [length, 0, 0]);
    const [reducer, join] = pool.random.pick(Object.entries({ ...reducersOf(pool), mean, norm }));
    const out = pool.matrix(...shaped(1, across), reducer === "norm" ? "reals" : undefined);
    const x = pool.input(...shaped(length, across));
    return {
      operation: reduce(out.view, reducer, x.view),
      writes: [out],
      model: () => [(b, i, j) => join(range(length).map((k) => x.at(...moved(b, i, j, k))))],
    };
  },

  sort(pool) {
    const [along, shape] = [axisOf(pool), [pool.length(), pool.length()]];
    const keys = pool.matrix(...shape, isComplex(pool.dtype) ? "reals" : undefined);
    const [indices, { descending }] = [pool.matrix(...shape, "indices"), pool.flags("descending")];
    return {
      operation: sort(keys.view, { axis: along.axis, descending, indices: indices.view }),
      writes: [keys, indices],
      model: () => ordering(keys, along, descending),
    };
  },

  topk(pool) {
    const [along, length, across] = [axisOf(pool), ...pool.lengths()];
    const name = isComplex(pool.dtype) ? "reals" : undefined;
    const shape = along.shaped(pool.random.integer(1, length), across);
    const [values, indices] = [pool.matrix(...shape, name), pool.matrix(...shape, "indices")];
    const x = pool.matrix(...along.shaped(length, across), name);
    const { smallest } = pool.flags("smallest");
    return {
      operation: topk(values.view, indices.view, x.view, { axis: along.axis, smallest }),
      writes: [values, indices],
      model: () => ordering(x, along, !smallest),
    };
  },

  random(pool) {
    const [rows, columns] = pool.lengths();
    const out = pool.matrix(rows, columns);
    const state = pool.place("state", { shape: [1, 4, 1], strides: [0, 1, 0], offset: 0 });
    const model = () => {
      const words = range(4).map((i) => state.at(0, i)[0]);
      const parts = uniformNumbers(pool.dtype, words, 2 * out.view.size);
      const ballAt = (n) =>
        isComplex(pool.dtype) ? [parts[2 * n], parts[2 * n + 1], 0] : [parts[n], 0, 0];
      return [
        (b, i, j) => ballAt((b * rows + i) * columns + j),
        (_, i) => [words[i] + Number(i === 2), 0, 0],
      ];
    };
    return { operation: random(out.view, state.column), writes: [out, state], model };
  },
};
