// Random formulas. A term's `view` is a formula with the shape asked for, or with one element. Its
// `read()` gives a function from a row-major position to the element there. That evaluates no more
// than Flow may fail on, and throws a `Fault` at an index out of range.
import { math } from "@flow/gpu";
import { isComplex, realTypeOf } from "../support/numbers.js";
import { clamp, clamped } from "./bounds.js";

/** A failure on data. Flow's message must hold one of `phrases`. */
export class Failure extends Error {
  constructor(code, phrases) {
    super(phrases.join(" or "));
    Object.assign(this, { code, phrases });
  }
}

class Fault extends Error {
  constructor(site, position, index) {
    super();
    Object.assign(this, { site, position, index });
  }
}

export const sizeOf = (shape) => shape.reduce((a, b) => a * b, 1);

/** The elements of one operation's terms, each given with its shape. Each site fails at its lowest position. */
export function evaluate(...terms) {
  const faults = new Map();
  const results = terms.map(([term, shape]) => {
    const at = term.read();
    return Array.from({ length: sizeOf(shape) }, (_, i) => {
      try {
        return at(i);
      } catch (fault) {
        if (!(fault instanceof Fault)) throw fault;
        if (!(faults.get(fault.site)?.position <= fault.position)) faults.set(fault.site, fault);
      }
    });
  });
  if (faults.size === 0) return results;
  const phrases = [...faults.values()].flatMap(({ index }) => [
    `index ${index},`,
    `index ${index} `,
  ]);
  throw new Failure("INDEX_OUT_OF_RANGE", phrases);
}

function termOf({ view, get }) {
  return {
    view,
    read() {
      const values = get();
      return (i) => values[i % values.length];
    },
  };
}

/** `formula` and `model` are one function of real terms. */
function combined(operands, formula, model) {
  return {
    view: formula(...operands.map(({ view }) => view)),
    read() {
      const readers = operands.map((operand) => operand.read());
      return (i) => [model(...readers.map((at) => at(i)[0])), 0];
    },
  };
}

const modulo = (a, b) => a - b * Math.floor(a / b);
export const nearestEven = (x) => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x));

/** The coordinate along `axis` of a position, and the step to its neighbour there. */
export function coordinateOf(position, shape, axis) {
  const step = sizeOf(shape.slice(axis + 1));
  return [Math.floor(position / step) % shape[axis], step];
}

function iota({ random }, shape) {
  const axis = random.integer(0, shape.length - 1);
  return { view: math.iota(shape, axis), read: () => (i) => [coordinateOf(i, shape, axis)[0], 0] };
}

/** Indices into `length` elements. The model counts them from 0. */
export function indices(places, shape, length, depth) {
  const { random } = places;
  const isWild = places.mayFail && random() < 0.4;
  let given;
  if ((isWild || length === places.length) && random() < 0.4)
    given = termOf(places.positions(shape));
  else {
    const cast = (x) => math.cast(x, "i32");
    given = combined([real(places, shape, depth)], cast, (x) => x);
    if (shape.length > 0) given = combined([given, iota(places, shape)], math.add, (a, b) => a + b);
    const [least, type] = random.pick([
      [-length, "i32"],
      [0, "u32"],
    ]);
    const fitted = (x) => math.cast(math.add(math.mod(x, length - least), least), type);
    if (!isWild) given = combined([given], fitted, (x) => modulo(x, length - least) + least);
  }
  return {
    view: given.view,
    read() {
      const at = given.read();
      return (position) => {
        const [index] = at(position);
        if (index < -length || index >= length) throw new Fault(given, position, index);
        return modulo(index, length);
      };
    },
  };
}

/** From a vector by indices of the whole shape, or along one axis of a matrix. */
function taken(places, shape, depth) {
  if (places.random() < 0.25) return padded(places, shape, depth);
  const axis = shape.length === 2 ? places.random.pick([0, 1, undefined]) : undefined;
  const source = axis === undefined ? places.vector() : places.shaped(...shape);
  const length = source.view.shape[axis ?? 0];
  const picks = indices(places, axis === undefined ? shape : [length], length, depth);
  return {
    view: math.take(source.view, picks.view, { axis }),
    read() {
      const [values, pick] = [source.get(), picks.read()];
      if (axis === undefined) return (i) => values[pick(i)];
      return (i) => {
        const [coordinate, step] = coordinateOf(i, shape, axis);
        return values[i + (pick(coordinate) - coordinate) * step];
      };
    },
  };
}

