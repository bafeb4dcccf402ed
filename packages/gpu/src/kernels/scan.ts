// Running sums, minima and maxima along packed rows.
//
// Short rows share a tile, and where there are many long ones a workgroup walks each. Otherwise the
// tiles' totals are scanned first, and each tile starts from its own. That reads the data twice, but
// no workgroup waits for another, and the order of the additions is fixed.
import { numberTypeOf } from "../compiler/value.js";
import { BYTES, type DType, partsOf } from "../tensor/dtype.js";
import type { Storage } from "../tensor/storage.js";
import type { KernelBody, KernelBuilder } from "./builder.js";
import type { RoutineContext } from "./definitions.js";
import { type Dialect, elementFrom } from "./dialect.js";
import { type Monoid, Prefix, runLengthFor, striped } from "./prefix.js";
import { each, range } from "./text.js";
import { WORKGROUP_SIZE } from "./traits.js";

/** So many rows fill a GPU. */
const MANY_ROWS = 512;
/** Walking so many tiles is as quick as two more kernels. */
const FEW_TILES = 3;

export interface Scan {
  readonly reducer: "sum" | "min" | "max";
  readonly exclusive: boolean;
  readonly rows: number;
  readonly length: number;
  readonly source: Storage;
  readonly target: Storage;
}

function monoidOf(dialect: Dialect, reducer: Scan["reducer"], dtype: DType): Monoid {
  const reduction = dialect.reduction(reducer, numberTypeOf(dtype));
  const byParts = (part: (index: number) => string): string =>
    elementFrom(dialect, dtype, range(partsOf(dtype)).map(part));
  return {
    type: dialect.typeOf(dtype),
    identity: byParts(() => reduction.identity),
    merge: (a, b) =>
      byParts((i) => reduction.merge(dialect.partOf(dtype, a, i), dialect.partOf(dtype, b, i))),
  };
}

function totalTiles(builder: KernelBuilder, scan: Scan, run: number, totals: Storage): KernelBody {
  const monoid = monoidOf(builder.dialect, scan.reducer, totals.dtype);
  const prefix = new Prefix(builder, monoid);
  const source = builder.elements("source", scan.source);
  const length = builder.parameter("length", scan.length);
  const tiles = builder.parameter("tiles", totals.length / scan.rows);
  // Nothing follows a row's last tile, so its total may be anything. Going backwards leaves in the
  // cache what the next kernel reads first.
  const body = `let tile = groupCount - 1u - group;
let skipped = tile % ${tiles} * ${run * WORKGROUP_SIZE}u;
let rowStart = tile / ${tiles} * ${length};
${each(run, (i) => `let x${i} = ${source.load(`rowStart + min(skipped + ${striped(i)}, ${length} - 1u)`)};`)}
var own = x0;
${each(run - 1, (i) => `own = ${monoid.merge("own", `x${i + 1}`)};`)}
${prefix.before("unused", "own")}
if (local == 0u) { ${builder.elements("totals", totals, { writable: true }).store("tile", prefix.total)} }`;
  return { workgroupSize: WORKGROUP_SIZE, groups: totals.length, body };
}

/** Scans the array `tile` in place, from `carry` and afresh at each multiple of `length`. */
function scanTile(prefix: Prefix, run: number, length: string, isExclusive: string): string {
  const { monoid } = prefix;
  const add = (i: number): string => `sum = ${monoid.merge("sum", `x${i}`)};`;
  const step = `column++; if (column == ${length}) { column = 0u; sum = ${monoid.identity}; }`;
  const addAndStore = (i: number): string =>
    `{ let old = sum; ${add(i)} tile[start + ${i}u] = select(sum, old, ${isExclusive}); }`;
  return `let start = local * ${run}u;
${each(run, (i) => `let x${i} = tile[start + ${i}u];`)}
var column = start % ${length};
var sum = ${monoid.identity};
if (local == 0u) { sum = carry; }
${each(run, (i) => `${add(i)} ${step}`)}
let firstInRow = (start + ${run}u - column) / ${run}u;
${prefix.before("before", "sum", { first: "firstInRow", initial: "carry" })}
carry = ${prefix.total};
column = start % ${length};
sum = before;
${each(run, (i) => `${addAndStore(i)} ${step}`)}`;
}

/** With `carries`, a workgroup takes one tile, and without them whole rows. */
function scanSpans(builder: KernelBuilder, scan: Scan, run: number, carries?: Storage): KernelBody {
  const tileSize = run * WORKGROUP_SIZE;
  const monoid = monoidOf(builder.dialect, scan.reducer, scan.source.dtype);
  builder.workgroupVariable("tile", `array<${monoid.type}, ${tileSize}>`);
  const source = builder.elements("source", scan.source);
  const target = builder.elements("results", scan.target, { writable: true });
  const rowsTogether = Math.max(1, Math.floor(tileSize / scan.length));
  const blockSize = rowsTogether * scan.length;
  const spansInBlock = carries ? carries.length / scan.rows : 1;
  const [length, size, block, spans, span, exclusive] = Object.entries({
    length: scan.length,
    size: scan.rows * scan.length,
    block: blockSize,
    spans: spansInBlock,
    span: carries ? tileSize : blockSize,
    exclusive: Number(scan.exclusive),
  }).map(([hint, value]) => builder.parameter(hint, value));
  const store = (i: number): string =>
    `if (${striped(i)} < left) { let result = tile[${striped(i)}]; ${target.store(`first + ${striped(i)}`, "result")} }`;
  const body = `let blockStart = group / ${spans} * ${block};
let spanStart = blockStart + group % ${spans} * ${span};
let end = min(spanStart + ${span}, min(blockStart + ${block}, ${size}));
var carry = ${carries ? builder.elements("carries", carries).load("group") : monoid.identity};
for (var first = spanStart; first < end; first += ${tileSize}u) {
  let left = end - first;
  ${each(run, (i) => `let loaded${i} = ${source.load(`first + min(${striped(i)}, left - 1u)`)};`)}
  ${each(run, (i) => `tile[${striped(i)}] = loaded${i};`)}
  workgroupBarrier();
  ${scanTile(new Prefix(builder, monoid), run, length, `${exclusive} != 0u`)}
  workgroupBarrier();
  ${each(run, store)}
}`;
  const groups = Math.ceil(scan.rows / rowsTogether) * spansInBlock;
  return { workgroupSize: WORKGROUP_SIZE, groups, body };
}

/** `source` and `target` are two storages of one type. */
export function scanRows(context: RoutineContext, scan: Scan): void {
  const dtype = scan.source.dtype === "f16" ? "f32" : scan.source.dtype;
  const run = runLengthFor(context.traits, BYTES[dtype]);
  const tiles = Math.ceil(scan.length / (run * WORKGROUP_SIZE));
  if (tiles <= FEW_TILES || scan.rows >= MANY_ROWS) {
    return context.kernel((builder) => scanSpans(builder, scan, run));
  }
  const [totals, carries] = range(2).map(() => context.scratch(dtype, scan.rows * tiles));
  context.kernel((builder) => totalTiles(builder, scan, run, totals));
  scanRows(context, { ...scan, exclusive: true, length: tiles, source: totals, target: carries });
  context.kernel((builder) => scanSpans(builder, scan, run, carries));
}
