// Solves, updates and products with a lower triangle, beside cuBLAS on the same layout.
import { symm, symv, syrk, trmv, trsm, trsv } from "@flow/blas";
import {
  assign,
  type Device,
  math,
  type Operations,
  random,
  randomState,
  type Tensor,
  zeros,
} from "@flow/gpu";
import { readLine, secondsEach } from "../device.js";
import { requireClose, type Row } from "../harness.js";
import type { Job, Setup } from "../jobs.js";
import { cublas } from "../peers/peer.js";

/** Those that work in place first copy B to C, as the peer does. */
const ROUTINES = {
  trsm: (A, B, C) => [assign(C, B), trsm(1, A, C)],
  syrk: (A, _, C) => syrk(1, A, 0, C),
  symm: (A, B, C) => symm(1, A, B, 0, C),
  symv: (A, B, C) => symv(1, A, B.at(null, 0), 0, C.at(null, 0)),
  trmv: (A, B, C) => [assign(C, B), trmv(A, C.at(null, 0))],
  trsv: (A, B, C) => [assign(C, B), trsv(A, C.at(null, 0))],
} satisfies Record<string, (A: Tensor, B: Tensor, C: Tensor) => Operations>;

interface Case {
  readonly routine: keyof typeof ROUTINES;
  readonly dtype: "f32" | "f64";
  readonly n: number;
  readonly byRows: boolean;
}

const isOnVector = ({ routine }: Pick<Case, "routine">): boolean => routine.endsWith("v");

/** A's heavy diagonal keeps it well conditioned. */
function filling(A: Tensor, B: Tensor, state: Tensor<"u32">): Operations {
  const [n] = A.shape;
  const centred = (t: Tensor) => math.sub(math.mul(t, 2), 1);
  const isDiagonal = math.eq(math.iota([n, 1], 0), math.iota([n]));
  return [
    [random(A, state), random(B, state), assign(B, centred(B))],
    assign(A, math.where(isDiagonal, math.add(centred(A), 3), math.div(centred(A), Math.sqrt(n)))),
  ];
}

/** The largest error of a few elements, by plain loops over the lines that make them. */
async function errorOf(
  device: Device<string>,
  { routine, n }: Case,
  [A, B, C]: Tensor[],
): Promise<number> {
  const read = (line: Tensor) => readLine(device, line);
  const errors = [];
  for (const i of [0, Math.floor(n / 3), n - 70, n - 1]) {
    const j = Math.min(C.shape[1] - 1, i >> 1);
    const lines = [A.at(i), A.at(null, i), A.at(j), B.at(null, j), C.at(null, j)];
    const [row, column, otherRow, b, c] = await Promise.all(lines.map(read));
    const solves = routine === "trsm" || routine === "trsv";
    let sum = 0;
    for (let k = 0; k < (routine.startsWith("t") ? i + 1 : n); k++) {
      if (routine === "syrk") sum += row[k] * otherRow[k];
      else sum += (k <= i ? row : column)[k] * (solves ? c : b)[k];
    }
    errors.push(Math.abs(sum - (solves ? b : c)[i]));
  }
  return Math.max(...errors);
}

async function timeOf(device: Device<string>, each: Case, copies: number): Promise<number> {
  const { routine, dtype, n, byRows } = each;
  const matrixOf = (columns: number): Tensor =>
    byRows ? zeros([n, columns], { dtype }) : zeros([columns, n], { dtype }).T;
  using A = matrixOf(n);
  using B = matrixOf(isOnVector(each) ? 1 : n);
  using C = matrixOf(B.shape[1]);
  using state = randomState(1);
  await device.run(filling(A, B, state));
  const seconds = await secondsEach(device, ROUTINES[routine](A, B, C), copies);
  requireClose(routine, await errorOf(device, each, [A, B, C]), dtype === "f32" ? 1e-4 : 1e-12);
  return seconds;
}

/** Work on a vector is bound by memory, so its figure is the bandwidth of reading the triangle once. */
function rateOf(each: Case, seconds: number): number {
  const { routine, dtype, n } = each;
  if (isOnVector(each)) return ((dtype === "f32" ? 4 : 8) * n * (n + 1)) / 2 / seconds / 1e9;
  return ((routine === "symm" ? 2 : 1) * n ** 3) / seconds / 1e12;
}

function jobOf({ backend, quick }: Setup, each: Case): Job {
  const { routine, dtype, n, byRows } = each;
  const work = `${routine} ${n}, ${dtype}, by ${byRows ? "rows" : "columns"}`;
  const copies = quick || !isOnVector(each) ? 1 : routine === "trsv" ? 4 : 20;
  const ratio = backend === "cuda" ? 0.9 : isOnVector(each) ? 0.6 : 0.5;
  async function measure(device: Device<string>): Promise<Row[]> {
    const ours = rateOf(each, await timeOf(device, each, copies));
    const { seconds } = await cublas.time([routine, dtype, n, byRows, copies, backend === "cuda"]);
    const peer = { name: "cuBLAS", value: seconds && rateOf(each, seconds) };
    const unit = isOnVector(each) ? "GB/s" : "TFLOP/s";
    const target = routine === "trsv" ? undefined : { ratio };
    return [{ work, unit, ours, higherIsBetter: true, peer, target }];
  }
  return { work, peers: [cublas], measure };
}

export default function triangular(setup: Setup): Job[] {
  const types: Case["dtype"][] = setup.backend === "cuda" ? ["f32", "f64"] : ["f32"];
  return types.flatMap((dtype) =>
    (Object.keys(ROUTINES) as Case["routine"][]).flatMap((routine) => {
      const n = setup.quick ? 96 : isOnVector({ routine }) ? 16_384 : 8192;
      // These two take other kernels when the layout changes.
      const layouts = routine === "trsm" || routine === "trmv" ? [true, false] : [true];
      return layouts.map((byRows) => jobOf(setup, { routine, dtype, n, byRows }));
    }),
  );
}
