// The kernel for products that use each element about once, such as a matrix times a vector.
//
// A team of `lanes` threads walks one line, or one run of neighbouring lines, and then adds up its
// lanes by a tree. Neighbouring threads follow the grain, so that their loads merge:
//
//   grain along the depth          grain along the lines
//   line 0:  0 1 2 3 0 1 2 3 …     line 0:  0 2 0 2 …
//   line 1:  4 5 6 7 4 5 6 7 …     line 1:  1 3 1 3 …
import {
  type Arithmetic,
  type KernelBody,
  type KernelBuilder,
  roundUp,
  sizeOf,
} from "@flow/gpu/internal";
import { each, range } from "../../text.webgpu.js";
import { type Factor, grainOf, type Multiplication } from "../multiplication.js";
import { Addresses, readerOf, runWidthOf } from "./reader.js";
import type { Sink } from "./sink.js";

export interface Teams {
  /** In a workgroup: a power of two, up to 256. */
  readonly threads: number;
  /** Threads that share a line: a power of two, up to `threads`. */
  readonly lanes: number;
  /** Loads that a thread starts before it uses the first. */
  readonly loads: number;
}

/** With no right factor, the kernel folds each left line by itself. */
export type Lines = Omit<Multiplication, "right"> & { readonly right?: Factor };

/** How a line's elements combine. With no right factor, `multiplyAdd` must ignore its second operand. */
export type Fold = Pick<Arithmetic, "type" | "zero" | "add" | "multiplyAdd">;

/** How a thread's loads lie: `lines` × `depths` elements, of which one count is 1. */
export function runShapeOf({ left, depth, band }: Lines): { lines: number; depths: number } {
  const width = band ? 1 : runWidthOf(left, depth);
  return grainOf(left) === "lines" ? { lines: width, depths: 1 } : { lines: 1, depths: width };
}

/** In a band, neighbouring threads may follow a diagonal. */
export function lanesAreNeighbours({ left, band }: Lines): boolean {
  const lineStride = left.lineStride + (band ? left.depthStride : 0);
  return grainOf({ ...left, lineStride }) === "depth";
}

export function teamCountOf(lines: Lines): number {
  const { batch, left, right } = lines;
  return sizeOf(batch) * (right?.lines ?? 1) * Math.ceil(left.lines / runShapeOf(lines).lines);
}

interface Walk {
  /** Finds the team's lines, given `matrix`, `row` and `column`. */
  readonly start: string;
  /** Adds the products at `count` depths, `stride` apart, from `k` on. */
  steps(count: number): string;
}

function walkOf(builder: KernelBuilder, lines: Lines, fold: Fold): Walk {
  const { batch, depth, left, right } = lines;
  const run = runShapeOf(lines);
  const sideOf = (name: string, factor: Factor, line: string, width: number, loads: number) => {
    const addresses = new Addresses(builder, factor, batch);
    const reader = readerOf(builder, factor, width);
    const indexOf = (step: number, i: number): string =>
      `${name} + (k + ${step}u * stride + ${i}u) * ${addresses.depthStride}`;
    return {
      start: `let ${name} = ${addresses.origin("matrix")} + ${line} * ${addresses.lineStride};`,
      load: (step: number): string =>
        each(loads, (i) => `let ${name}${step}_${i} = ${reader.load(indexOf(step, i))};`),
      elements: (step: number): string[] =>
        range(loads).flatMap((i) => reader.elements(`${name}${step}_${i}`)),
    };
  };
  const isWide = right && grainOf(right) === "depth" && runWidthOf(right, depth) === run.depths;
  const a = sideOf("left", left, "row", run.lines * run.depths, 1);
  const b =
    right && sideOf("right", right, "column", isWide ? run.depths : 1, isWide ? 1 : run.depths);
  const products = (step: number): string[] =>
    a.elements(step).map((element, i) => {
      const sum = `sum${i % run.lines}`;
      const other = b?.elements(step)[i % run.depths] ?? fold.zero;
      return `{ let a = ${element}; let b = ${other}; ${sum} = ${fold.multiplyAdd("a", "b", sum)}; }`;
    });
  return {
    start: `${a.start}\n${b?.start ?? ""}`,
    steps: (count) => `${each(count, (step) => `${a.load(step)}\n${b?.load(step) ?? ""}`)}
      ${range(count).flatMap(products).join("\n")}`,
  };
}

