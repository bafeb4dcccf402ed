// Block-sparse products in f32, beside the fastest of cuSPARSE's methods on the same arrays.
import { gebsr, gebsrmm, gebsrmv } from "@flow/blas";
import { type Device, type Tensor, tensor, zeros } from "@flow/gpu";
import { openBenchDevice, secondsEach } from "../device.js";
import { fillRandom, requireClose, type Row, type Settings } from "../harness.js";
import { type Cusparse, startCusparse } from "../peers/cusparse.js";
import {
  type BlockRows,
  type DenseLayout,
  poisson,
  powerLaw,
  randomBlocks,
  sampledError,
} from "./sparse/matrices.js";

const BLOCKS = [
  [2, 3],
  [3, 3],
  [4, 2],
  [8, 8],
  [16, 16],
  [48, 24],
] as const;

interface Bench {
  readonly device: Device;
  readonly peer: Cusparse | undefined;
  readonly quick: boolean;
}

interface Case extends DenseLayout {
  readonly work: string;
  readonly ratio: number;
}

function matrixView(flat: Tensor, { columns, columnMajor }: DenseLayout): Tensor {
  return columnMajor ? flat.reshape([columns, -1]).T : flat.reshape([-1, columns]);
}

/** A row for each case. They all have the same number of columns. */
async function measure(
  { device, peer, quick }: Bench,
  matrix: BlockRows,
  cases: Case[],
): Promise<Row[]> {
  const { size, ...arrays } = matrix;
  const [{ columns }] = cases;
  const copies = quick ? 1 : columns === 1 ? 200 : 20;
  const dense = fillRandom(new Float32Array(size * columns), 5);
  const [A, B] = [gebsr({ shape: [size, size], ...arrays }), tensor(dense)];
  const seconds: number[] = [];
  for (const each of cases) {
    const C = zeros([size * columns]);
    const product =
      columns === 1
        ? gebsrmv(1, A, B, 0, C)
        : gebsrmm(1, A, matrixView(B, each), 0, matrixView(C, each));
    seconds.push(await secondsEach(device, product, copies));
    requireClose(each.work, sampledError(matrix, each, dense, await C.read()), 1e-5);
    C.dispose();
  }
  A.dispose();
  B.dispose();
  const theirs = await peer?.time(matrix, dense, cases, copies);
  return cases.map(({ work, ratio }, index) => ({
    work,
    unit: "µs",
    ours: seconds[index] * 1e6,
    higherIsBetter: false,
    peer: {
      name: theirs ? `cuSPARSE (${theirs[index].method})` : "cuSPARSE",
      value: theirs && theirs[index].seconds * 1e6,
    },
    target: { ratio },
  }));
}

function geometricMean(values: readonly number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

/** The geometric mean of `rows`, and the one with the lowest ratio to the peer. */
function summaryOf(rows: readonly Row[]): Row[] {
  const theirs = rows.flatMap(({ peer }) => peer?.value ?? []);
  const mean: Row = {
    ...rows[0],
    work: `gebsrmm, geometric mean of the ${rows.length}`,
    ours: geometricMean(rows.map(({ ours }) => ours)),
    peer: { name: "cuSPARSE", value: theirs.length > 0 ? geometricMean(theirs) : undefined },
    target: { ratio: 1.3 },
  };
  if (theirs.length === 0) return [mean];
  const ratios = rows.map(({ ours }, index) => theirs[index] / ours);
  const worst = rows[ratios.indexOf(Math.min(...ratios))];
  return [mean, { ...worst, work: "gebsrmm, lowest ratio", note: worst.work }];
}

async function* matrixProducts(bench: Bench): AsyncIterable<Row> {
  const size = bench.quick ? 768 : 196_608;
  const rows: Row[] = [];
  for (const block of BLOCKS) {
    const cases = [false, true].map((columnMajor) => ({
      work: `gebsrmm ${block.join("×")}, ${columnMajor ? "column" : "row"}-major`,
      columns: 64,
      columnMajor,
      ratio: 0.8,
    }));
    const measured = await measure(bench, randomBlocks(size, block), cases);
    rows.push(...measured);
    yield* measured;
  }
  yield* summaryOf(rows);
}

async function* vectorProducts(bench: Bench): AsyncIterable<Row> {
  const { quick } = bench;
  const matrices = {
    "3×3 blocks": () => randomBlocks(quick ? 768 : 221_184, [3, 3]),
    "Poisson matrix": () => poisson(quick ? 32 : 1448),
    "power-law graph": () => powerLaw(quick ? 10 : 20),
  };
  for (const [name, make] of Object.entries(matrices)) {
    const matrix = make();
    const work = `gebsrmv, ${name}, ${matrix.values.length.toLocaleString("en-US")} entries`;
    yield* await measure(bench, matrix, [{ work, columns: 1, columnMajor: false, ratio: 0.9 }]);
  }
}

export default async function* sparse({ quick }: Settings): AsyncIterable<Row> {
  const peer = startCusparse();
  const device = await openBenchDevice();
  try {
    yield* matrixProducts({ device, peer, quick });
    yield* vectorProducts({ device, peer, quick });
  } finally {
    peer?.dispose();
    await device.close();
  }
}
