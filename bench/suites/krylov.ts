// The solvers on Poisson grids in f64, beside CuPy's.
import { csr } from "@flow/blas";
import { amg, cg, gmres, solve } from "@flow/blas/solvers";
import { assign, type Device, type Operation, scalar, type Tensor, tensor, zeros } from "@flow/gpu";
import { warmUp } from "../device.js";
import { fillRandom, medianSeconds, requireClose, type Row } from "../harness.js";
import { type Job, lazy, type Setup, shared, timePeer, timeRow } from "../jobs.js";
import { cupy } from "../peers/peer.js";
import { poisson } from "./sparse/matrices.js";

const TOLERANCE = 1e-8;

function gridOf(side: number) {
  const { size, rowPtr, colInd } = poisson(side);
  const values = new Float64Array(colInd.length);
  for (let row = 0; row < size; row++) {
    for (let at = rowPtr[row]; at < rowPtr[row + 1]; at++) values[at] = colInd[at] === row ? 4 : -1;
  }
  const bs = fillRandom(new Float64Array(size), 3);
  const newMatrix = () => csr({ shape: [size, size], rowPtr, colInd, values });
  const [A, b, x] = [newMatrix(), tensor(bs), zeros([size], { dtype: "f64" })];

  /** ‖b − A·x‖ / ‖b‖, by plain loops. */
  async function residualOf(answer: Tensor): Promise<number> {
    const xs = await answer.read();
    let [left, whole] = [0, 0];
    for (let row = 0; row < size; row++) {
      let residual = bs[row];
      for (let at = rowPtr[row]; at < rowPtr[row + 1]; at++)
        residual -= values[at] * xs[colInd[at]];
      left += residual ** 2;
      whole += bs[row] ** 2;
    }
    return Math.sqrt(left / whole);
  }

  const dispose = (): void => [A, b, x].forEach((each) => each.dispose());
  return { A, b, x, newMatrix, residualOf, dispose };
}

type Grid = ReturnType<typeof gridOf>;

async function secondsFromZero(
  device: Device<string>,
  x: Tensor,
  method: Operation,
): Promise<number> {
  using capture = device.capture([assign(x, 0), method]);
  await capture.run();
  await warmUp(device);
  return await medianSeconds(() => capture.run(), 5);
}

function iteration(
  { quick }: Setup,
  name: "cg" | "gmres",
  [side, grid]: readonly [number, () => Grid],
  target: Row["target"],
): Job {
  const maxIterations = quick ? 30 : name === "cg" ? 600 : 300;
  const work = `an iteration of ${name === "cg" ? "cg" : "gmres(30)"}, ${side}²`;
  return {
    work,
    peers: [cupy],
    async measure(device) {
      const { A, b, x, residualOf } = grid();
      const [iterations, info] = [0, 0].map(() => scalar(0, { dtype: "i32" }));
      const method = { cg, gmres }[name](A, b, x, {
        tolerance: 0,
        maxIterations,
        iterations,
        info,
      });
      const seconds = await secondsFromZero(device, x, method);
      requireClose(`${work}: count`, Math.abs((await iterations.item()) - maxIterations), 0);
      requireClose(work, await residualOf(x), 0.5);
      const peer = timePeer("CuPy", (await cupy.time([name, "f64", side, maxIterations])).seconds);
      return [{ ...timeRow(work, seconds / maxIterations), peer, target }];
    },
  };
}

function wholeSolves({ backend }: Setup, [side, grid]: readonly [number, () => Grid]): Job[] {
  const theirs = lazy(() => cupy.time(["solve", "f64", side]));
  function job(
    title: string,
    ratio: number | undefined,
    time: (device: Device<string>) => Promise<{ seconds: number; x: Tensor; note: string }>,
  ): Job {
    const work = `${title}, ${side}²`;
    return {
      work,
      peers: [cupy],
      async measure(device) {
        const { seconds, x, note } = await time(device);
        requireClose(work, await grid().residualOf(x), TOLERANCE);
        const peer = { name: "CuPy's cg", value: (await theirs()).seconds };
        const target = ratio && backend === "cuda" ? { ratio } : undefined;
        return [{ work, unit: "s", ours: seconds, higherIsBetter: false, peer, target, note }];
      },
    };
  }

  async function bySolve(device: Device<string>, { isNew }: { isNew: boolean }) {
    const { A, b, newMatrix } = grid();
    let [matrix, solution] = [A, await solve(device, A, b)];
    function prepare(): void {
      solution.x.dispose();
      if (matrix !== A) matrix.dispose();
      if (isNew) matrix = newMatrix();
    }
    const seconds = await medianSeconds(
      async () => (solution = await solve(device, matrix, b)),
      3,
      prepare,
    );
    if (matrix !== A) matrix.dispose();
    const { x, method, preconditioner, iterations } = solution;
    return { seconds, x, note: `${method} with ${preconditioner}, ${iterations} iterations` };
  }

  return [
    job("cg with amg already set up", 25, async (device) => {
      const { A, b, x } = grid();
      using preconditioner = await amg(A);
      const iterations = scalar(0, { dtype: "i32" });
      const seconds = await secondsFromZero(device, x, cg(A, b, x, { preconditioner, iterations }));
      return { seconds, x, note: `${await iterations.item()} iterations` };
    }),
    job("solve with no options", 2.5, (device) => bySolve(device, { isNew: false })),
    job("solve with no options, of a matrix not yet on the device", undefined, (device) =>
      bySolve(device, { isNew: true }),
    ),
  ];
}

export default function krylov(setup: Setup): Job[] {
  const [small, large] = (setup.quick ? [16, 32] : [128, 1024]).map(
    (side) => [side, shared(() => gridOf(side))] as const,
  );
  const isCuda = setup.backend === "cuda";
  return [
    iteration(setup, "cg", small, undefined),
    iteration(setup, "gmres", small, isCuda ? { ratio: 6 } : undefined),
    iteration(setup, "cg", large, setup.backend === "webgpu" ? { bound: 100 } : undefined),
    iteration(setup, "gmres", large, isCuda ? { ratio: 1.2 } : undefined),
    ...wholeSolves(setup, large),
  ];
}