/** Narrows `start` and `end` to the band's part of the row. */
function clipToBand(builder: KernelBuilder, { band }: Lines): string {
  if (!band) return "";
  const below = builder.parameter("below", band.below);
  return `start = max(start, max(row, ${below}) - ${below});
    end = min(end, row + ${builder.parameter("above", band.above)} + 1u);`;
}

/** Leaves each team's sums in its lane 0. */
function addLanes(builder: KernelBuilder, fold: Fold, sums: number, threads: number): string {
  builder.declare(`var<workgroup> laneSums: array<array<${fold.type}, ${threads}>, ${sums}>;`);
  return `for (var half = lanes / 2u; half > 0u; half /= 2u) {
    if (lane >= half && lane < 2u * half) { ${each(sums, (i) => `laneSums[${i}][local] = sum${i};`)} }
    workgroupBarrier();
    if (lane < half) {
      ${each(sums, (i) => `{ let other = laneSums[${i}][local + half * laneStep]; sum${i} = ${fold.add(`sum${i}`, "other")}; }`)}
    }
  }`;
}

/** Each result comes in `parts` sums, over consecutive stretches of the depth. */
export function dotsKernel(
  builder: KernelBuilder,
  sink: Sink,
  lines: Lines,
  { threads, lanes, loads, parts, fold }: Teams & { readonly parts: number; readonly fold: Fold },
): KernelBody {
  const given = (hint: string, value: number): string => builder.parameter(hint, value);
  const run = runShapeOf(lines);
  const walk = walkOf(builder, lines, fold);
  const teams = threads / lanes;
  const jobsInPart = Math.ceil(teamCountOf(lines) / teams);
  const [laneStep, teamStep] = lanesAreNeighbours(lines) ? [1, lanes] : [teams, 1];
  const position = { part: "part", matrix: "matrix", row: "(row + i)", column: "column" };
  const body = /* wgsl */ `
  let lanes = ${given("lanes", lanes)};
  let laneStep = ${given("laneStep", laneStep)};
  let teams = ${threads}u / lanes;
  let lane = local / laneStep % lanes;
  let stride = lanes * ${run.depths}u;
  let rows = ${given("rows", lines.left.lines)};
  let columns = ${given("columns", lines.right?.lines ?? 1)};
  let runs = (rows + ${run.lines - 1}u) / ${run.lines}u;
  let jobsInPart = ${given("jobsInPart", jobsInPart)};
  let partDepth = ${given("partDepth", roundUp(Math.ceil(lines.depth / parts), run.depths))};
  for (var job = group; job < ${given("jobs", jobsInPart * parts)}; job += groupCount) {
    let part = job / jobsInPart;
    let team = job % jobsInPart * teams + local / ${given("teamStep", teamStep)} % teams;
    let hasWork = team < ${given("teamCount", teamCountOf(lines))};
    let row = team % runs * ${run.lines}u;
    let column = team / runs % columns;
    let matrix = team / runs / columns;
    var start = part * partDepth;
    var end = select(0u, min(start + partDepth, ${given("depth", lines.depth)}), hasWork);
    ${clipToBand(builder, lines)}
    ${walk.start}
    ${each(run.lines, (i) => `var sum${i} = ${fold.zero};`)}
    var k = start + lane * ${run.depths}u;
    ${loads > 1 ? `for (; k + ${loads - 1}u * stride < end; k += ${loads}u * stride) { ${walk.steps(loads)} }` : ""}
    for (; k < end; k += stride) { ${walk.steps(1)} }
    ${addLanes(builder, fold, run.lines, threads)}
    if (hasWork && lane == 0u) {
      let sums = array(${range(run.lines)
        .map((i) => `sum${i}`)
        .join(", ")});
      for (var i = 0u; i < ${run.lines}u; i++) {
        if (row + i < rows) { ${sink.emit(position, "sums[i]")} }
      }
    }
    workgroupBarrier();
  }`;
  return { workgroupSize: threads, groups: Math.min(jobsInPart * parts, sink.maxGroups), body };
}
