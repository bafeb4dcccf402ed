// Retunes packages/blas/src/level3/gpu/table.ts on this machine's GPU: races each of its rows
// against the shapes that differ from it in one way, checks every result, and prints the winners.
//
// node --import=tsx bench/tune-gemm.ts [family…]
import { type DType, zeros } from "@flow/gpu";
import type { Traits } from "@flow/gpu/internal";
import { uncheckedGemm } from "../packages/blas/src/level3/gemm.js";
import type { Blocking } from "../packages/blas/src/level3/gpu/fragments.js";
import {
  blockingFits,
  type Strategy,
  strategyFor,
  tilingFits,
} from "../packages/blas/src/level3/gpu/strategy.js";
import { type Rated, tableOf } from "../packages/blas/src/level3/gpu/table.js";
import type { Tiling } from "../packages/blas/src/level3/gpu/tiles.js";
import { openBenchDevice } from "./device.js";
import { race } from "./tune-gemm/race.js";

type Tile = Tiling | Blocking;

interface Family {
  readonly dtype: DType;
  readonly rows: readonly Rated<Tile>[];
  /** Undefined if the device cannot run it. */
  readonly strategyOf: (tile: Tile) => Strategy | undefined;
}

const device = await openBenchDevice();
if (device.info.backend === "host") {
  console.error("There is no WebGPU adapter to tune for.");
  process.exit(2);
}

/** Only kernel generators are told a device's traits. */
function findTraits(): Traits {
  let found: Traits | undefined;
  const choose: typeof strategyFor = (multiplication, traits, fast) =>
    strategyFor(multiplication, (found = traits), fast);
  const [A, C] = [zeros([2, 2]), zeros([2, 2])];
  device.capture(uncheckedGemm(1, A, A, 0, C, { choose })).dispose();
  return found!;
}

const traits = findTraits();
const table = tableOf(traits);
/** The product that rates a tile has so many tiles along each side, and this depth. */
const [tilesAbreast, depth] = traits.software ? [2, 64] : [32, 4096];

function tiled(dtype: DType): Family {
  const strategyOf = (tile: Tile): Strategy | undefined =>
    "layers" in tile && tilingFits(tile, dtype, traits)
      ? { kernel: "tiles", tiling: tile, parts: 1 }
      : undefined;
  return { dtype, rows: table.tilings[dtype]!, strategyOf };
}

const blocked: Family = {
  dtype: "f16",
  rows: table.blockings,
  strategyOf: (tile) =>
    "blockRows" in tile && blockingFits(tile, traits)
      ? { kernel: "fragments", blocking: tile, parts: 1 }
      : undefined,
};

const families: Record<string, Family> = {
  f32: tiled("f32"),
  c64: tiled("c64"),
  f64: tiled("f64"),
  c128: tiled("c128"),
  blockings: blocked,
};

/** The tile itself first. Its rows, columns and layers are its place in the table, and stay. */
function neighboursOf(row: Rated<Tile>): Tile[] {
  const { speed: _speed, ...tile } = row;
  const sizes = [
    "depth",
    ...("layers" in tile ? ["threadRows", "threadColumns"] : ["blockRows", "blockColumns"]),
  ];
  const scaled = Object.entries(tile)
    .filter(([key]) => sizes.includes(key))
    .flatMap(([key, size]) =>
      [0.5, 2].map((factor) => ({ ...tile, [key]: factor * Number(size) })),
    );
  return [
    tile,
    ...scaled,
    { ...tile, pages: tile.pages === 1 ? 2 : 1 },
    { ...tile, ahead: tile.ahead === 2 ? 1 : 2 },
  ];
}

function format(tile: Tile | Rated<Tile>): string {
  return `{ ${Object.entries(tile)
    .map((entry) => entry.join(": "))
    .join(", ")} }`;
}

async function tune({ dtype, strategyOf }: Family, row: Rated<Tile>): Promise<string> {
  const entrants = neighboursOf(row).flatMap((tile) => {
    const strategy = strategyOf(tile);
    return strategy ? { tile, name: format(tile), choose: () => strategy } : [];
  });
  const [rows, columns] = [row.rows, row.columns].map(
    (lines) => tilesAbreast * Math.min(lines, 128),
  );
  const speeds = await race(device, { dtype, rows, columns, depth }, entrants);
  if (speeds.size < entrants.length) process.exitCode = 1;
  if (speeds.size === 0) return `// Nothing like ${format(row)} works on this device.`;
  const [[{ tile }, speed]] = [...speeds].toSorted((a, b) => b[1] - a[1]);
  return `${format({ ...tile, speed: Number(speed.toPrecision(3)) })},`;
}

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(families);
const stranger = names.find((name) => !Object.hasOwn(families, name));
if (stranger) {
  console.error(
    `There is no family "${stranger}". The families are ${Object.keys(families).join(", ")}.`,
  );
  process.exit(2);
}
const lines = [`\nThe table for ${device.info.name}:`];
for (const name of names) {
  lines.push(`${name}: [`);
  for (const row of families[name].rows) lines.push(`  ${await tune(families[name], row)}`);
  lines.push("],");
}
console.log(lines.join("\n"));
await device.close();
