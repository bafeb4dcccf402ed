// The copy of a matrix's values that products read, where they cannot read `A.values` itself.
import {
  Derived,
  inPieces,
  mergeAxes,
  type Paced,
  packed,
  partsOf,
  type RoutineDefinition,
  type View,
} from "@flow/gpu/internal";
import { type Gather, gatherOnGpu } from "./gpu/values.js";

/** The same elements in the same order, with as few axes as will do. */
function simplest(view: View): View {
  const { shape, strides } = mergeAxes(view.shape, [view]);
  return { ...view, shape, strides: strides[0] };
}

/** `values` as a packed vector, if they lie that way. */
export function asPackedVector(values: View): View | undefined {
  const view = simplest(values);
  const isPacked = view.shape.length === 1 && (view.strides[0] === 1 || view.shape[0] <= 1);
  return isPacked ? { ...view, strides: [1] } : undefined;
}

/** Gives a function from a row-major position to its place in the storage. */
export function locator({ shape, strides, offset }: View): (position: number) => number {
  if (shape.length === 1) return (position) => offset + position * strides[0];
  return (position) => {
    let at = offset;
    for (let axis = shape.length - 1, rest = position; axis >= 0; axis--) {
      at += (rest % shape[axis]) * strides[axis];
      rest = Math.floor(rest / shape[axis]);
    }
    return at;
  };
}

function gatherOnHost(gather: Gather, source: View, target: View): Paced {
  const { blocks, area, conjugate } = gather;
  const [from, to] = [source.storage.host, target.storage.host];
  const [order, starts] = [gather.order?.storage.host, gather.starts?.storage.host];
  const [parts, locate] = [partsOf(source.storage.dtype), locator(source)];
  function gatherBlock(block: number): void {
    let slot = block * area * parts;
    const first = starts ? starts[block] : block;
    const end = starts ? starts[block + 1] : block + 1;
    for (let within = 0; within < area; within++) {
      for (let part = 0; part < parts; part++) {
        // Adding to -0 changes nothing, not even a -0.
        let sum = -0;
        for (let at = first; at < end; at++) {
          sum += from[locate((order ? order[at] : at) * area + within) * parts + part];
        }
        to[slot++] = conjugate && part === 1 ? -sum : sum;
      }
    }
  }
  function gatherBlocks(first: number, end: number): void {
    for (let block = first; block < end; block++) gatherBlock(block);
  }
  return inPieces(blocks, gatherBlocks, 4 * area);
}

/** `values` as `gather` arranges them. Devices make it again whenever the values have changed. */
export function gatheredValues(values: View, gather: Gather): View {
  const { dtype } = values.storage;
  const count = gather.blocks * gather.area;
  const indices = [gather.order, gather.starts].filter((view) => view !== undefined);
  // A kernel cannot bind a storage of one element as an array.
  const length = Math.max(count, 2);
  const storage = new Derived(dtype, length, "gathered sparse values", values, (into, target) => {
    const source = simplest(values.storage.length === 1 ? into.snapshot(values) : values);
    const routine: RoutineDefinition = {
      kind: "gather values",
      operands: [
        { view: source, access: "read" },
        { view: { storage: target, ...packed([length]) }, access: "overwrite" },
        ...indices.map((view) => ({ view, access: "read" as const })),
      ],
      host:
        ([from, to]) =>
        () =>
          gatherOnHost(gather, from, to),
      gpu: ([from, to], context) => gatherOnGpu(context, gather, from, to),
    };
    into.add([], { kind: "routine", routine });
  });
  return { storage, ...packed([count]) };
}