/** Takes at indices that run past an end, which a `where` excuses. */
function padded(places, shape, depth) {
  const { length, random } = places;
  const [source, shift] = [places.vector(), random.pick([length, -length])];
  const shifted = (x) => math.add(math.cast(x, "i32"), shift);
  const index = combined([real(places, shape, depth)], shifted, (x) => x + shift);
  const fits = math.and(math.ge(index.view, -length), math.lt(index.view, length));
  return {
    view: math.where(fits, math.take(source.view, index.view), 1),
    read() {
      const [values, at] = [source.get(), index.read()];
      return (i) => values.at(at(i)[0]) ?? [1, 0];
    },
  };
}

const { add, cast, div, mul, round } = math;
const bitwise =
  (name, model, mask = 3) =>
  (type) => [
    (a, b) => cast(math[name](cast(a, "i32"), math.bitAnd(cast(b, "i32"), mask)), type),
    (a, b) => model(a, b & mask),
  ];

/** For a type, a formula and its model. Both take small integers to small integers. */
const ON_ANY = [
  () => [math.sub, (a, b) => a - b],
  () => [math.sign, (a) => Math.sign(a)],
  (type) => [(a, b) => cast(math.ne(a, b), type), (a, b) => Number(a !== b)],
  () => [(a, b) => math.mod(a, add(b, b, 1)), (a, b) => modulo(a, 2 * b + 1)],
  bitwise("bitOr", (a, b) => a | b),
  bitwise("bitXor", (a, b) => a ^ b),
  bitwise("shiftLeft", (a, b) => a << b, 1),
  bitwise("shiftRight", (a, b) => a >> b),
];

/** The offsets keep these defined, and far from ties. In software f64 they would be slow to compile. */
const rounded = (name, offset) => (type) => [
  (a) =>
    cast(clamped(round(mul(3, math[name](add(math.abs(clamped(cast(a, "f32"))), offset))))), type),
  (a) => clamp(Math.round(3 * Math[name](Math.abs(clamp(a)) + offset))),
];
const signPlus = (a, offset) => add(cast(math.sign(a), "f32"), offset);
const ON_FLOATS = [
  () => [(a) => round(div(a, 2)), (a) => nearestEven(a / 2)],
  () => [(a) => math.ceil(div(a, 4)), (a) => Math.ceil(a / 4)],
  (type) => [(a, b) => cast(math.isNaN(div(a, b)), type), (a, b) => Number(a === 0 && b === 0)],
  (type) => [
    (a, b) => cast(round(math.atan2(signPlus(a, 0.25), signPlus(b, 0.5))), type),
    (a, b) => Math.round(Math.atan2(Math.sign(a) + 0.25, Math.sign(b) + 0.5)),
  ],
  ...["exp", "expm1", "tanh"].map((name) => rounded(name, -3)),
  ...["log", "log1p", "sin", "cos"].map((name) => rounded(name, 1)),
];

function leaf(places, shape) {
  return termOf(
    shape.length === 0 || places.random() < 0.2 ? places.scalar() : places.shaped(...shape),
  );
}

/** A term of the program's real type. `depth` bounds the nesting. */
export function real(places, shape, depth) {
  const { random, dtype } = places;
  const type = realTypeOf(dtype);
  const inner = () => real(places, shape, random.integer(0, depth - 1));
  const kind =
    depth === 0 ? "leaf" : random.pick(["function", "function", "take", "where", "iota"]);
  if (kind === "iota" && shape.length > 0) {
    return combined(
      [iota(places, shape)],
      (i) => cast(math.mod(i, 5), type),
      (i) => i % 5,
    );
  }
  if (kind === "function") {
    const [formula, model] = random.pick(type === "i32" || random() < 0.6 ? ON_ANY : ON_FLOATS)(
      type,
    );
    return combined(Array.from({ length: model.length }, inner), formula, model);
  }
  if (kind === "where")
    return chosen(
      inner(),
      [0, 1].map(() => real(places, shape, depth - 1)),
    );
  const whole = kind === "take" ? taken(places, shape, depth - 1) : leaf(places, shape);
  return combined([whole], math.re, (x) => x);
}

function chosen(condition, arms) {
  return {
    view: math.where(math.gt(condition.view, 0), ...arms.map(({ view }) => view)),
    read() {
      const [test, then, otherwise] = [condition, ...arms].map((term) => term.read());
      return (i) => (test(i)[0] > 0 ? then(i) : otherwise(i));
    },
  };
}

/** A term of the program's own type. */
export function element(places, shape, depth) {
  const kind = places.random.pick(["leaf", "take", "real", "real"]);
  if (kind === "leaf") return leaf(places, shape);
  if (kind === "take") return taken(places, shape, depth - 1);
  const term = real(places, shape, depth);
  return isComplex(places.dtype) ? { ...term, view: cast(term.view, places.dtype) } : term;
}

/** Like a scalar place that is only read: that place, or now and then a formula. */
export function orFormula(places, place) {
  if (places.random() < 0.7) return place;
  const term = real(places, [], 2);
  return { view: term.view, get: () => evaluate([term, []])[0] };
}
