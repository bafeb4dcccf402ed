// Turns operations into statements that are safe to run element by element: an input that overlaps
// its output is copied first, and a formula too large for one kernel is split.
import { partsOf } from "../tensor/dtype.js";
import { broadcast, isPacked, packed, type Shape, sizeOf } from "../tensor/layout.js";
import { overlapOf } from "../tensor/overlap.js";
import type { View } from "../tensor/storage.js";
import { narrow } from "./narrow.js";
import type { Reducer } from "./operators.js";
import { ProgramBuilder } from "./program-builder.js";
import { shorten } from "./shorten.js";
import { isWord, needsBinding, type Product, type Routine, Scratch } from "./statement.js";
import {
  constant,
  emptyResultOf,
  load,
  numberTypeOf,
  type Parts,
  resultTypeOf,
  type Value,
} from "./value.js";

/** Gives the element of a view at the position being worked on, broadcasting as needed. */
export type Loader = (view: View) => Parts;

/** The shape of a statement, before and after its axes of length 1 are dropped. */
interface Space {
  readonly full: Shape;
  readonly shape: Shape;
}

function spaceOf(full: Shape, { keepsAnAxis = false } = {}): Space {
  const shape = full.filter((length) => length !== 1);
  return { full, shape: keepsAnAxis && shape.length === 0 ? [1] : shape };
}

function partsAt(view: View): Parts {
  return partsOf(view.storage.dtype) === 2 ? [load(view, 0), load(view, 1)] : [load(view)];
}

export class Lowering extends ProgramBuilder {
  /** @param bindings how many storages a kernel may bind, besides words and partial results */
  constructor(readonly bindings: number) {
    super();
  }

