// Combines values into their places in a fixed order, with as much work for each thread whatever the
// indices are.
//
//   ordered keys   | 0 0 1 2 | 2 2 2 2 | 2 3 3 4 |     a chunk for each thread
//   next level       –     2   2     2   2     –
//
// A streak of one key that lies within a chunk goes to its place at once. One that crosses an edge
// leaves its pieces to the next level, in two entries for each chunk. So each place is written once.
import { emptyResultOf, numberTypeOf } from "../../compiler/value.js";
import { BYTES, partsOf } from "../../tensor/dtype.js";
import { roundUp } from "../../tensor/layout.js";
import type { Storage } from "../../tensor/storage.js";
import type { KernelBody, KernelBuilder } from "../builder.js";
import type { RoutineContext } from "../definitions.js";
import { elementFrom } from "../dialect.js";
import { each, range } from "../text.js";
import { WORKGROUP_SIZE } from "../traits.js";
import { orderingOf, type Windows } from "./ordering.js";

/** A thread's entries. Their loads are in flight together, and their keys fill a sector of memory. */
const CHUNK = 8;
/** So many bytes of values stay in a GPU's cache while they are gathered. */
const WINDOW_BYTES = 2 ** 24;
/** The key of an entry that holds nothing. */
const VACANT = "0xffffffffu";

export type Combine = "assign" | "add" | "min" | "max";

/** Values with three axes: outer, entry and inner. A stride of 0 repeats them. */
export interface Values {
  readonly storage: Storage;
  readonly strides: readonly number[];
}

/** out[o, keys[entry], i] ← that, combined with values[o, entry, i], for each entry in turn. */
export interface Scatter {
  readonly combine: Combine;
  readonly out: Storage;
  /** Of `out`, which is packed. */
  readonly shape: readonly [outer: number, places: number, inner: number];
  /** All in range. */
  readonly keys: Storage;
  readonly values: Values;
}

/** Entries whose equal keys lie together. */
interface Level {
  readonly count: number;
  /** Padded to whole chunks, as `positions` is. */
  readonly keys: Storage;
  /** The entry of `values` for each key, if not its own. */
  readonly positions?: Storage;
  readonly values: Values;
}

/** Defines `merged(earlier, later)`, and gives the element that changes nothing as `earlier`. */
function defineMerge(builder: KernelBuilder, { combine, out: { dtype } }: Scatter): string {
  const { dialect } = builder;
  const [type, real] = [dialect.typeOf(dtype), numberTypeOf(dtype)];
  const parts = range(partsOf(dtype)).map((part) => {
    const [a, b] = ["earlier", "later"].map((name) => dialect.partOf(dtype, name, part));
    return combine === "assign" ? b : dialect.apply(combine, real, [a, b]);
  });
  const body = `return ${elementFrom(dialect, dtype, parts)};`;
  builder.define("merged", { earlier: type, later: type }, body, type);
  const isExtreme = combine === "min" || combine === "max";
  const identity = builder.constant(real, isExtreme ? emptyResultOf(combine, real) : -0);
  return elementFrom(dialect, dtype, Array<string>(parts.length).fill(identity));
}

/** Declares `chunkKeys` and `chunkValues`, for the entries from `first` on. */
function loadChunk(builder: KernelBuilder, { count, keys, positions, values }: Level): string {
  const wide = (hint: string, storage: Storage) => {
    const array = builder.input(hint, storage, "vec4u");
    return {
      code: each(CHUNK / 4, (i) => `let ${hint}${i} = ${array}[first / 4u + ${i}u];`),
      words: range(CHUNK).map((i) => `${hint}${i >> 2}.${"xyzw"[i & 3]}`),
    };
  };
  const loadedKeys = wide("keys", keys);
  const entries = positions
    ? wide("positions", positions)
    : { code: "", words: range(CHUNK).map((i) => `first + ${i}u`) };
  const [outer, entry, inner] = values.strides.map((stride) => builder.parameter("stride", stride));
  const last = builder.parameter("last", count - 1);
  const elements = builder.elements("values", values.storage);
  return `${loadedKeys.code}
${entries.code}
let base = outer * ${outer} + inner * ${inner};
${each(CHUNK, (i) => `let source${i} = base + min(${entries.words[i]}, ${last}) * ${entry};`)}
var chunkKeys = array(${loadedKeys.words.join(", ")});
var chunkValues = array(${range(CHUNK)
    .map((i) => elements.load(`source${i}`))
    .join(", ")});`;
}

