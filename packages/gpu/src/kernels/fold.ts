// Reductions along some axes. A team of threads makes each result, and a workgroup holds several
// teams, laid out so that neighbouring threads load neighbouring elements:
//
//   reducing rows:     | team 0 … | team 1 … |        reducing columns:  | 0 1 2 3 | 0 1 2 3 | …
//
// With too few results to fill the GPU, each is split over several workgroups, and a second kernel
// merges the pieces.
import { type Kernel, writtenBy } from "../compiler/forward.js";
import type { Iteration } from "../compiler/iteration.js";
import { Scratch } from "../compiler/statement.js";
import { sizeOf } from "../tensor/layout.js";
import { Accumulator } from "./accumulators.js";
import type { KernelBuilder, KernelFactory } from "./builder.js";
import { combineInTeams } from "./combine.js";
import { elementFrom } from "./dialect.js";
import { computeScalars, guardOf } from "./frame.js";
import { type Scope, unraveller } from "./printer.js";
import { type Traits, WORKGROUP_SIZE } from "./traits.js";
import { rootScope, unrollingFor, visitElements } from "./visit.js";

const ENOUGH_GROUPS = { hardware: 1024, software: 4 };
const ELEMENTS_PER_THREAD = 16;
/** Longer runs of additions in one thread lose accuracy. */
const MOST_PER_THREAD = 2048;
const WORDS_PER_TALLY = 4;

interface Teams {
  readonly results: number;
  readonly size: number;
  /** Whether a team's threads are neighbours. */
  readonly adjacent: boolean;
  readonly pieces: number;
}

function powerOfTwoAtLeast(value: number): number {
  return 2 ** Math.ceil(Math.log2(Math.max(1, value)));
}

function teamsFor(results: number, length: number, adjacent: boolean, { software }: Traits): Teams {
  const wanted = powerOfTwoAtLeast(length / ELEMENTS_PER_THREAD);
  const size = adjacent
    ? Math.min(WORKGROUP_SIZE, Math.max(wanted, Math.min(8, powerOfTwoAtLeast(length))))
    : Math.min(wanted, WORKGROUP_SIZE / Math.min(64, powerOfTwoAtLeast(results)));
  const groups = Math.ceil((results * size) / WORKGROUP_SIZE);
  const enough = ENOUGH_GROUPS[software ? "software" : "hardware"];
  const useful = Math.min(enough / groups, length / size / ELEMENTS_PER_THREAD);
  const pieces = Math.max(1, Math.floor(useful), Math.floor(length / size / MOST_PER_THREAD));
  return { results, size, adjacent, pieces };
}

/** Whether the largest input is packed more tightly along the reduced axes than along the others. */
function reducesRows({ outer, inner }: Iteration): boolean {
  const pace = (strides: readonly number[]): number =>
    Math.min(...strides.map((s) => Math.abs(s) || Infinity));
  const paces = inner.strides.map((strides, i) => [pace(strides), pace(outer.strides[i])]);
  const [along, across] = paces.find((pair) => pair.every(Number.isFinite)) ?? paces[0];
  return along <= across;
}

/** The names of u32s: a thread takes elements `start`, `start + hop`, … of one piece of one result. */
const NAMES = { results: "results", result: "result", piece: "piece", start: "start", hop: "hop" };

interface Stage extends Readonly<typeof NAMES> {
  readonly builder: KernelBuilder;
  readonly uniforms: Scope;
  readonly accumulators: readonly Accumulator[];
  /** Those of `result`. */
  readonly coordinates: readonly string[];
}

class FoldGenerator<Source> {
  constructor(
    readonly factory: KernelFactory<Source>,
    readonly kernel: Kernel,
    readonly iteration: Iteration,
  ) {}

