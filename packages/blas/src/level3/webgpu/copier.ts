// What the tiled kernels share: finding a workgroup's tile, and bringing its factors, a page at a
// time, through registers into workgroup memory.
import { type KernelBuilder, roundUp, sizeOf } from "@flow/gpu/internal";
import { each, range } from "../../text.webgpu.js";
import { grainOf, type Multiplication, type Side } from "../multiplication.js";
import { Addresses, type Reader } from "./reader.js";

export interface TileShape {
  readonly rows: number;
  readonly columns: number;
  /** Of a page. */
  readonly depth: number;
  /** Two pages of workgroup memory save a barrier in each step. */
  readonly pages: 1 | 2;
  /** How many pages are on their way in registers; 1 unless given. More hide a longer wait. */
  readonly ahead?: number;
}

export function tileCountOf({ batch, left, right }: Multiplication, tile: TileShape): number {
  return sizeOf(batch) * Math.ceil(left.lines / tile.rows) * Math.ceil(right.lines / tile.columns);
}

/**
 * Defines the workgroup's `part` and `matrix`, its first lines `leftFirst` and `rightFirst`, its depths
 * `start` to `end`, and the result's `rows` and `columns`. Parts past `parts` start over at depth 0.
 */
export function locateTile(
  builder: KernelBuilder,
  multiplication: Multiplication,
  tile: TileShape,
  parts: number,
): { code: string; groups: number } {
  const { depth, left, right } = multiplication;
  const tiles = tileCountOf(multiplication, tile);
  const code = /* wgsl */ `let rows = ${builder.parameter("rows", left.lines)};
  let columns = ${builder.parameter("columns", right.lines)};
  let tiles = ${builder.parameter("tiles", tiles)};
  let tilesDown = (rows + ${tile.rows - 1}u) / ${tile.rows}u;
  let tilesAcross = (columns + ${tile.columns - 1}u) / ${tile.columns}u;
  let part = group / tiles;
  let matrix = group % tiles / (tilesAcross * tilesDown);
  let leftFirst = group / tilesAcross % tilesDown * ${tile.rows}u;
  let rightFirst = group % tilesAcross * ${tile.columns}u;
  let partDepth = ${builder.parameter("partDepth", roundUp(Math.ceil(depth / parts), tile.depth))};
  let start = part % ${builder.parameter("parts", parts)} * partDepth;
  let end = min(start + partDepth, ${builder.parameter("depth", depth)});`;
  return { code, groups: tiles * parts };
}

export interface Page {
  readonly lines: number;
  readonly depth: number;
  readonly threads: number;
  readonly reader: Pick<Reader, "width" | "zero" | "load">;
  /** Statements that put a named run at its place in page number `page`. */
  store(run: string, line: string, k: string): string;
}

/** Statements for one side. A `slot` is a set of registers that holds a thread's share of a page. */
export interface Copier {
  readonly start: string;
  declare(slot: number): string;
  /** Loads the page that starts at depth `next`. With `isWhole`, that page must not pass the end. */
  fetch(slot: number, isWhole: boolean): string;
  store(slot: number): string;
}

/** Depths past the end give zeros. Lines past the last repeat it, and their sums are dropped. */
export function copierOf(
  builder: KernelBuilder,
  multiplication: Multiplication,
  side: Side,
  page: Page,
): Copier {
  const factor = multiplication[side];
  const addresses = new Addresses(builder, factor, multiplication.batch);
  const { lines, depth, threads, reader } = page;
  const { width } = reader;
  const alongLines = grainOf(factor) === "lines";
  const runs = (lines * depth) / width;
  const runsAbreast = (alongLines ? lines : depth) / width;
  const shares = range(Math.ceil(runs / threads)).map((i) => {
    const index = `(local % ${threads}u + ${i * threads}u)`;
    const place = [`(${index} % ${runsAbreast}u * ${width}u)`, `(${index} / ${runsAbreast}u)`];
    const [line, k] = alongLines ? place : place.toReversed();
    const exists = (i + 1) * threads > runs ? `${index} < ${runs}u` : "true";
    return { line, k, exists, at: `${side}At${i}` };
  });
  const eachRun = (
    slot: number,
    write: (run: string, share: (typeof shares)[number]) => string,
  ): string => each(shares.length, (i) => write(`${side}Fetched${slot}_${i}`, shares[i]));
  const fetch = (slot: number, isWhole: boolean): string =>
    eachRun(
      slot,
      (run, { at, k, exists }) => `${run} = ${reader.zero};
      if (${isWhole ? exists : `${exists} && next + ${k} < end`}) { ${run} = ${reader.load(`${at} + next * ${addresses.depthStride}`)}; }`,
    );
  const runLines = alongLines ? width : 1;
  return {
    start: `let ${side}Origin = ${addresses.origin("matrix")};
    let ${side}Last = (${addresses.lines} - 1u) / ${runLines}u * ${runLines}u;
    ${eachRun(
      0,
      (_, { at, line, k }) =>
        `let ${at} = ${side}Origin + min(${side}First + ${line}, ${side}Last) * ${addresses.lineStride} + ${k} * ${addresses.depthStride};`,
    )}`,
    declare: (slot) => eachRun(slot, (run) => `var ${run} = ${reader.zero};`),
    fetch,
    store: (slot) =>
      eachRun(slot, (run, { line, k, exists }) => `if (${exists}) { ${page.store(run, line, k)} }`),
  };
}

/**
 * Runs `multiply` on each `page` from `start` to `end`, while the next ones' loads are under way.
 * A `shortcut` for whole pages makes the code longer, but starts all their loads at once.
 */
export function pagedLoop(
  copiers: readonly Copier[],
  { depth, pages, ahead = 1 }: TileShape,
  multiply: string,
  { shortcut = false } = {},
): string {
  const all = (action: keyof Omit<Copier, "start">, slot: number, isWhole = false): string =>
    copiers.map((copier) => copier[action](slot, isWhole)).join("\n");
  const fetch = (slot: number): string =>
    shortcut
      ? `if (next + ${depth}u <= end) { ${all("fetch", slot, true)} } else { ${all("fetch", slot)} }`
      : all("fetch", slot);
  const step = (slot: number): string => `{
    let next = first + ${(slot + ahead) * depth}u;
    let page = ${ahead % pages === 0 ? `${slot % pages}u` : `next / ${depth}u % ${pages}u`};
    ${all("store", slot)}
    workgroupBarrier();
    ${fetch(slot)}
    ${multiply}
    ${pages === 1 ? "workgroupBarrier();" : ""}
  }`;
  return /* wgsl */ `${each(
    ahead,
    (slot) => `${all("declare", slot)}
    { let next = start + ${slot * depth}u; ${all("fetch", slot)} }`,
  )}
  for (var first = start; first < end; first += ${ahead * depth}u) {
    ${each(ahead, step)}
  }`;
}
