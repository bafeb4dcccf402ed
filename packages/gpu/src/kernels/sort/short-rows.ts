// Sorts rows that fit a workgroup, several to each, in one kernel.
import type { KernelBody, KernelBuilder } from "../builder.js";
import { each, range } from "../text.js";
import { WORKGROUP_SIZE } from "../traits.js";
import { PairAccess, type Sort } from "./pairs.js";
import { NOWHERE, Tile, tileSizeFor } from "./tile.js";

/** Gives each workgroup as many rows as fit in `room`. `code` declares `firstRow`, `first` and `count`. */
function shareRows(builder: KernelBuilder, { rows, source, target }: Sort, room: number) {
  const rowsTogether = Math.min(rows, Math.floor(room / source.length));
  const together = builder.parameter("together", rowsTogether);
  const length = builder.parameter("length", source.length);
  const code = `let firstRow = group * ${together};
let first = firstRow * ${length};
let count = min(${together}, ${builder.parameter("rows", rows)} - firstRow) * ${length};`;
  const kept = builder.parameter("kept", target.length);
  return { code, length, kept, rowsTogether, groups: Math.ceil(rows / rowsTogether) };
}

/** A thread takes one key, and counts those of its row that go before it. */
export function sortByCounting(builder: KernelBuilder, sort: Sort): KernelBody {
  const access = new PairAccess(builder, sort);
  const { words } = access;
  const fields = access.fields();
  const { code, length, kept, groups } = shareRows(builder, sort, WORKGROUP_SIZE);
  builder.workgroupVariable("ranks", `array<u32, ${words * WORKGROUP_SIZE}>`);
  const rankOf = (slot: string, word: number): string =>
    `ranks[${slot} + ${word * WORKGROUP_SIZE}u]`;
  const goesBefore = range(words).reduce(
    (onTie, word) => `select(other${word} < own${word}, ${onTie}, other${word} == own${word})`,
    "j < column",
  );
  const body = `${code}
let slot = min(local, count - 1u);
let row = slot / ${length};
let column = slot - row * ${length};
${fields.map(({ load }, i) => `let field${i} = ${load?.("first + slot") ?? "column"};`).join("\n")}
${each(words, (word) => `let own${word} = ${access.rank("first + slot", `${word}u`)};`)}
${each(words, (word) => `${rankOf("local", word)} = own${word};`)}
workgroupBarrier();
var place = 0u;
for (var j = 0u; j < ${length}; j++) {
  ${each(words, (word) => `let other${word} = ${rankOf("slot - column + j", word)};`)}
  place += u32(${goesBefore});
}
if (local < count && place < ${kept}) {
  ${fields.map((field, i) => field.store(`(firstRow + row) * ${kept} + place`, `field${i}`)).join("\n")}
}`;
  return { workgroupSize: WORKGROUP_SIZE, groups, body };
}

/** Sorts a whole tile by its keys, 16 bits at a time, and last by the rows that they belong to. */
export function sortInTiles(builder: KernelBuilder, sort: Sort): KernelBody {
  const access = new PairAccess(builder, sort);
  const tile = new Tile(builder);
  const share = shareRows(builder, sort, tileSizeFor(builder.traits));
  const { length, kept } = share;
  const rowBits = builder.parameter("rowBits", 32 - Math.clz32(share.rowsTogether - 1));
  const chunks = 2 * access.words;
  const chunkOf = (slot: string, word: string, shift: string): string =>
    `(${access.rank(`first + ${slot}`, word)} >> ${shift}) & 0xffffu`;
  const nextLabel = (slot: string): string =>
    `select(${chunkOf(slot, "chunk / 2u", "(chunk % 2u * 16u)")}, ${slot} / ${length}, isRow)`;
  const body = `${share.code}
${tile.label((slot) => chunkOf(slot, "0u", "0u"), { isFirst: true })}
for (var chunk = 1u; chunk <= ${chunks + 1}u; chunk++) {
  ${tile.order(`select(16u, ${rowBits}, chunk > ${chunks}u)`)}
  let isRow = chunk == ${chunks}u;
  if (chunk < ${chunks}u + min(${rowBits}, 1u)) { ${tile.label(nextLabel, { isFirst: false })} }
}
${tile.move(access.fields(), {
  destination: (slot) =>
    `select(${NOWHERE}, (firstRow + ${slot} / ${length}) * ${kept} + ${slot} % ${length}, ${slot} % ${length} < ${kept})`,
  position: (slot) => `${slot} % ${length}`,
})}`;
  return { workgroupSize: WORKGROUP_SIZE, groups: share.groups, body };
}
