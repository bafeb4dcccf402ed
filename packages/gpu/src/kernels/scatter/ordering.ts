// Orders a scatter's entries by the places that they go to, and keeps that order for later runs.
import type { Storage } from "../../tensor/storage.js";
import type { KernelBody, KernelBuilder } from "../builder.js";
import type { RoutineContext } from "../definitions.js";
import { sortRows } from "../sort/sort.js";
import { each, range } from "../text.js";
import { WORKGROUP_SIZE } from "../traits.js";

const COMPARED_IN_THREAD = 4;

export interface Ordering {
  /** The keys, rising. */
  readonly keys: Storage;
  /** Where each came from. Those of equal keys rise. */
  readonly positions: Storage;
}

/** Entries are ordered within each run of `size`, whose keys are then raised by `places` for each run before it. */
export interface Windows {
  readonly count: number;
  readonly size: number;
  readonly places: number;
}

/** Brings `known` up to date with `keys`, and clears `isOrdered` if that changes anything. */
function compareKeys(
  builder: KernelBuilder,
  keys: Storage,
  known: Storage,
  isOrdered: Storage,
  windows: Windows,
): KernelBody {
  const [fresh, old] = [builder.input("keys", keys, "u32"), builder.output("known", known, "u32")];
  const last = builder.parameter("last", keys.length - 1);
  const [size, places] = [windows.size, windows.places].map((n) => builder.parameter("window", n));
  const inGroup = COMPARED_IN_THREAD * WORKGROUP_SIZE;
  const load = (i: number): string =>
    `let at${i} = min(group * ${inGroup}u + local + ${i * WORKGROUP_SIZE}u, ${last});
let key${i} = firstKey + ${fresh}[at${i}];
let old${i} = ${old}[at${i}];`;
  const differences = range(COMPARED_IN_THREAD).map((i) => `key${i} != old${i}`);
  const body = `let firstKey = group * ${inGroup}u / ${size} * ${places};
${each(COMPARED_IN_THREAD, load)}
if (${differences.join(" || ")}) {
  ${each(COMPARED_IN_THREAD, (i) => `${old}[at${i}] = key${i};`)}
  ${builder.output("isOrdered", isOrdered, "i32")}[0] = 0;
}`;
  return { workgroupSize: WORKGROUP_SIZE, groups: Math.ceil(keys.length / inGroup), body };
}

/** A context whose kernels do nothing while the i32 in `flag` is 1. */
function unless(flag: Storage, context: RoutineContext): RoutineContext {
  return {
    ...context,
    kernel: (write) =>
      context.kernel((builder) => {
        const exit = builder.returnUnless(`(1 - ${builder.input("skips", flag, "i32")}[0])`);
        const own = write(builder);
        return { ...own, body: `${exit}\n{\n${own.body}\n}` };
      }),
  };
}

/**
 * Sorts `keys` only if they differ from those that it last sorted.
 * @param room the length of the arrays that it gives
 */
export function orderingOf(
  context: RoutineContext,
  keys: Storage,
  windows: Windows,
  room: number,
): Ordering {
  const { length } = keys;
  const [known, isOrdered] = [context.kept("u32", length), context.kept("i32", 1)];
  const ordering = { keys: context.kept("u32", room), positions: context.kept("u32", room) };
  context.kernel((builder) => compareKeys(builder, keys, known, isOrdered, windows));
  sortRows(
    unless(isOrdered, context),
    { rows: 1, source: { keys: known, length }, target: { ...ordering, length } },
    32 - Math.clz32(windows.count * windows.places - 1),
  );
  context.kernel((builder) => ({
    workgroupSize: 1,
    groups: 1,
    body: `${builder.output("isOrdered", isOrdered, "i32")}[0] = 1;`,
  }));
  return ordering;
}
