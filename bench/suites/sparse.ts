// Block-sparse products, beside the fastest of cuSPARSE's methods on the same structure.
import { gebsr, gebsrmm, gebsrmv } from "@flow/blas";
import { type Device, type Tensor, tensor, zeros } from "@flow/gpu";
import { secondsEach } from "../device.js";
import { fillRandom, floatsOf, partsOf, requireClose, type Row } from "../harness.js";
import { type Job, lazy, type Setup, shared, timePeer, timeRow } from "../jobs.js";
import { cusparse } from "../peers/peer.js";
import {
  type BlockRows,
  type DenseLayout,
  poisson,
  powerLaw,
  randomBlocks,
  sampledError,
} from "./sparse/matrices.js";

type Type = "f32" | "f64" | "c128";

const BLOCKS = [
  [2, 3],
  [3, 3],
  [4, 2],
  [8, 8],
  [16, 16],
  [48, 24],
] as const;
const COLUMNS = 64;
/** Enough to fill a few milliseconds. */
const COPIES = { vector: 200, f32: 20, f64: 10, c128: 5 };

/** f32 goes without saying. */
const named = (dtype: Type, work: string): string => (dtype === "f32" ? work : `${dtype} ${work}`);

function operandsOf(structure: BlockRows, dtype: Type, columns: number) {
  const { size, block, rowPtr, colInd } = structure;
  const random = (length: number, seed: number) =>
    fillRandom(floatsOf(dtype, length * partsOf(dtype)), seed);
  const [values, dense] = [
    random(colInd.length * block[0] * block[1], 1),
    random(size * columns, 5),
  ];
  const A = gebsr({ shape: [size, size], block, rowPtr, colInd, values, dtype });
  const B = tensor(dense, { dtype });
  const dispose = (): void => [A, B].forEach((each) => each.dispose());
  return { structure, dtype, values, dense, A, B, dispose };
}

function matrixView(flat: Tensor, { columns, columnMajor }: DenseLayout): Tensor {
  return columnMajor ? flat.reshape([columns, -1]).T : flat.reshape([-1, columns]);
}

async function productRow(
  { quick, backend }: Setup,
  device: Device<string>,
  work: string,
  { structure, dtype, values, dense, A, B }: ReturnType<typeof operandsOf>,
  layout: DenseLayout,
): Promise<Row> {
  const { size, block, rowPtr, colInd } = structure;
  const { columns, columnMajor } = layout;
  const copies = quick ? 1 : COPIES[columns === 1 ? "vector" : dtype];
  const C = zeros([size * columns], { dtype });
  const product =
    columns === 1
      ? gebsrmv(1, A, B, 0, C)
      : gebsrmm(1, A, matrixView(B, layout), 0, matrixView(C, layout));
  const seconds = await secondsEach(device, product, copies);
  const numbers = { parts: partsOf(dtype), values, B: dense, C: await C.read() };
  C.dispose();
  requireClose(work, sampledError(structure, layout, numbers), dtype === "f32" ? 1e-5 : 1e-12);
  const request = [dtype, size, ...block, columns, columnMajor, copies, backend === "cuda"];
  const { method, seconds: theirs } = await cusparse.time(request, [rowPtr, colInd]);
  return {
    ...timeRow(work, seconds),
    peer: timePeer(method ? `cuSPARSE (${method})` : "cuSPARSE", theirs),
  };
}

function geometricMean(values: readonly number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

/** The geometric mean of `rows`, and the one with the lowest ratio to the peer. */
function summaryOf(rows: readonly Row[], dtype: Type, ratio: number): Row[] {
  const theirs = rows.flatMap(({ peer }) => peer?.value ?? []);
  const value = theirs.length > 0 ? geometricMean(theirs) : undefined;
  const mean: Row = {
    ...rows[0],
    work: named(dtype, `gebsrmm, geometric mean of the ${rows.length}`),
    ours: geometricMean(rows.map(({ ours }) => ours)),
    peer: { name: "cuSPARSE", value },
    target: { ratio },
  };
  if (!value) return [mean];
  const ratios = rows.map(({ ours }, index) => theirs[index] / ours);
  const worst = rows[ratios.indexOf(Math.min(...ratios))];
  return [mean, { ...worst, work: named(dtype, "gebsrmm, lowest ratio"), note: worst.work }];
}

function matrixProducts(setup: Setup): Job[] {
  const structures = BLOCKS.map((block) =>
    lazy(() => randomBlocks(setup.quick ? 768 : 196_608, block)),
  );
  function jobsOf(dtype: Type, ratios: { each: number; mean: number }): Job[] {
    const rows: Row[] = [];
    return BLOCKS.flatMap((block, index) => {
      const operands = shared(() => operandsOf(structures[index](), dtype, COLUMNS));
      return [false, true].map((columnMajor): Job => {
        const work = named(
          dtype,
          `gebsrmm ${block.join("×")}, ${columnMajor ? "column" : "row"}-major`,
        );
        return {
          work,
          peers: [cusparse],
          async measure(device) {
            const measured = await productRow(setup, device, work, operands(), {
              columns: COLUMNS,
              columnMajor,
            });
            const row = { ...measured, target: { ratio: ratios.each } };
            const isLast = rows.push(row) === 2 * BLOCKS.length;
            return isLast ? [row, ...summaryOf(rows, dtype, ratios.mean)] : [row];
          },
        };
      });
    });
  }
  if (setup.backend === "webgpu") return jobsOf("f32", { each: 0.8, mean: 1.3 });
  return [
    ...jobsOf("f32", { each: 1, mean: 2.4 }),
    ...jobsOf("f64", { each: 1, mean: 1.5 }),
    ...jobsOf("c128", { each: 1, mean: 1.5 }),
  ];
}

function vectorProducts(setup: Setup): Job[] {
  const { quick, backend } = setup;
  const structures = Object.entries({
    "3×3 blocks": lazy(() => randomBlocks(quick ? 768 : 221_184, [3, 3])),
    "Poisson matrix": lazy(() => poisson(quick ? 32 : 1448)),
    "power-law graph": lazy(() => powerLaw(quick ? 10 : 20)),
  });
  const jobsOf = (dtype: Type, ratio: number): Job[] =>
    structures.map(([matrix, structure]) => {
      const name = named(dtype, `gebsrmv, ${matrix}`);
      return {
        work: name,
        peers: [cusparse],
        async measure(device) {
          const operands = operandsOf(structure(), dtype, 1);
          const work = `${name}, ${operands.values.length.toLocaleString("en-US")} entries`;
          const row = await productRow(setup, device, work, operands, {
            columns: 1,
            columnMajor: false,
          });
          operands.dispose();
          return [{ ...row, target: { ratio } }];
        },
      };
    });
  return backend === "webgpu" ? jobsOf("f32", 0.9) : [...jobsOf("f32", 1), ...jobsOf("f64", 1)];
}

export default function sparse(setup: Setup): Job[] {
  return [...matrixProducts(setup), ...vectorProducts(setup)];
}
