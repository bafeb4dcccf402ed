// The instructions that work by position, or on random formulas.
import { assign, check, math, random, reduce, scan, scatter, sort, topk } from "@flow/gpu";
import { isComplex, plus, roundTo } from "../support/numbers.js";
import { uniformNumbers } from "../support/philox.js";
import { assignParts, bounded } from "./bounds.js";
import {
  coordinateOf,
  element,
  evaluate,
  Failure,
  indices,
  nearestEven,
  real,
  sizeOf,
} from "./terms.js";

const COMBINE = {
  assign: (_, value) => value,
  add: plus,
  min: ([a], [b]) => [Math.min(a, b), 0],
  max: ([a], [b]) => [Math.max(a, b), 0],
};

function shapeAndAxis({ random: draw, length, rows, columns }) {
  const shape = draw.pick([[length], [rows, columns]]);
  return [shape, draw.integer(0, shape.length - 1)];
}

/** The positions of each line of elements along `axis`. */
function linesOf(shape, axis) {
  return [...Array(sizeOf(shape)).keys()].flatMap((start) => {
    const [coordinate, step] = coordinateOf(start, shape, axis);
    return coordinate > 0 ? [] : [Array.from({ length: shape[axis] }, (_, i) => start + i * step)];
  });
}

/** The first `kept` of each line in order, and where on it they were. */
function ordered(values, shape, axis, { descending, kept = shape[axis] }) {
  const [keys, origins, targets] = [[], [], linesOf(shape.with(axis, kept), axis)];
  for (const [n, line] of linesOf(shape, axis).entries()) {
    const key = (i) => (descending ? -1 : 1) * values[line[i]][0];
    const order = [...line.keys()].sort((i, j) => key(i) - key(j));
    for (const [i, at] of targets[n].entries()) {
      [keys[at], origins[at]] = [values[line[order[i]]], [order[i], 0]];
    }
  }
  return { keys, origins };
}

/** A term that has all the axes of `shape`. */
function spread(places, shape) {
  const [term, place] = [element(places, shape, 2), places.shaped(...shape)];
  if (places.random() < 0.4) return { view: place.view, get: place.get };
  return {
    view: math.add(term.view, place.view),
    get() {
      const old = place.get();
      return evaluate([term, shape])[0].map((value, i) => plus(value, old[i]));
    },
  };
}