function combineChunks(
  builder: KernelBuilder,
  scatter: Scatter,
  level: Level,
  next: Level,
): KernelBody {
  const [outers, places, inners] = scatter.shape;
  const threads = outers * (next.count / 2) * inners;
  const [count, chunks, width, length] = [level.count, next.count / 2, inners, places].map(
    (value) => builder.parameter("length", value),
  );
  const identity = defineMerge(builder, scatter);
  const keys = builder.input("keys", level.keys, "vec4u");
  const out = builder.elements("out", scatter.out, { writable: true });
  const nextKeys = builder.output("nextKeys", next.keys, "u32");
  const pieces = builder.elements("pieces", next.values.storage, { writable: true });
  const endStreak = `if (beganEarlier) {
  headKey = key;
  head = total;
  beganEarlier = false;
} else if (key != ${VACANT}) {
  let place = (outer * ${length} + key) * ${width} + inner;
  let result = ${scatter.combine === "assign" ? "total" : `merged(${out.load("place")}, total)`};
  ${out.store("place", "result")}
}`;
  const body = `let thread = group * ${WORKGROUP_SIZE}u + local;
if (thread >= ${builder.parameter("threads", threads)}) { return; }
let inner = thread % ${width};
let chunk = thread / ${width} % ${chunks};
let outer = thread / ${width} / ${chunks};
let first = chunk * ${CHUNK}u;
let end = min(first + ${CHUNK}u, ${count});
let identity = ${identity};
var key = ${keys}[first / 4u].x;
var total = identity;
var beganEarlier = first > 0u && ${keys}[first / 4u - 1u].w == key;
var headKey = ${VACANT};
var head = identity;
${loadChunk(builder, level)}
for (var i = 0u; i < ${CHUNK}u; i++) {
  if (first + i < end) {
    if (chunkKeys[i] != key) {
      ${endStreak}
      key = chunkKeys[i];
      total = identity;
    }
    total = merged(total, chunkValues[i]);
  }
}
let goesOn = end < ${count} && ${keys}[end / 4u].x == key;
if (!goesOn) {
  ${endStreak}
} else if (beganEarlier) {
  headKey = key;
}
if (${chunks} == 1u) { return; }
let piece = 2u * (thread - inner) + inner;
${pieces.store("piece", "head")}
${pieces.store(`piece + ${width}`, "total")}
if (outer == 0u && inner == 0u) {
  ${nextKeys}[2u * chunk] = headKey;
  ${nextKeys}[2u * chunk + 1u] = select(${VACANT}, key, goesOn);
}`;
  return { workgroupSize: WORKGROUP_SIZE, groups: Math.ceil(threads / WORKGROUP_SIZE), body };
}

function combineLevels(context: RoutineContext, scatter: Scatter, level: Level): void {
  const [outers, , inners] = scatter.shape;
  const { dtype } = scatter.out;
  const count = 2 * Math.ceil(level.count / CHUNK);
  const isLast = level.count <= CHUNK;
  const pieces = isLast ? 1 : outers * count * inners;
  const storage = context.scratch(dtype === "f16" ? "f32" : dtype, pieces);
  const keys = context.scratch("u32", roundUp(count, CHUNK));
  const next = { count, keys, values: { storage, strides: [count * inners, inners, 1] } };
  context.kernel((builder) => combineChunks(builder, scatter, level, next));
  if (!isLast) combineLevels(context, scatter, next);
}

/** Single values that are gathered from beyond the cache waste most of each sector. */
function windowsOf({
  combine,
  out,
  shape: [outers, places, inners],
  keys,
  values,
}: Scatter): Windows {
  const size = WINDOW_BYTES / BYTES[out.dtype];
  const count = Math.ceil(keys.length / size);
  const gathersSingles = outers * inners === 1 && values.strides[1] !== 0;
  const pays = combine !== "assign" && gathersSingles && 2 * count * places <= keys.length;
  return pays ? { count, size, places } : { count: 1, size: keys.length, places };
}

/** A kernel with a thread for each `place`. */
function forPlaces(builder: KernelBuilder, places: number, work: string): KernelBody {
  const body = `let place = group * ${WORKGROUP_SIZE}u + local;
if (place >= ${builder.parameter("places", places)}) { return; }
${work}`;
  return { workgroupSize: WORKGROUP_SIZE, groups: Math.ceil(places / WORKGROUP_SIZE), body };
}

/** Each window's entries go to places of its own, which are merged at the end. */
function combineWindows(
  context: RoutineContext,
  scatter: Scatter,
  level: Level,
  { count, places }: Windows,
): void {
  const { dtype } = scatter.out;
  const partial = context.scratch(dtype === "f16" ? "f32" : dtype, count * places);
  context.kernel((builder) => {
    const { store } = builder.elements("partial", partial, { writable: true });
    return forPlaces(
      builder,
      count * places,
      `let none = ${defineMerge(builder, scatter)};\n${store("place", "none")}`,
    );
  });
  combineLevels(context, { ...scatter, out: partial, shape: [1, count * places, 1] }, level);
  context.kernel((builder) => {
    defineMerge(builder, scatter);
    const out = builder.elements("out", scatter.out, { writable: true });
    const [step, end] = [places, count * places].map((n) => builder.parameter("length", n));
    const work = `var total = ${out.load("place")};
for (var at = place; at < ${end}; at += ${step}) {
  total = merged(total, ${builder.elements("partial", partial).load("at")});
}
${out.store("place", "total")}`;
    return forPlaces(builder, places, work);
  });
}

export function scatterInOrder(context: RoutineContext, scatter: Scatter): void {
  const [{ keys, values }, windows] = [scatter, windowsOf(scatter)];
  const ordering = orderingOf(context, keys, windows, roundUp(keys.length, CHUNK));
  const level = { ...ordering, count: keys.length, values };
  if (windows.count === 1) combineLevels(context, scatter, level);
  else combineWindows(context, scatter, level, windows);
}
