// A program's tensors, the model's copies of them, and random views that overlap. To the model a
// view always has three axes: a batch, rows and columns.
import { math, tensor } from "@flow/gpu";
import { isComplex, realTypeOf, roundTo } from "../../support/numbers.js";
import { ballsOf, range } from "./balls.js";

const SPECIALS = [NaN, Infinity, -Infinity, Infinity, 0, -0];

const LARGEST_EXPONENT = { f16: 14, f32: 126, f64: 1022 };

export class Pool {
  /** By name, a tensor and the model's array of balls for it. */
  storages = {};

  /** No view is longer than `longest` on an axis. */
  constructor(random, dtype, longest) {
    Object.assign(this, { random, dtype, longest, balls: ballsOf(dtype) });
    this.batch = longest > 20 ? 1 : random.pick([1, 1, 2, 3]);
    const length = this.batch * (2 * longest + 3) * (longest + 1) + 8;
    const share = random.pick([0, 0, 1, 4]) / longest ** 2 / 4;
    const plain = () => roundTo(dtype, (2 * random() - 1) * 2 ** random.integer(-2, 1));
    // Repeated values give ties.
    const tied = () => (random() < 0.05 ? random.integer(-2, 2) : plain());
    // In some programs the sizes range from subnormal to nearly too large.
    this.isWide = random() < 0.2;
    const reach = this.isWide ? LARGEST_EXPONENT[realTypeOf(dtype)] : 0;
    const shift = random.integer(-reach, reach);
    const scaled = () => roundTo(dtype, tied() * 2 ** (shift + random.integer(0, reach) / -8));
    const part = () => (random() < share ? random.pick(SPECIALS) : scaled());
    for (const name of ["u", "v", "w"]) this.#make(name, dtype, length, part);
    this.#make("reals", realTypeOf(dtype), length, part);
    for (const name of ["indices", "info"])
      this.#make(name, "i32", length, () => random.integer(0, 99));
    // Nothing writes these two, so they stay finite.
    this.#make("factors", dtype, 4, plain);
    this.#make("realFactors", realTypeOf(dtype), 4, () => random.pick([0, 1, plain(), plain()]));
    this.#make("state", "u32", 4, () => random.integer(0, 2 ** 31));
  }

  /** The length of an axis. */
  length() {
    const { random, longest } = this;
    return random() < 0.5 ? longest : random.integer(1, longest);
  }

  lengths() {
    return range(3).map(() => this.length());
  }

  /** Outputs that must not overlap each other, for shapes of rows and columns. */
  apart(...shapes) {
    const first = this.random.integer(0, 2);
    return shapes.map((shape, i) => this.matrix(...shape, "uvw"[(first + i) % 3]));
  }

  matrix(rows, columns, name = this.random.pick(["u", "v", "w"])) {
    const { random } = this;
    const shape = [this.batch, rows, columns];
    const [isPacked, strides] = [random() < 0.4, [0, 0, 0]];
    let [span, offset] = [1, random.pick([0, 0, 4, 1, 3])];
    for (const axis of random() < 0.6 ? [2, 1, 0] : [1, 2, 0]) {
      const step = isPacked ? span : span + random.pick([0, 0, 1]);
      const isBackwards = !isPacked && random() < 0.2;
      strides[axis] = isBackwards ? -step : step;
      if (isBackwards) offset += step * (shape[axis] - 1);
      span += step * (shape[axis] - 1);
    }
    return this.place(name, { shape, strides, offset });
  }

  /** A matrix that may be the same for the whole batch. */
  input(rows, columns) {
    const place = this.matrix(rows, columns);
    if (this.random() < 0.8) return place;
    return this.place(place.name, { ...place.layout, strides: place.layout.strides.with(0, 0) });
  }

  /** `view` has no batch if that is of one. `column` and `single` also lack the last axis, or two. */
  place(name, layout) {
    const { tensor: whole, elements } = this.storages[name];
    const { strides, offset, shape } = layout;
    const positionOf = (b, i, j) => offset + b * strides[0] + i * strides[1] + j * strides[2];
    const full = whole.view(layout);
    const view = shape[0] === 1 ? full.at(0) : full;
    const column = view.at(...(shape[0] === 1 ? [] : [null]), null, 0);
    return {
      name,
      layout,
      full,
      view,
      column,
      single: column.at(...(shape[0] === 1 ? [] : [null]), 0),
      at: (b, i, j = 0) => elements[positionOf(b, i, j)],
      set: (b, i, j, ball) => (elements[positionOf(b, i, j)] = ball),
    };
  }

  /** An `alpha` or a `beta`: a number, a tensor or a formula, and its exact value. */
  factor({ real = false } = {}) {
    const { random, dtype } = this;
    if (random() < 0.5) {
      const value = random.pick([0, 1, 1, -1, roundTo(dtype, 0.3)]);
      return { given: value, ball: [value, 0, 0] };
    }
    const { tensor: all, elements } =
      this.storages[real || random() < 0.5 ? "realFactors" : "factors"];
    const i = random.integer(0, 3);
    if (random() < 0.7) return { given: all.at(i), ball: elements[i] };
    return { given: math.neg(all.at(i)), ball: [-elements[i][0], -elements[i][1], 0] };
  }

  flags(...names) {
    return Object.fromEntries(names.map((name) => [name, this.random() < 0.5]));
  }

  #make(name, dtype, length, part) {
    const elements = range(length).map(() => [part(), isComplex(dtype) ? part() : 0, 0]);
    const numbers = elements.flatMap((ball) => ball.slice(0, isComplex(dtype) ? 2 : 1));
    this.storages[name] = { tensor: tensor(numbers, { dtype, name }), elements };
  }
}