export const INDEXED = {
  term(places) {
    const shape = places.random() < 0.25 ? [] : shapeAndAxis(places)[0];
    const out = shape.length === 0 ? places.scalar() : places.shaped(...shape);
    const term = element(places, shape, 3);
    return bounded(out, assign(out.view, term.view), () => evaluate([term, shape])[0]);
  },

  check(places) {
    const [term, message] = [real(places, [], 2), `check ${places.random.integer(0, 1e9)}`];
    const least = places.mayFail ? -1 : -1000;
    return {
      operation: check(math.ge(term.view, least), message),
      perform() {
        const [[[value]]] = evaluate([term, []]);
        if (value < least) throw new Failure("CHECK_FAILED", [message]);
      },
    };
  },

  average(places) {
    const [shape, axis] = shapeAndAxis(places);
    const [source, reducer] = [spread(places, shape), places.random.pick(["mean", "norm"])];
    const isWhole = shape.length === 1 || (reducer === "norm" && isComplex(places.dtype));
    const whole = reducer === "norm" ? places.realScalar() : places.scalar();
    const out = isWhole ? whole : places.shaped(...shape.with(axis, 1));
    const operation = [reduce(out.view, reducer, source.view), assignParts(out.view, math.round)];
    return bounded(out, operation, () => {
      const values = source.get();
      const groups = isWhole
        ? [values]
        : linesOf(shape, axis).map((line) => line.map((i) => values[i]));
      return groups.map((group) => {
        const mean = group.reduce(plus).map((part) => part / group.length);
        const result = reducer === "mean" ? mean : [Math.hypot(...group.flat()), 0];
        return result.map((part) => nearestEven(roundTo(places.dtype, part)));
      });
    });
  },

  scatter(places) {
    const [shape, axis] = shapeAndAxis(places);
    const [out, values] = [places.shaped(...shape), element(places, shape, 1)];
    const picks = indices(places, [shape[axis]], shape[axis], places.random.integer(0, 1));
    const combine = places.random.pick(
      Object.keys(COMBINE).slice(0, isComplex(places.dtype) ? 2 : 4),
    );
    return bounded(out, scatter(out.view, picks.view, values.view, { axis, combine }), () => {
      const [targets, given] = evaluate([picks, [shape[axis]]], [values, shape]);
      const results = out.get();
      for (const line of linesOf(shape, axis)) {
        for (const [i, from] of line.entries()) {
          const to = line[targets[i]];
          results[to] = COMBINE[combine](results[to], given[from]);
        }
      }
      return results;
    });
  },

  scan(places) {
    const [shape, axis] = shapeAndAxis(places);
    const [out, term] = [places.shaped(...shape), element(places, shape, 2)];
    const reducers = [
      ["sum", plus, 0],
      ["min", COMBINE.min, Infinity],
      ["max", COMBINE.max, -Infinity],
    ];
    const [reducer, combine, start] = isComplex(places.dtype)
      ? reducers[0]
      : places.random.pick(reducers);
    const exclusive = places.random() < 0.5;
    return bounded(out, scan(out.view, reducer, term.view, { axis, exclusive }), () => {
      const [[values], results] = [evaluate([term, shape]), []];
      for (const line of linesOf(shape, axis)) {
        let before = [start, 0];
        for (const i of line) {
          const after = combine(before, values[i]);
          [results[i], before] = [exclusive ? before : after, after];
        }
      }
      return results;
    });
  },

  sort(places) {
    const [shape, axis] = shapeAndAxis(places);
    const [out, descending] = [places.shaped(...shape), places.random() < 0.5];
    const positions = places.random() < 0.6 ? places.positions(shape) : undefined;
    return {
      operation: sort(out.view, { axis, descending, indices: positions?.view }),
      perform() {
        const { keys, origins } = ordered(out.get(), shape, axis, { descending });
        out.set(keys);
        positions?.set(origins);
      },
    };
  },

  topk(places) {
    const [shape, axis] = shapeAndAxis(places);
    const kept = Math.min(shape[axis], places.random.pick([1, 3, 10, 100]));
    const [out, positions] = [
      places.shaped(...shape.with(axis, kept)),
      places.positions(shape.with(axis, kept)),
    ];
    const [source, smallest] = [spread(places, shape), places.random() < 0.5];
    return bounded(out, topk(out.view, positions.view, source.view, { axis, smallest }), () => {
      const { keys, origins } = ordered(source.get(), shape, axis, { descending: !smallest, kept });
      positions.set(origins);
      return keys;
    });
  },

  /** Keeps the top three bits of each number. */
  random(places) {
    const out = places[places.random.pick(["vector", "matrix", "scalar"])]();
    const [state, { dtype, size }] = [places.named("state"), out.view];
    const [formula, model] =
      dtype === "i32"
        ? [(x) => math.shiftRight(x, 29), (x) => x >> 29]
        : [(x) => math.floor(math.sub(math.mul(x, 8), 4)), (x) => Math.floor(8 * x - 4)];
    return {
      operation: [random(out.view, state.view), assignParts(out.view, formula)],
      perform() {
        const words = state.get().map(([word]) => word);
        const parts = uniformNumbers(dtype, words, 2 * size).map(model);
        out.set(
          out
            .get()
            .map((_, i) => (isComplex(dtype) ? parts.slice(2 * i, 2 * i + 2) : [parts[i], 0])),
        );
        const low = (words[2] + 1) >>> 0;
        state.set([words[0], words[1], low, words[3] + Number(low === 0)].map((word) => [word, 0]));
      },
    };
  },
};