  /** Sets `targets`, which have one shape and share no element, all at once. */
  assign(targets: readonly View[], compute: (loader: Loader) => readonly Parts[]): void {
    if (sizeOf(targets[0].shape) === 0) return;
    const space = spaceOf(targets[0].shape);
    const aligned = targets.map((target) => this.#align(target, space));
    // A single element is read before it is written, so it needs no copy.
    const loader = this.#loader(space, space.shape.length > 0 ? aligned : [], true);
    const stores = compute(loader).map((parts, i) => ({
      target: aligned[i],
      parts: this.#split(parts, space),
    }));
    this.add(space.shape, { kind: "assign", stores });
  }

  copy(from: View, to: View): void {
    this.assign([to], (loader) => [loader(from)]);
  }

  /** Reduces values of `shape` over the axes where `target` has length 1, or all if it is one element. */
  reduce(target: View, reducer: Reducer, shape: Shape, compute: (loader: Loader) => Parts): void {
    if (sizeOf(target.shape) === 0) return;
    if (sizeOf(shape) === 0) {
      const type = numberTypeOf(target.storage.dtype);
      const empty = constant(type, emptyResultOf(reducer, type));
      return this.assign([target], () => [partsAt(target).map(() => empty)]);
    }
    const space = spaceOf(shape, { keepsAnAxis: true });
    const isFull = sizeOf(target.shape) === 1;
    const parts = this.#split(compute(this.#loader(space, isFull ? [] : [target], false)), space);
    const { type } = parts[0];
    const tallies = (reducer === "norm" ? [parts] : parts.map((part) => [part])).map((inputs) => ({
      reducer,
      type,
      inputs,
    }));
    if (!isFull) {
      const spread = this.#align(target, space);
      const axes = [...space.shape.keys()].filter((axis) => spread.strides[axis] === 0);
      return this.add(space.shape, { kind: "fold", axes, tallies, target: spread });
    }
    const totals = tallies.map((tally): Value => {
      const partials = new Scratch("f64", 1, "partials");
      this.add(space.shape, { kind: "tally", tally, partials });
      const resultType = resultTypeOf(reducer, type);
      return { kind: "total", type: resultType, uniform: true, reducer, inputType: type, partials };
    });
    this.assign([target], () => [totals]);
  }

  /** Sets `target` to `finish` of a product's values. `finish` may load `target` and scalars. */
  product(product: Product, target: View, finish: (result: Parts, loader: Loader) => Parts): void {
    if (sizeOf(target.shape) === 0) return;
    // Generators bind each input as a read-only buffer of its own.
    const inputs = product.inputs.map((view) =>
      view.storage === target.storage || isWord(view.storage) ? this.#snapshot(view) : view,
    );
    const space = spaceOf(target.shape, { keepsAnAxis: true });
    const { dtype } = target.storage;
    const result = this.#align(this.array(dtype === "f16" ? "f32" : dtype, space.full), space);
    const loader = this.#loader(space, [], true);
    const parts = finish(partsAt(result), (view) =>
      // As words, alpha and beta neither take a binding nor change while the target is written.
      loader(view === target || this.#isSafeWord(view, target) ? view : this.#asWord(view)),
    );
    const stores = [{ target: this.#align(target, space), parts }];
    this.add(space.shape, {
      kind: "product",
      product: { ...product, inputs },
      result,
      fullShape: space.full,
      stores,
    });
  }

  /** Runs `routine` on packed copies of those operands that it cannot bind as they are. */
  routine(routine: Routine): void {
    const operands = routine.operands.map(({ view, access }, index) => {
      const { storage } = view;
      const isWhole = isPacked(view) && sizeOf(view.shape) === storage.length;
      const isShared = routine.operands.some(
        (other, i) => i !== index && other.view.storage === storage && other.access !== "read",
      );
      if (isWhole && needsBinding(storage) && !isShared) return { view, access };
      const copy = this.array(storage.dtype, view.shape);
      if (access !== "overwrite") this.copy(view, copy);
      return { view: copy, access };
    });
    this.add([], { kind: "routine", routine: { ...routine, operands } });
    for (const [index, { view, access }] of routine.operands.entries()) {
      if (access !== "read" && operands[index].view !== view) this.copy(operands[index].view, view);
    }
  }

  #isSafeWord(view: View, target: View): boolean {
    return isWord(view.storage) && view.storage !== target.storage;
  }

  #asWord(view: View): View {
    const word = this.word(view.storage.dtype);
    this.copy({ ...view, shape: [], strides: [] }, word);
    return word;
  }

  #align(view: View, { full, shape }: Space): View {
    const { storage, offset } = view;
    if (shape[0] === 1) return this.intern(storage, { shape, strides: [1], offset });
    const strides = broadcast(view, full).strides.filter((_, axis) => full[axis] !== 1);
    const repeats = strides.every((stride) => stride === 0);
    return this.intern(
      storage,
      repeats ? { shape: [], strides: [], offset } : { shape, strides, offset },
    );
  }

  /** @param inPlace whether an input may be the very same view as one of `targets` */
  #loader(space: Space, targets: readonly View[], inPlace: boolean): Loader {
    const loaded = new Map<View, Parts>();
    const copyOf = (view: View, aligned: View): View =>
      aligned.shape.length === 0 ? this.#asWord(view) : this.#align(this.#snapshot(view), space);
    return (view) => {
      const aligned = this.#align(view, space);
      if (!loaded.has(aligned)) {
        const clashes = targets.some(
          (target) =>
            target.storage === view.storage &&
            !(inPlace && target === aligned) &&
            overlapOf(target, aligned) !== "no",
        );
        loaded.set(aligned, partsAt(clashes ? copyOf(view, aligned) : aligned));
      }
      return loaded.get(aligned)!;
    };
  }

  /** A packed copy. Axes that only repeat are not written out. */
  #snapshot(view: View): View {
    const distinct = view.shape.map((length, axis) =>
      view.strides[axis] === 0 ? Math.min(length, 1) : length,
    );
    const copy = this.array(view.storage.dtype, distinct);
    this.copy({ ...view, shape: distinct }, copy);
    return { storage: copy.storage, ...broadcast(packed(distinct), view.shape) };
  }

  /** Computes pieces of `parts` beforehand, until one kernel can do the rest. */
  #split(parts: Parts, { shape }: Space): Parts {
    const spill = (value: Value): Value => {
      const target = value.uniform ? this.word(value.type) : this.array(value.type, shape);
      this.add(target.shape, { kind: "assign", stores: [{ target, parts: [value] }] });
      return load(target);
    };
    // One binding goes to the target, and one to the partial results of a fold.
    const narrowed = (values: Parts): Parts => narrow(values, this.bindings - 2, spill);
    return narrowed(shorten(parts, (value) => spill(narrowed([value])[0])));
  }
}
