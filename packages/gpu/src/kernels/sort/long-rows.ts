// Sorts long rows by one byte of their ranks after another, from the lowest.
//
// A pass counts each tile's digits, scans the counts to learn where each tile's keys of each digit
// belong, and sends them there. It moves 20 bytes for a pair of 8, and no workgroup waits for another.
import type { Storage } from "../../tensor/storage.js";
import type { KernelBody, KernelBuilder } from "../builder.js";
import type { RoutineContext } from "../definitions.js";
import { striped } from "../prefix.js";
import { scanRows } from "../scan.js";
import { each, range } from "../text.js";
import { WORKGROUP_SIZE } from "../traits.js";
import { PairAccess, type Pairs, type Sort } from "./pairs.js";
import { NOWHERE, Tile, tileSizeFor } from "./tile.js";

export const DIGIT_BITS = 8;
/** Each thread looks after one. */
export const DIGITS = WORKGROUP_SIZE;

/** Gives each workgroup one tile. `code` declares `row`, `part`, `skipped`, `first` and `count`. */
export function splitRows(builder: KernelBuilder, { rows, source }: Sort, tile = "group") {
  const tileSize = tileSizeFor(builder.traits);
  const tilesInRow = Math.ceil(source.length / tileSize);
  const tiles = builder.parameter("tiles", tilesInRow);
  const length = builder.parameter("length", source.length);
  const code = `let row = ${tile} / ${tiles};
let part = ${tile} % ${tiles};
let skipped = part * ${tileSize}u;
let first = row * ${length} + skipped;
let count = min(${tileSize}u, ${length} - skipped);`;
  return { code, tiles, run: tileSize / WORKGROUP_SIZE, groups: rows * tilesInRow };
}

/** Where the thread's digit has its count for this tile. In this order, their scan gives places. */
function countIndex(tiles: string): string {
  return `(row * ${DIGITS}u + local) * ${tiles} + part`;
}

function digitsFrom(access: PairAccess, bit: number): (slot: string) => string {
  const word = access.builder.parameter("word", bit >> 5);
  const shift = access.builder.parameter("shift", bit & 31);
  return (slot) => `(${access.rank(`first + ${slot}`, word)} >> ${shift}) & ${DIGITS - 1}u`;
}

function countDigits(builder: KernelBuilder, pass: Sort, bit: number, counts: Storage): KernelBody {
  const digitOf = digitsFrom(new PairAccess(builder, pass), bit);
  // Going backwards leaves in the cache what the next kernel reads first.
  const { code, tiles, run, groups } = splitRows(builder, pass, "(groupCount - 1u - group)");
  const counters = builder.counters("counters", DIGITS);
  const body = `${code}
${each(run, (i) => `let digit${i} = ${digitOf(`min(${striped(i)}, count - 1u)`)};`)}
${counters.store("local", "0u")}
workgroupBarrier();
${each(run, (i) => `if (${striped(i)} < count) { ${counters.add(`digit${i}`, "1u")} }`)}
workgroupBarrier();
${builder.output("counts", counts, "u32")}[${countIndex(tiles)}] = ${counters.load("local")};`;
  return { workgroupSize: WORKGROUP_SIZE, groups, body };
}

function sendPairs(builder: KernelBuilder, pass: Sort, bit: number, starts: Storage): KernelBody {
  const access = new PairAccess(builder, pass);
  const { code, tiles, groups } = splitRows(builder, pass);
  const tile = new Tile(builder);
  const kept = builder.parameter("kept", pass.target.length);
  builder.workgroupVariable("leaps", `array<u32, ${DIGITS}>`);
  // A search finds the first slot with the thread's digit. All its keys go equally far from theirs.
  const body = `${code}
let start = ${builder.input("starts", starts, "u32")}[${countIndex(tiles)}];
${tile.label(digitsFrom(access, bit), { isFirst: true })}
${tile.order(`${DIGIT_BITS}u`)}
var below = 0u;
for (var jump = ${2 ** Math.floor(Math.log2(tileSizeFor(builder.traits)))}u; jump > 0u; jump = jump >> 1u) {
  let probe = min(below + jump, count);
  if ((tile[probe - 1u] >> 16u) < local) { below = probe; }
}
leaps[local] = start - below;
workgroupBarrier();
${tile.move(access.fields(), {
  destination(slot, entry) {
    const column = `leaps[${entry} >> 16u] + ${slot}`;
    return `select(${NOWHERE}, row * ${kept} + ${column}, ${column} < ${kept})`;
  },
  position: (slot) => `skipped + ${slot}`,
})}`;
  return { workgroupSize: WORKGROUP_SIZE, groups, body };
}

export function scratchPairs(
  context: RoutineContext,
  { rows, target }: Sort,
  length: number,
): Pairs {
  return {
    keys: context.scratch(target.keys.dtype, rows * length),
    positions: target.positions && context.scratch("u32", rows * length),
    length,
  };
}

/** Looks at only the lowest `bits` of the ranks. */
export function sortInPasses(context: RoutineContext, sort: Sort, bits: number): void {
  const { rows, source, target } = sort;
  // No pass may write what it reads, so in place there must be an even number.
  const multiple = source.keys === target.keys ? 2 : 1;
  const passes = multiple * Math.max(1, Math.ceil(bits / (multiple * DIGIT_BITS)));
  const spare = (): Pairs => scratchPairs(context, sort, source.length);
  const inTurn = [target.length === source.length ? target : spare(), spare()];
  const length = DIGITS * Math.ceil(source.length / tileSizeFor(context.traits));
  const [counts, starts] = range(2).map(() => context.scratch("u32", rows * length));
  let from = source;
  for (let left = passes - 1, bit = 0; left >= 0; left--, bit += DIGIT_BITS) {
    const pass = { ...sort, source: from, target: left === 0 ? target : inTurn[left % 2] };
    context.kernel((builder) => countDigits(builder, pass, bit, counts));
    scanRows(context, {
      reducer: "sum",
      exclusive: true,
      rows,
      length,
      source: counts,
      target: starts,
    });
    context.kernel((builder) => sendPairs(builder, pass, bit, starts));
    from = pass.target;
  }
}
