// Keeps the k first-ranked pairs of each tile, in the order in which they lie.
//
// It finds the k-th rank a byte at a time, from the highest. Each thread holds a run of ranks, and two
// sets of them as bits: `taken`, which are surely kept, and `tied`, which so far equal the k-th.
import type { Counters, KernelBody, KernelBuilder } from "../builder.js";
import { COUNTING, Prefix } from "../prefix.js";
import { each, range } from "../text.js";
import { WORKGROUP_SIZE } from "../traits.js";
import { DIGIT_BITS, DIGITS, splitRows } from "./long-rows.js";
import { PairAccess, type Sort } from "./pairs.js";

const digitOf = (i: number): string => `((rank${i} >> shift) & ${DIGITS - 1}u)`;

/** A streak of one digit is added at once, or sorted and equal keys would queue for one counter. */
function countTied(counters: Counters, run: number): string {
  const count = (i: number): string => `if ((tied & ${2 ** i}u) != 0u) {
  let digit = ${digitOf(i)};
  if (digit != current && streak > 0u) { ${counters.add("current", "streak")} streak = 0u; }
  current = digit;
  streak++;
}`;
  return `${counters.store("local", "0u")}
workgroupBarrier();
if (tied != 0u) {
  var current = 0u;
  var streak = 0u;
  ${each(run, count)}
  ${counters.add("current", "streak")}
}
workgroupBarrier();`;
}

/** Finds the digit of the last that is `wanted` among the tied, and settles those with another. */
function breakTies(counters: Counters, prefix: Prefix, run: number): string {
  const bitsWhere = (comparison: string): string =>
    range(run)
      .map((i) => `select(0u, ${2 ** i}u, ${digitOf(i)} ${comparison} cut)`)
      .join(" | ");
  return `let equals = ${counters.load("local")};
${prefix.before("ahead", "equals")}
if (ahead < wanted && wanted <= ahead + equals) { verdict = vec2u(local, ahead); }
workgroupBarrier();
let cut = verdict.x;
wanted = wanted - verdict.y;
if (tied != 0u) {
  taken = taken | (tied & (${bitsWhere("<")}));
  tied = tied & (${bitsWhere("==")});
}`;
}

/** The target's rows have k places for each tile, or as many as a shorter last one has keys. */
export function selectInTiles(builder: KernelBuilder, sort: Sort, k: number): KernelBody {
  const access = new PairAccess(builder, sort);
  const { code, run, groups } = splitRows(builder, sort);
  const counters = builder.counters("counters", DIGITS);
  const prefix = new Prefix(builder, COUNTING);
  builder.workgroupVariable("verdict", "vec2u");
  const most = builder.parameter("most", k);
  const stores = access
    .fields()
    .map((field) =>
      field.store("place", field.load?.("first + start + i") ?? "skipped + start + i"),
    );
  const body = `${code}
let start = local * ${run}u;
var wanted = min(${most}, count);
var taken = 0u;
var tied = (1u << min(${run}u, count - min(start, count))) - 1u;
for (var words = ${access.words}u; words > 0u; words = words - 1u) {
  ${each(run, (i) => `let rank${i} = ${access.rank(`first + min(start + ${i}u, count - 1u)`, "words - 1u")};`)}
  for (var settled = ${DIGIT_BITS}u; settled <= 32u; settled += ${DIGIT_BITS}u) {
    let shift = 32u - settled;
    ${countTied(counters, run)}
    ${breakTies(counters, prefix, run)}
  }
}
let both = taken | (tied << 16u);
${prefix.before(
  "before",
  range(run)
    .map((i) => `((both >> ${i}u) & 0x10001u)`)
    .join(" + "),
)}
let base = row * ${builder.parameter("kept", sort.target.length)} + part * ${most};
for (var i = 0u; ((taken | tied) >> i) != 0u; i++) {
  let flags = (both >> i) & 0x10001u;
  if (flags == 1u || (flags != 0u && (before >> 16u) < wanted)) {
    let place = base + (before & 0xffffu) + min(before >> 16u, wanted);
    ${stores.join("\n")}
  }
  before += flags;
}`;
  return { workgroupSize: WORKGROUP_SIZE, groups, body };
}
