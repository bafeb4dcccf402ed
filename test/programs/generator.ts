// Random programs over overlapping views. Each instruction is both an operation and a plain
// function that does the same to arrays, so the functions are an independent in-order interpreter.
// Values are kept to small integers, on which every type and every order of summing is exact.
import { axpy, copy, dot, gebsrmv, gemm, csr, swap } from "@flow/blas";
import { assign, kernel, math, reduce, repeat, scalar, tensor, when } from "@flow/gpu";
import { positionsOf, seeded } from "../support/numbers.js";

const BOUND = 7;
const clamp = (value) => Math.max(-BOUND, Math.min(BOUND, value));
const clamped = (expression) => math.max(-BOUND, math.min(BOUND, expression));

export class RandomProgram {
  /** Tensors by name, and the interpreter's arrays for them. */
  tensors = {};
  arrays = {};

  constructor(seed, dtype) {
    const random = (this.random = seeded(seed));
    this.dtype = dtype;
    // Long vectors span several workgroups, which is where a fused scalar could race.
    [this.rows, this.columns] = random.pick([
      [2, 3],
      [4, 4],
      [1, 5],
      [20, 30],
    ]);
    this.length = this.rows * this.columns;
    const values = (count) => Array.from({ length: count }, () => random.integer(-3, 3));
    for (const name of ["u", "v", "w", "x"]) this.#make(name, values(2 * this.length + 2));
    for (const name of ["p", "q"]) this.#make(name, values(this.length));
    for (const name of ["a", "b", "c", "flag", "count"]) this.#make(name, values(1));
    this.body = this.#block(random.integer(3, 9), 2);
  }

  get operations() {
    return this.body.map(({ operation }) => operation);
  }

  interpret() {
    for (const { perform } of this.body) perform();
  }