  generate(): Source[] {
    const { outer, inner } = this.iteration;
    const { traits } = this.factory;
    const teams = teamsFor(
      sizeOf(outer.shape),
      sizeOf(inner.shape),
      reducesRows(this.iteration),
      traits,
    );
    const readInputs = (stage: Stage): string => this.#readInputs(stage);
    const storeResults = (stage: Stage): string => this.#storeResults(stage);
    if (teams.pieces === 1) return [this.#stage(this.kernel, teams, readInputs, storeResults)];

    const plane = teams.results * teams.pieces;
    const tallies = this.kernel.folds.flatMap((fold) => fold.tallies);
    const saved = new Scratch("u32", plane * tallies.length * WORDS_PER_TALLY, "temporary");
    function eachPiece(
      { builder, accumulators, results, result }: Stage,
      piece: string,
      verb: "save" | "mergeSaved",
    ): string {
      const array = builder[verb === "save" ? "output" : "input"]("pieces", saved, "u32");
      const stride = builder.parameter("plane", plane);
      const index = (i: number): string =>
        `${i * WORDS_PER_TALLY}u * ${stride} + ${piece} * ${results} + ${result}`;
      return accumulators.map((each, i) => each[verb](array, index(i), stride)).join("\n");
    }
    const readPieces = (stage: Stage): string =>
      `for (var i = ${stage.start}; i < ${stage.builder.parameter("pieces", teams.pieces)}; i += ${stage.hop}) {
        ${eachPiece(stage, "i", "mergeSaved")}
      }`;
    // The second kernel stores the scalars, so that both see the same ones.
    const first = { ...this.kernel, scalarStores: [] };
    const merging = { ...teamsFor(teams.results, teams.pieces, false, traits), pieces: 1 };
    return [
      this.#stage(first, teams, readInputs, (stage) => eachPiece(stage, stage.piece, "save")),
      this.#stage(this.kernel, merging, readPieces, storeResults),
    ];
  }

  /** `gather` adds up a thread's elements; `deliver` runs in each team's lane 0. */
  #stage(
    kernel: Kernel,
    teams: Teams,
    gather: (stage: Stage) => string,
    deliver: (stage: Stage) => string,
  ): Source {
    const builder = this.factory.start(writtenBy(this.kernel));
    const uniforms = rootScope(builder, this.iteration);
    const scalars = computeScalars(kernel, uniforms);
    const tallies = kernel.folds.flatMap((fold) => fold.tallies);
    const accumulators = tallies.map((tally) => new Accumulator(builder, tally));
    const { results, result, piece, start, hop } = NAMES;
    const { code, coordinates } = unraveller(builder, this.iteration.outer.shape)(result);
    const stage = { ...NAMES, builder, uniforms, accumulators, coordinates };
    const perGroup = WORKGROUP_SIZE / teams.size;
    const groupsPerPiece = Math.ceil(teams.results / perGroup);
    const body = `${scalars}
let ${results} = ${builder.parameter("results", teams.results)};
let teamSize = ${builder.parameter("teamSize", teams.size)};
let teams = ${builder.parameter("teams", perGroup)};
let groupsPerPiece = ${builder.parameter("groupsPerPiece", groupsPerPiece)};
let lane = ${teams.adjacent ? "local % teamSize" : "local / teams"};
let ${result} = group % groupsPerPiece * teams + ${teams.adjacent ? "local / teamSize" : "local % teams"};
let ${piece} = group / groupsPerPiece;
let ${start} = ${piece} * teamSize + lane;
let ${hop} = ${builder.parameter("hop", teams.size * teams.pieces)};
let works = ${result} < ${results} && ${guardOf(kernel, uniforms)};
${code}
${accumulators.map((accumulator) => accumulator.start()).join("\n")}
if (works) {
  ${gather(stage)}
}
${combineInTeams(accumulators, WORKGROUP_SIZE, { lane: "lane", count: "teamSize", step: teams.adjacent ? "1u" : "teams" })}
if (works && lane == 0u) {
  ${deliver(stage)}
}`;
    return builder.build({
      workgroupSize: WORKGROUP_SIZE,
      groups: groupsPerPiece * teams.pieces,
      body,
    });
  }

  #readInputs({ builder, uniforms, accumulators, coordinates, start, hop }: Stage): string {
    const { shape } = this.iteration.inner;
    const length = builder.parameter("length", sizeOf(shape));
    const unravel = unraveller(builder, shape);
    const loop = (count: number): string => {
      const positions = Array.from({ length: count }, (_, n) => `i + ${n}u * ${hop}`);
      const places = positions.map(unravel);
      const visits = places.map((place, n) => ({
        scope: uniforms.child([...coordinates, ...place.coordinates]),
        position: positions[n],
      }));
      return `for (; ${positions.at(-1)} < ${length}; i += ${count}u * ${hop}) {
        ${places.map(({ code }) => code).join("\n")}
        ${visitElements(this.kernel, accumulators, visits)}
      }`;
    };
    return [
      `var i = ${start};`,
      ...[...new Set([unrollingFor(this.kernel, builder.traits), 1])].map(loop),
    ].join("\n");
  }

  #storeResults({ builder, uniforms: { addressing }, accumulators, coordinates }: Stage): string {
    const results = accumulators.map(({ result }) => result);
    return this.kernel.folds
      .map(({ target, tallies }) => {
        const element = elementFrom(
          builder.dialect,
          target.storage.dtype,
          results.splice(0, tallies.length),
        );
        return addressing
          .elementsOf(target.storage)
          .store(addressing.indexOf(target, coordinates), element);
      })
      .join("\n");
  }
}

export function fold<Source>(
  factory: KernelFactory<Source>,
  kernel: Kernel,
  iteration: Iteration,
): Source[] {
  return new FoldGenerator(factory, kernel, iteration).generate();
}
