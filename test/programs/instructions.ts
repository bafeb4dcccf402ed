// Each instruction is both an operation and a plain function that does the same to arrays, so the
// functions are an independent in-order interpreter.
import { axpy, copy, csr, dot, gebsrmv, gemm, gemv, ger, swap } from "@flow/blas";
import { assign, kernel, math, reduce } from "@flow/gpu";
import { isComplex, plus, times } from "../support/numbers.js";
import { bounded } from "./bounds.js";
import { SPARE } from "./places.js";
import { orFormula } from "./terms.js";

const minus = ([a, b], [c, d]) => [a - c, b - d];
const factorOf = (places) => orFormula(places, places.factor());
const sum = (values) => values.reduce(plus, [0, 0]);

/** out ← alpha·P + beta·out, where `entries` gives the elements of P. */
function scaled(places, out, operationWith, entries) {
  const plain = (value) => ({ view: value, get: () => [[value, 0]] });
  const [alpha, beta] = [1, 0].map((n) => (places.random() < 0.6 ? factorOf(places) : plain(n)));
  return bounded(out, operationWith(alpha.view, beta.view), () => {
    const [[a], [b], old] = [alpha.get(), beta.get(), out.get()];
    return entries().map((entry, i) => plus(times(a, entry), times(b, old[i])));
  });
}

/** The elements of A·B, where B has `columns` columns. */
function productOf(A, B, columns) {
  const [a, b, [rows, depth]] = [A.get(), B.get(), A.view.shape];
  return Array.from({ length: rows * columns }, (_, at) => {
    const row = a.slice(Math.floor(at / columns) * depth).slice(0, depth);
    return sum(row.map((value, k) => times(value, b[k * columns + (at % columns)])));
  });
}

