// Runs one kernel on the host: its scalars, its product or routine, then its rows.
import { elementRootsOf, type Kernel, scalarRootsOf } from "../../compiler/forward.js";
import { iterationOf } from "../../compiler/iteration.js";
import { reachable, uniformFrontier, type Value } from "../../compiler/value.js";
import { definitionOf } from "../../kernels/definitions.js";
import type { Paced } from "../../pacing.js";
import { forEachRow, type Walk } from "../../tensor/layout.js";
import { storeNumber, uniformEvaluator } from "./interpreter.js";
import { hostReducer } from "./reducers.js";
import type { RowFunction, RowTask } from "./row.js";

type RowCompiler = (task: RowTask) => RowFunction;

/** A walk whose rows are single elements. */
function elementwise({ shape, strides }: Walk): Walk {
  return { shape: [...shape, 1], strides };
}

/** One packed view stored from another of its type: the engine's own copy is several times faster. */
function plainCopyRow({ views, steps, stores, tallies }: RowTask): RowFunction | undefined {
  const isOneToOne = views.length === 2 && stores.length === 1 && tallies.length === 0;
  if (!isOneToOne || steps.some((step) => step !== 1)) return undefined;
  const [{ parts }] = stores;
  const copies = parts.every(
    (value, part) => value.kind === "load" && !value.uniform && value.part === part,
  );
  if (!copies || views[0].storage.dtype !== views[1].storage.dtype) return undefined;
  const width = parts.length;
  return ([to, from], [target, source], _, length) => {
    to.set(from.subarray(source * width, (source + length) * width), target * width);
  };
}

function sweep(
  kernel: Kernel,
  uniforms: Value[],
  compileRow: RowCompiler,
): (values: Float64Array) => void {
  const { views, outer, inner } = iterationOf(kernel);
  const tallies = [...kernel.tallies, ...kernel.folds.flatMap((fold) => fold.tallies)];
  const reducers = tallies.map(hostReducer);
  const steps = inner.strides.map((strides) => strides.at(-1)!);
  const length = inner.shape.at(-1)!;
  const gathers = [...reachable(elementRootsOf(kernel))].filter((v) => v.kind === "gather");
  const sources = [...new Set(gathers.map(({ view }) => view.storage))];
  const storages = [...views.map(({ storage }) => storage), ...sources];
  const task = { views, steps, sources, uniforms, stores: kernel.stores, tallies };
  const row = (length >= 64 && plainCopyRow(task)) || compileRow(task);
  const start = Float64Array.from(reducers.flatMap((reducer) => reducer.start));
  const state = start.slice();
  const offsets = views.map(({ offset }) => offset);
  const results = elementwise(outer);
  const resultOf = (t: number): number => reducers[t].finish(state[2 * t], state[2 * t + 1]);

  function storeResults(positions: readonly number[]): void {
    let next = 0;
    for (const { partials, carries } of kernel.tallies) {
      if (carries) partials.host[1] = state[2 * next + 1];
      partials.host[0] = resultOf(next++);
    }
    for (const { target, tallies: parts } of kernel.folds) {
      const index = positions[views.indexOf(target)] * parts.length;
      for (let part = 0; part < parts.length; part++) {
        storeNumber(target.storage, index + part, resultOf(next++));
      }
    }
  }

  return (values) => {
    const arrays = storages.map(({ host }) => host);
    forEachRow(results, offsets, (origin) => {
      state.set(start);
      let first = 0;
      forEachRow(inner, origin, (positions) => {
        row(arrays, positions, steps, length, values, state, first);
        first += length;
      });
      storeResults(origin);
    });
  };
}

function bodyOf(
  kernel: Kernel,
  uniforms: Value[],
  compileRow: RowCompiler,
): (values: Float64Array) => Paced | void {
  const { product, routine } = kernel;
  if (routine) return definitionOf(routine).host(routine.operands.map(({ view }) => view));
  if (kernel.shape.length === 0) return () => {};
  const rows = sweep(kernel, uniforms, compileRow);
  if (!product) return rows;
  const multiply = definitionOf(product.product).host(product.product.inputs);
  return function* (values) {
    yield* multiply(product.result.storage.host);
    rows(values);
  };
}

export function hostKernel(kernel: Kernel, compileRow: RowCompiler): () => Paced | void {
  const uniforms = uniformFrontier(elementRootsOf(kernel));
  const roots = [...uniforms, ...scalarRootsOf(kernel), ...(kernel.guard ? [kernel.guard] : [])];
  const evaluate = uniformEvaluator(roots);
  const slotOf = (value: Value | undefined): number => (value ? roots.indexOf(value) : -1);
  const scalarStores = kernel.scalarStores.flatMap(
    ({ target: { storage, offset }, parts, guard }) =>
      parts.map((value, part) => ({
        storage,
        index: offset * parts.length + part,
        slot: slotOf(value),
        guard: slotOf(guard),
      })),
  );
  const guard = slotOf(kernel.guard);
  const body = bodyOf(kernel, uniforms, compileRow);
  return () => {
    const values = evaluate();
    for (const { storage, index, slot, guard: own } of scalarStores) {
      if (own < 0 || values[own] !== 0) storeNumber(storage, index, values[slot]);
    }
    if (guard < 0 || values[guard] !== 0) return body(values);
  };
}
