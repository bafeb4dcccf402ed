// Orders a tile in workgroup memory, four bits at a time, and then moves the pairs once.
//
// What is ordered are entries: 16 bits of a rank, above the slot in the tile that they came from. So
// the work is the same for every type of key, and for any data.
import type { KernelBuilder } from "../builder.js";
import { COUNTING, Prefix, runLengthFor, striped } from "../prefix.js";
import { each } from "../text.js";
import { type Traits, WORKGROUP_SIZE } from "../traits.js";
import type { Field } from "./pairs.js";

/** A thread's counts of the 16 digits lie in 8 lanes, two to a word: d below, and d + 8 above. */
const LANES = 8;
/** A gap after every 32 words keeps threads in different banks, down the lanes and along them. */
const LANE_PITCH = WORKGROUP_SIZE + 32;

export function tileSizeFor(traits: Traits): number {
  return runLengthFor(traits, 4) * WORKGROUP_SIZE;
}

/** Where a tile's pairs go. Both take the name of a slot. */
export interface Route {
  /** The index in the target for the entry that ended in this slot, or `NOWHERE`. */
  destination(slot: string, entry: string): string;
  /** The place in its row of the key that started in this slot. */
  position(slot: string): string;
}

export const NOWHERE = "0xffffffffu";

/** Its statements need the u32s `first`, the source's index of slot 0, and `count`, the slots in use. */
export class Tile {
  readonly #run: number;
  readonly #prefix: Prefix;

  constructor(builder: KernelBuilder) {
    this.#run = runLengthFor(builder.traits, 4);
    this.#prefix = new Prefix(builder, COUNTING);
    // The counts take the entries' place while those are in registers.
    const words = Math.max(this.#run * WORKGROUP_SIZE, LANES * LANE_PITCH);
    builder.workgroupVariable("tile", `array<u32, ${words}>`);
  }

  /** Gives each entry new `bits`. Slots that are not in use get the highest, and so stay last. */
  label(bits: (slot: string) => string, { isFirst }: { isFirst: boolean }): string {
    const label = (i: number): string => `
let slot${i} = ${isFirst ? striped(i) : `tile[${striped(i)}] & 0xffffu`};
let used${i} = min(slot${i}, count - 1u);
let bits${i} = select(0xffffu, ${bits(`used${i}`)}, slot${i} < count);`;
    return `{
${each(this.#run, label)}
${each(this.#run, (i) => `tile[${striped(i)}] = (bits${i} << 16u) | slot${i};`)}
}
workgroupBarrier();`;
  }

  /** Sorts the entries by the lowest `bits` of their labels, and keeps the order of equal ones. */
  order(bits: string): string {
    const run = this.#run;
    return `for (var shift = 16u; shift < 16u + ${bits}; shift += 4u) {
${each(run, (i) => `let entry${i} = tile[local * ${run}u + ${i}u];`)}
var lower = 0u;
var upper = 0u;
${each(run, (i) => this.#countDigit(i))}
workgroupBarrier();
let own = local + (local >> 5u);
${each(LANES, (lane) => `tile[own + ${lane * LANE_PITCH}u] = ((lower >> ${4 * lane}u) & 15u) | (((upper >> ${4 * lane}u) & 15u) << 16u);`)}
workgroupBarrier();
${this.#scanCounts()}
workgroupBarrier();
${each(run, (i) => `let place${i} = ((tile[own + (digit${i} & 7u) * ${LANE_PITCH}u] >> ((digit${i} & 8u) * 2u)) & 0xffffu) + equals${i};`)}
workgroupBarrier();
${each(run, (i) => `tile[place${i}] = entry${i};`)}
workgroupBarrier();
}`;
  }

  /** Each field passes through the tile, so that it is read in order and written in runs. */
  move(fields: readonly Field[], route: Route): string {
    const run = this.#run;
    const find = (i: number): string => `let entry${i} = tile[${striped(i)}];
let origin${i} = entry${i} & 0xffffu;
var place${i} = ${NOWHERE};
if (${striped(i)} < count) { place${i} = ${route.destination(striped(i), `entry${i}`)}; }`;
    const storeAll = (field: Field, word: (slot: string) => string): string =>
      each(
        run,
        (i) => `if (place${i} != ${NOWHERE}) { ${field.store(`place${i}`, word(`origin${i}`))} }`,
      );
    const moves = fields.map((field) => {
      const { load } = field;
      if (!load) return storeAll(field, (slot) => route.position(slot));
      return `{
${each(run, (i) => `let word${i} = ${load(`first + min(${striped(i)}, count - 1u)`)};`)}
workgroupBarrier();
${each(run, (i) => `tile[${striped(i)}] = word${i};`)}
workgroupBarrier();
${storeAll(field, (slot) => `tile[${slot}]`)}
}`;
    });
    return [each(run, find), ...moves].join("\n");
  }

  /** `lower` and `upper` count the thread's digits, in four bits each. */
  #countDigit(i: number): string {
    return `let digit${i} = (entry${i} >> shift) & 15u;
let nibble${i} = (digit${i} & 7u) * 4u;
let equals${i} = (select(lower, upper, digit${i} > 7u) >> nibble${i}) & 15u;
lower += select(1u << nibble${i}, 0u, digit${i} > 7u);
upper += select(0u, 1u << nibble${i}, digit${i} > 7u);`;
  }

  /** Turns each count into the number of entries with a lower digit, or that one in an earlier thread. */
  #scanCounts(): string {
    const counts = Array.from({ length: LANES }, (_, i) => `counted${i}`);
    return `let rake = (local >> 5u) * ${LANE_PITCH}u + (local & 31u) * ${LANES}u + ((local & 31u) >> 2u);
${each(LANES, (i) => `let ${counts[i]} = tile[rake + ${i}u];`)}
${this.#prefix.before("before", counts.join(" + "))}
before += ${this.#prefix.total} << 16u;
${each(LANES, (i) => `tile[rake + ${i}u] = before; before += ${counts[i]};`)}`;
  }
}
