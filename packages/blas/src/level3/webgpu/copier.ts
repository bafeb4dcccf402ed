// What the tiled kernels share: finding a workgroup's tile, and bringing its factors, a page at a
// time, through registers into workgroup memory.
import { type KernelBuilder, sizeOf } from "@flow/gpu/internal";
import { grainOf, type Multiplication, type Side } from "../multiplication.js";
import { Addresses, type Reader } from "./reader.js";
import { each, roundUp } from "./text.js";

export interface TileShape {
  readonly rows: number;
  readonly columns: number;
  readonly depth: number;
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
  /** Starts the names of the copier's variables. */
  readonly name: string;
  readonly lines: number;
  readonly depth: number;
  readonly threads: number;
  readonly reader: Pick<Reader, "width" | "zero" | "load">;
  /** Statements that put a named run at its place in page number `page`. */
  store(run: string, line: string, k: string): string;
}

/** Statements for one side. */
export interface Copier {
  readonly start: string;
  /** Loads the thread's share of the page that starts at depth `next`. */
  readonly fetch: string;
  readonly store: string;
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
  const { name, lines, depth, threads, reader } = page;
  const { width } = reader;
  const alongLines = grainOf(factor) === "lines";
  const runs = (lines * depth) / width;
  const runsAbreast = (alongLines ? lines : depth) / width;
  const eachRun = (
    write: (run: string, line: string, k: string, exists: string) => string,
  ): string =>
    each(Math.ceil(runs / threads), (i) => {
      const index = `(local % ${threads}u + ${i * threads}u)`;
      const [minor, major] = [
        `(${index} % ${runsAbreast}u * ${width}u)`,
        `(${index} / ${runsAbreast}u)`,
      ];
      const exists = (i + 1) * threads > runs ? `${index} < ${runs}u` : "true";
      const run = `${name}Fetched${i}`;
      return alongLines ? write(run, minor, major, exists) : write(run, major, minor, exists);
    });
  const runLines = alongLines ? width : 1;
  return {
    start: `let ${name}Origin = ${addresses.origin("matrix")};
    let ${name}Last = (${addresses.lines} - 1u) / ${runLines}u * ${runLines}u;
    ${eachRun(
      (run, line, k) => `var ${run} = ${reader.zero};
      let ${run}At = ${name}Origin + min(${side}First + ${line}, ${name}Last) * ${addresses.lineStride} + ${k} * ${addresses.depthStride};`,
    )}`,
    fetch: eachRun(
      (run, _, k, exists) => `${run} = ${reader.zero};
      if (${exists} && next + ${k} < end) { ${run} = ${reader.load(`${run}At + next * ${addresses.depthStride}`)}; }`,
    ),
    store: eachRun((run, line, k, exists) => `if (${exists}) { ${page.store(run, line, k)} }`),
  };
}

/** Runs `multiply` on each `page` from `start` to `end`, while the next one's loads are under way. */
export function pagedLoop(
  copiers: readonly Copier[],
  { depth, pages }: { readonly depth: number; readonly pages: number },
  multiply: string,
): string {
  const fetch = copiers.map((copier) => copier.fetch).join("\n");
  return /* wgsl */ `{ let next = start; ${fetch} }
  for (var next = start + ${depth}u; next < end + ${depth}u; next += ${depth}u) {
    let page = next / ${depth}u % ${pages}u;
    ${copiers.map((copier) => copier.store).join("\n")}
    workgroupBarrier();
    ${fetch}
    ${multiply}
    ${pages === 1 ? "workgroupBarrier();" : ""}
  }`;
}