export const INSTRUCTIONS = {
  axpy(places) {
    const [alpha, x, y] = [factorOf(places), places.vector(), places.vector()];
    return bounded(y, axpy(alpha.view, x.view, y.view), () => {
      const [[factor], old] = [alpha.get(), y.get()];
      return x.get().map((value, i) => plus(times(factor, value), old[i]));
    });
  },

  formula(places) {
    const [out, x, y] =
      places.random() < 0.6
        ? [places.vector(), places.vector(), places.vector()]
        : [places.matrix(), places.inputMatrix(), places.inputMatrix()];
    const s = places.scalar();
    const isBelow = math.lt(math.re(x.view), math.re(s.view));
    const formula = math.where(isBelow, math.sub(y.view, x.view), math.add(s.view, 1));
    return bounded(out, assign(out.view, formula), () => {
      const [[limit], ys] = [s.get(), y.get()];
      return x.get().map((xi, i) => (xi[0] < limit[0] ? minus(ys[i], xi) : plus(limit, [1, 0])));
    });
  },

  wide(places) {
    const spare = SPARE.map((name) => places.named(name));
    const terms = [places.vector(), ...spare, places.vector()];
    const out = places.random() < 0.5 ? places.vector() : places.random.pick(spare);
    return bounded(out, assign(out.view, math.add(...terms.map(({ view }) => view))), () => {
      const values = terms.map((term) => term.get());
      return values[0].map((_, i) => sum(values.map((each) => each[i])));
    });
  },

  scalars(places) {
    const [out, s, t] = [places.scalar(), places.scalar(), places.scalar()];
    return bounded(out, assign(out.view, math.sub(s.view, t.view)), () => [
      minus(s.get()[0], t.get()[0]),
    ]);
  },

  comparison(places) {
    const [out, s, t] = [places.realScalar(), places.scalar(), places.realScalar()];
    return {
      operation: assign(out.view, math.where(math.lt(math.re(s.view), t.view), 1, 0)),
      perform: () => out.set([[s.get()[0][0] < t.get()[0][0] ? 1 : 0, 0]]),
    };
  },

  dot(places) {
    const [x, y, out] = [places.vector(), places.vector(), places.scalar()];
    return bounded(out, dot(x.view, y.view, out.view), () => {
      const ys = y.get();
      return [sum(x.get().map((value, i) => times(value, ys[i])))];
    });
  },

  argmax(places) {
    const x = places.random() < 0.5 ? places.vector() : places.inputMatrix();
    const out = places.named("position");
    const perform = () => {
      const values = x.get().map(([re]) => re);
      out.set([[values.indexOf(Math.max(...values)), 0]]);
    };
    return { operation: reduce(out.view, "argmax", math.re(x.view)), perform };
  },

  copy(places) {
    const kind = places.random.pick(["vector", "scalar", "matrix"]);
    const [x, y] = [places[kind](), places[kind]()];
    return { operation: copy(x.view, y.view), perform: () => y.set(x.get()) };
  },

  swap(places) {
    const [x, y] = [places.vector(), places.vector()];
    if (x.name === y.name) return INSTRUCTIONS.copy(places);
    const perform = () => {
      const old = x.get();
      x.set(y.get());
      y.set(old);
    };
    return { operation: swap(x.view, y.view), perform };
  },

  fold(places) {
    const { random, rows, columns } = places;
    const alongRows = random() < 0.5;
    const x = places.inputMatrix();
    const out = alongRows ? places.shaped(rows, 1) : places.shaped(1, columns);
    const [reducer, combine] =
      isComplex(places.dtype) || random() < 0.5
        ? ["sum", plus]
        : ["max", ([a], [b]) => [Math.max(a, b), 0]];
    return bounded(out, reduce(out.view, reducer, x.view), () => {
      const results = [];
      for (const [i, value] of x.get().entries()) {
        const slot = alongRows ? Math.floor(i / columns) : i % columns;
        results[slot] = slot in results ? combine(results[slot], value) : value;
      }
      return results;
    });
  },

  gemm(places) {
    const { rows, columns } = places;
    const [A, B, C] = [places.shaped(rows, rows), places.inputMatrix(), places.matrix()];
    const operationWith = (alpha, beta) => gemm(alpha, A.view, B.view, beta, C.view);
    return scaled(places, C, operationWith, () => productOf(A, B, columns));
  },

  /** A is one column, so that y has the shape of other work and may share its kernel. */
  gemv(places) {
    const [A, x, y] = [places.shaped(places.length, 1), places.shaped(1), places.vector()];
    const operationWith = (alpha, beta) => gemv(alpha, A.view, x.view, beta, y.view);
    return scaled(places, y, operationWith, () => productOf(A, x, 1));
  },

  ger(places) {
    const [x, y] = [places.shaped(places.rows), places.shaped(places.columns)];
    const [alpha, A] = [factorOf(places), places.matrix()];
    return bounded(A, ger(alpha.view, x.view, y.view, A.view), () => {
      const [[factor], ys, old] = [alpha.get(), y.get(), A.get()];
      const outer = x.get().flatMap((xi) => ys.map((yj) => times(xi, yj)));
      return outer.map((entry, i) => plus(times(factor, entry), old[i]));
    });
  },

  sparse(places) {
    const { length, random } = places;
    const [values, x, y] = [places.vector(), places.vector(), places.vector()];
    const colInd = Array.from({ length }, () => random.integer(0, length - 1));
    const rowPtr = [...colInd.keys(), length];
    const A = csr({ shape: [length, length], rowPtr, colInd, values: values.view });
    const operationWith = (alpha, beta) => gebsrmv(alpha, A, x.view, beta, y.view);
    return scaled(places, y, operationWith, () => {
      const xs = x.get();
      return values.get().map((value, row) => times(value, xs[colInd[row]]));
    });
  },

  kernel(places) {
    const [x, y] = [places.vector(), places.vector()];
    const operation = kernel({
      name: "subtract reversed",
      reads: { x: x.view },
      writes: { y: y.view },
      workgroupSize: 32,
      workgroups: Math.ceil(places.length / 32),
      wgsl: `fn main(id: vec3u, local: vec3u, group: vec3u) {
        let n = arrayLength(&y);
        if (id.x < n) { y[id.x] -= x[n - 1u - id.x]; }
      }`,
      host: (given) => given.y.forEach((old, i) => (given.y[i] = old - given.x.at(-1 - i))),
    });
    return bounded(y, operation, () => {
      const xs = x.get();
      return y.get().map((old, i) => minus(old, xs.at(-1 - i)));
    });
  },
};
