// How a workgroup's threads combine their accumulators: by a wide tree, in a fixed order. Barriers
// cost more than additions, and a solver's step waits for several of these trees in a row.
// Control flow must be uniform around all of this.
import type { Accumulator } from "./accumulators.js";
import type { Dialect } from "./dialect.js";

type Subgroups = NonNullable<Dialect["subgroups"]>;

/** Which threads combine: `count` of them, `step` apart, among which this one is number `lane`. */
export interface Team {
  readonly lane: string;
  readonly count: string;
  readonly step: string;
}

class Tree {
  readonly branches: number;

  constructor(
    readonly accumulators: readonly Accumulator[],
    places: number,
  ) {
    // In software f64, it is the additions that cost more.
    const isSlow = accumulators.some(
      ({ builder, tally }) => tally.type === "f64" && builder.traits.emulatesF64,
    );
    this.branches = isSlow ? 4 : 16;
    for (const { builder, name, reducer } of accumulators) {
      builder.workgroupVariable(`${name}_shared`, `array<${reducer.type}, ${places}>`);
    }
  }

  publish(place = "local"): string {
    return this.#each(({ name }) => `${name}_shared[${place}] = ${name};`);
  }

  adopt(thread: string): string {
    return this.#each(({ name }) => `${name} = ${name}_shared[${thread}];`);
  }

  merge(thread: string): string {
    return this.#each(
      ({ name, reducer }) =>
        `{ let other = ${name}_shared[${thread}]; ${name} = ${reducer.merge(name, "other")}; }`,
    );
  }

  /** Narrows `width` lanes' results down to those of the first `survivors`. */
  level({ lane, step }: Omit<Team, "count">, width: string, survivors: string): string {
    return `workgroupBarrier();
if (${lane} < ${survivors}) {
  for (var branch = 1u; branch < ${this.branches}u; branch++) {
    let gap = branch * ${survivors};
    if (${lane} + gap < ${width}) { ${this.merge(`local + gap * ${step}`)} }
  }
  ${this.publish()}
}`;
  }

  #each(write: (accumulator: Accumulator) => string): string {
    return this.accumulators.map(write).join("\n");
  }
}

/** Adds levels until a team has at most `most` results, and counts them in a new variable `width`. */
function narrow(tree: Tree, team: Team, most: number, width: string): string {
  const { branches } = tree;
  return `${tree.publish()}
var ${width} = ${team.count};
while (${width} > ${most}u) {
  let survivors = (${width} + ${branches - 1}u) / ${branches}u;
  ${tree.level(team, width, "survivors")}
  ${width} = survivors;
}`;
}

/** Leaves each team's result in its lane 0. */
export function combineInTeams(
  accumulators: readonly Accumulator[],
  workgroupSize: number,
  team: Team,
): string {
  return `{\n${narrow(new Tree(accumulators, workgroupSize), team, 1, "width")}\n}`;
}

/** Leaves each subgroup's result in all of its threads, with no barrier. */
function combineInSubgroups(accumulators: readonly Accumulator[], subgroups: Subgroups): string {
  const merges = accumulators.map(({ name, reducer }) => {
    const words = reducer.toWords(name).map((word) => subgroups.exchange(word, "mask"));
    return `{ let other = ${reducer.fromWords(words)}; ${name} = ${reducer.merge(name, "other")}; }`;
  });
  return `for (var mask = ${subgroups.size / 2}u; mask > 0u; mask = mask / 2u) {
${merges.join("\n")}
}`;
}

/** Leaves the workgroup's result in the threads where `wanted` holds. */
export function combineInWorkgroup(
  accumulators: readonly Accumulator[],
  workgroupSize: number,
  wanted: string,
): string {
  if (accumulators.length === 0) return "";
  const { subgroups } = accumulators[0].builder.dialect;
  const size = subgroups && workgroupSize % subgroups.size === 0 ? subgroups.size : 1;
  const tree = new Tree(accumulators, workgroupSize / size);
  const narrowed =
    size > 1
      ? `${combineInSubgroups(accumulators, subgroups!)}
if (local % ${size}u == 0u) { ${tree.publish(`local / ${size}u`)} }
let width = ${workgroupSize / size}u;`
      : narrow(
          tree,
          { lane: "local", count: `${workgroupSize}u`, step: "1u" },
          tree.branches,
          "width",
        );
  // Whoever wants the result does the last level alone, which saves a barrier.
  return `{
${narrowed}
workgroupBarrier();
if (${wanted}) {
  ${tree.adopt("0")}
  for (var thread = 1u; thread < width; thread++) { ${tree.merge("thread")} }
}
}`;
}
