// Work that is bound by the cost of a dispatch, beside CUDA graphs and other libraries' solvers.
import { axpy } from "@flow/blas";
import { type Capture, type Device, tensor } from "@flow/gpu";
import { warmUp } from "../device.js";
import { fillRandom, medianSeconds, requireClose, type Row } from "../harness.js";
import { type Job, lazy, type Setup, timePeer, timeRow } from "../jobs.js";
import { cupy, handWritten, jax, pytorch } from "../peers/peer.js";
import { conjugateGradients } from "./graphs/conjugate-gradients.js";
import { type BlockRows, poisson } from "./sparse/matrices.js";

const TINY = 1024;
const MANY_RUNS = { warmUps: 30, samples: 15 };
const FEW_RUNS = { warmUps: 2, samples: 5 };

/** The first two have no stopping test. */
const SOLVERS = [
  ["hand-fused CUDA", handWritten],
  ["PyTorch's calls in a CUDA graph", pytorch],
  ["CuPy", cupy],
  ["JAX", jax],
] as const;

/** Once the GPU's clocks are up and the engine has compiled the replay loop. */
async function steadySeconds(
  device: Device<string>,
  capture: Capture,
  { warmUps, samples } = MANY_RUNS,
): Promise<number> {
  await capture.ready;
  await warmUp(device);
  for (let run = 0; run < warmUps; run++) await capture.run();
  return medianSeconds(() => capture.run(), samples);
}

function axpyChain(links: number, fuse: boolean, target: Row["target"]): Job {
  const work = `${links} dependent tiny axpys, each${fuse ? "" : ", with fuse: false"}`;
  return {
    work,
    peers: [handWritten],
    async measure(device) {
      const [xs, ys] = [1, 2].map((seed) => fillRandom(new Float32Array(TINY), seed));
      const [x, y] = [tensor(xs), tensor(ys)];
      const capture = device.capture(
        Array.from({ length: links }, () => axpy(0.5, x, y)),
        { fuse },
      );
      const seconds = await steadySeconds(device, capture);
      capture.dispose();
      for (let call = 0; call < links * (MANY_RUNS.warmUps + MANY_RUNS.samples + 1); call++)
        for (let i = 0; i < TINY; i++) ys[i] += 0.5 * xs[i];
      requireClose(
        work,
        Math.max(...(await y.read()).map((value, i) => Math.abs(value - ys[i]))),
        0,
      );
      const theirs = await handWritten.time(["axpys", TINY, links]);
      return [
        { ...timeRow(work, seconds / links), peer: timePeer("CUDA graph", theirs.seconds), target },
      ];
    },
  };
}

function solver(
  { quick, backend }: Setup,
  dtype: "f32" | "f64",
  side: number,
  grid: () => BlockRows,
): Job {
  const iterations = quick ? 20 : 300;
  const work = `${dtype === "f32" ? "" : "f64 "}conjugate-gradient iteration, ${side}² Poisson grid`;
  const isWebGpu = backend === "webgpu";
  const hasTarget = !isWebGpu || (dtype === "f32" && side <= 1024);
  return {
    work,
    peers: SOLVERS.map(([, peer]) => peer),
    async measure(device) {
      const problem = conjugateGradients(grid(), dtype, iterations);
      const capture = device.capture(problem.operations);
      const seconds = await steadySeconds(device, capture, side > 1024 ? FEW_RUNS : MANY_RUNS);
      const before = device.stats.dispatches;
      await capture.run();
      const dispatches = Math.floor((device.stats.dispatches - before) / iterations);
      await problem.check();
      capture.dispose();
      problem.dispose();

      const peers = [];
      for (const [name, peer] of SOLVERS) {
        peers.push(timePeer(name, (await peer.time(["cg", dtype, side, iterations])).seconds));
      }
      // Where the hand-fused peer has no figure, no weaker one takes its place.
      const strongest = peers.reduce((best, peer) => (peer.value! < best.value! ? peer : best));
      const [rival, ratio] = isWebGpu ? [peers[1], 1] : [strongest, 0.85];
      const row = timeRow(work, seconds / iterations);
      return [
        { ...row, peer: rival, target: hasTarget ? { ratio } : undefined },
        ...peers
          .filter((peer) => peer !== rival && peer.value !== undefined)
          .map((peer) => ({ ...row, peer })),
        {
          ...row,
          work: "the same",
          unit: "dispatches",
          ours: dispatches,
          target: isWebGpu && hasTarget ? { bound: 4 } : undefined,
        },
      ];
    },
  };
}

export default function graphs(setup: Setup): Job[] {
  const [sides, links] = setup.quick ? [[16], 100] : [[128, 1024, 2048], 1000];
  const grids = sides.map((side) => lazy(() => poisson(side)));
  return [
    axpyChain(links, true, { bound: 0.5 }),
    axpyChain(links, false, setup.backend === "webgpu" ? { bound: 3.6 } : { ratio: 0.9 }),
    ...(["f32", "f64"] as const).flatMap((dtype) =>
      sides.map((side, index) => solver(setup, dtype, side, grids[index])),
    ),
  ];
}