  #make(name, values) {
    const options = { dtype: this.dtype, name };
    this.tensors[name] = values.length === 1 ? scalar(values[0], options) : tensor(values, options);
    this.arrays[name] = values;
  }

  #place(name, view) {
    const positions = positionsOf(view);
    const array = this.arrays[name];
    return {
      name,
      view,
      get: () => positions.map((position) => array[position]),
      set: (values) => positions.forEach((position, i) => (array[position] = values[i])),
    };
  }

  #vector() {
    const { random, length } = this;
    const name = random.pick(["u", "v", "w", "x", "p", "q", "p", "q"]);
    const whole = this.tensors[name];
    if (whole.size === length)
      return this.#place(name, random() < 0.85 ? whole : whole.slice([null, null, -1]));
    const [start, step] = random.pick([
      [0, 1],
      [0, 1],
      [0, 1],
      [1, 1],
      [length, 1],
      [0, 2],
      [1, 2],
      [length, -1],
    ]);
    return this.#place(name, whole.view({ shape: [length], strides: [step], offset: start }));
  }

  #matrix(rows = this.rows, columns = this.columns) {
    const { name, view } = this.#vector();
    const part = view.slice([0, rows * columns]);
    return this.#place(
      name,
      this.random() < 0.7 ? part.reshape([rows, columns]) : part.reshape([columns, rows]).T,
    );
  }

  #scalar() {
    const name = this.random.pick(["a", "b", "c", "flag", "a", "b", "c", "u", "p"]);
    const whole = this.tensors[name];
    return this.#place(name, whole.size === 1 ? whole : whole.at(this.random.integer(0, 2)));
  }

  /** Follows an instruction with one that brings its output back within bounds. */
  #bounded(out, operation, compute) {
    return {
      operation: [operation, assign(out.view, clamped(out.view))],
      perform: () => out.set(compute().map(clamp)),
    };
  }

  #block(count, depth) {
    const { random } = this;
    const kinds = [
      "axpy",
      "axpy",
      "formula",
      "formula",
      "scalars",
      "scalars",
      "dot",
      "dot",
      "copy",
      "swap",
      "fold",
    ];
    if (this.dtype !== "i32") kinds.push("gemm", "sparse");
    if (this.dtype !== "f64") kinds.push("kernel");
    if (depth > 0) kinds.push("when", "times", "until", "until");
    return Array.from({ length: count }, () => this[random.pick(kinds)](depth));
  }

  #inner(depth) {
    const body = this.#block(this.random.integer(1, 4), depth - 1);
    return {
      operations: body.map((each) => each.operation),
      run: () => body.forEach((each) => each.perform()),
    };
  }

  axpy() {
    const [alpha, x, y] = [this.#scalar(), this.#vector(), this.#vector()];
    return this.#bounded(y, axpy(alpha.view, x.view, y.view), () => {
      const [[factor], old] = [alpha.get(), y.get()];
      return x.get().map((value, i) => factor * value + old[i]);
    });
  }

  formula() {
    const pick = this.random() < 0.7 ? () => this.#vector() : () => this.#matrix();
    const [out, x, y, s] = [pick(), pick(), pick(), this.#scalar()];
    const expression = math.where(
      math.lt(x.view, s.view),
      math.sub(y.view, x.view),
      math.add(s.view, 1),
    );
    return this.#bounded(out, assign(out.view, expression), () => {
      const [[limit], ys] = [s.get(), y.get()];
      return x.get().map((value, i) => (value < limit ? ys[i] - value : limit + 1));
    });
  }

  scalars() {
    const [out, s, t] = [this.#scalar(), this.#scalar(), this.#scalar()];
    return this.#bounded(out, assign(out.view, math.sub(s.view, t.view)), () => [
      s.get()[0] - t.get()[0],
    ]);
  }

  dot() {
    const [x, y, out] = [this.#vector(), this.#vector(), this.#scalar()];
    return this.#bounded(out, dot(x.view, y.view, out.view), () => {
      const ys = y.get();
      return [x.get().reduce((sum, value, i) => sum + value * ys[i], 0)];
    });
  }

  copy() {
    const pick = this.random() < 0.5 ? () => this.#vector() : () => this.#scalar();
    const [x, y] = [pick(), pick()];
    return { operation: copy(x.view, y.view), perform: () => y.set(x.get()) };
  }

  swap() {
    const [x, y] = [this.#vector(), this.#vector()];
    if (x.name === y.name) return this.copy();
    const perform = () => {
      const old = x.get();
      x.set(y.get());
      y.set(old);
    };
    return { operation: swap(x.view, y.view), perform };
  }

  fold() {
    const { rows, columns } = this;
    const alongRows = this.random() < 0.5;
    const [x, out] = [this.#matrix(), alongRows ? this.#matrix(rows, 1) : this.#matrix(1, columns)];
    const [reducer, combine] = this.random.pick([
      ["sum", (a, b) => a + b],
      ["max", Math.max],
    ]);
    return this.#bounded(out, reduce(out.view, reducer, x.view), () => {
      const results = [];
      for (const [i, value] of x.get().entries()) {
        const slot = alongRows ? Math.floor(i / columns) : i % columns;
        results[slot] = slot in results ? combine(results[slot], value) : value;
      }
      return results;
    });
  }

  gemm() {
    const { rows, columns } = this;
    const [A, B, C, beta] = [
      this.#matrix(rows, rows),
      this.#matrix(),
      this.#matrix(),
      this.#scalar(),
    ];
    return this.#bounded(C, gemm(1, A.view, B.view, beta.view, C.view), () => {
      const [a, b, [kept]] = [A.get(), B.get(), beta.get()];
      return C.get().map((old, at) => {
        let sum = kept * old;
        const [i, j] = [Math.floor(at / columns), at % columns];
        for (let k = 0; k < rows; k++) sum += a[i * rows + k] * b[k * columns + j];
        return sum;
      });
    });
  }

  sparse() {
    const { length, random } = this;
    const [alpha, values, x, y] = [this.#scalar(), this.#vector(), this.#vector(), this.#vector()];
    const colInd = Array.from({ length }, () => random.integer(0, length - 1));
    const rowPtr = [...colInd.keys(), length];
    const A = csr({ shape: [length, length], rowPtr, colInd, values: values.view });
    return this.#bounded(y, gebsrmv(alpha.view, A, x.view, 0, y.view), () => {
      const [[factor], xs] = [alpha.get(), x.get()];
      return values.get().map((value, row) => factor * value * xs[colInd[row]]);
    });
  }

  kernel() {
    const [x, y] = [this.#vector(), this.#vector()];
    const operation = kernel({
      name: "subtract reversed",
      reads: { x: x.view },
      writes: { y: y.view },
      workgroupSize: 32,
      workgroups: Math.ceil(this.length / 32),
      wgsl: `fn main(id: vec3u, local: vec3u, group: vec3u) {
        let n = arrayLength(&y);
        if (id.x < n) { y[id.x] -= x[n - 1u - id.x]; }
      }`,
      host: (given) => given.y.forEach((old, i) => (given.y[i] = old - given.x.at(-1 - i))),
    });
    return this.#bounded(y, operation, () => {
      const xs = x.get();
      return y.get().map((old, i) => old - xs.at(-1 - i));
    });
  }

  when(depth) {
    const [flag, { operations, run }] = [this.#scalar(), this.#inner(depth)];
    return { operation: when(flag.view, operations), perform: () => flag.get()[0] !== 0 && run() };
  }

  times(depth) {
    const [times, { operations, run }] = [this.random.integer(0, 3), this.#inner(depth)];
    return {
      operation: repeat(operations, { times }),
      perform: () => Array.from({ length: times }, run),
    };
  }

  until(depth) {
    const [flag, max, { operations, run }] = [
      this.#scalar(),
      this.random.pick([0, 1, 3, 20]),
      this.#inner(depth),
    ];
    const count = this.#place("count", this.tensors.count);
    const loop = repeat(operations, { until: flag.view, max, count: count.view });
    const clears = this.random() < 0.7;
    return {
      operation: [clears ? assign(flag.view, 0) : [], loop],
      perform() {
        if (clears) flag.set([0]);
        let passes = 0;
        for (; passes < max && flag.get()[0] === 0; passes++) run();
        count.set([passes]);
      },
    };
  }
}
