// What scans and sorts share: tiles, of which each thread takes a run, and sums over earlier threads.
import type { KernelBuilder } from "./builder.js";
import { each } from "./text.js";
import { type Traits, WORKGROUP_SIZE } from "./traits.js";

/** A sort counts a thread's elements in four bits. A software adapter is slow to compile so many. */
const MOST_IN_RUN = { hardware: 15, software: 5 };
/** Room for guards. */
const SPARE_BYTES = 64;
const BRANCHES = 4;

/**
 * How many neighbouring elements each thread takes of a tile in workgroup memory, beside the three
 * more that it needs for sums. The number is odd, so that threads find theirs in different banks.
 */
export function runLengthFor({ software, workgroupBytes }: Traits, elementBytes: number): number {
  const room = Math.floor((workgroupBytes - SPARE_BYTES) / (WORKGROUP_SIZE * elementBytes)) - 3;
  return Math.min(MOST_IN_RUN[software ? "software" : "hardware"], Math.max(0, room - 1) | 1);
}

/** The thread's element number `i` of a tile, where neighbouring threads take neighbouring ones. */
export function striped(i: number): string {
  return `(local + ${i * WORKGROUP_SIZE}u)`;
}

export interface Monoid {
  readonly type: string;
  readonly identity: string;
  /** Takes names, the earlier value first. */
  merge(a: string, b: string): string;
}

export const COUNTING: Monoid = { type: "u32", identity: "0u", merge: (a, b) => `${a} + ${b}` };

/** Running sums over a workgroup's threads, in a fixed order. Control flow must be uniform. */
export class Prefix {
  readonly #sums: string;

  constructor(
    builder: KernelBuilder,
    readonly monoid: Monoid,
  ) {
    this.#sums = builder.name("sums");
    // The two halves are read and written in turn, which saves a barrier in each round.
    builder.workgroupVariable(this.#sums, `array<${monoid.type}, ${2 * WORKGROUP_SIZE}>`);
  }

  /** The last thread's sum. */
  get total(): string {
    return `${this.#sums}[${WORKGROUP_SIZE - 1}]`;
  }

  /**
   * Declares the variable `name` as the sum of the thread before, or `initial` in the first. A thread's
   * sum is that of `value` in the threads from `first` to itself. A barrier must precede another use.
   */
  before(
    name: string,
    value: string,
    { first = "0u", initial = this.monoid.identity } = {},
  ): string {
    const sums = this.#sums;
    const addBranch = (branch: number): string => `if (local >= ${first} + ${branch}u * gap) {
      let earlier = ${sums}[side + local - ${branch}u * gap];
      partial = ${this.monoid.merge("earlier", "partial")};
    }`;
    return `{
  var partial = ${value};
  var side = 0u;
  ${sums}[local] = partial;
  workgroupBarrier();
  for (var gap = 1u; gap < ${WORKGROUP_SIZE}u; gap = gap * ${BRANCHES}u) {
    ${each(BRANCHES - 1, (i) => addBranch(i + 1))}
    side = ${WORKGROUP_SIZE}u - side;
    ${sums}[side + local] = partial;
    workgroupBarrier();
  }
}
var ${name} = ${initial};
if (local > 0u) { ${name} = ${sums}[local - 1u]; }`;
  }
}
