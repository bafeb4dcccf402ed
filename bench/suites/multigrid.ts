// `cg` with `amg` on the host: its iterations at every size, how its costs grow, and PyAMG beside it.
import { setTimeout } from "node:timers/promises";
import { amg, solve } from "@flow/blas/solvers";
import { type Device, openDevice } from "@flow/gpu";
import { median, type Row, type Suite } from "../harness.js";
import { pyamg } from "../peers/peer.js";
import { nameOf, poisson } from "./solvers/systems.js";

const MOST_ITERATIONS = 25;
/** Ten times the unknowns may cost this many times as much: a large matrix falls out of the caches. */
const NEAR_TEN = { time: 15, memory: 11 };

interface Costs {
  readonly iterations: number;
  readonly setUp: number;
  /** Set-up included. */
  readonly seconds: number;
  readonly bytes: number;
}

async function heldBytes(): Promise<number> {
  // Arrays are freed a little after a collection finds them.
  for (let round = 0; round < 2; round++) await setTimeout(10, globalThis.gc?.());
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}

async function costsOf(host: Device<string>, sides: number[], samples = 1): Promise<Costs> {
  const { A, b, check } = poisson(sides);
  const all: Costs[] = [];
  while (all.length < samples) {
    const before = await heldBytes();
    let start = performance.now();
    using preconditioner = await amg(A);
    const setUp = (performance.now() - start) / 1000;
    const bytes = (await heldBytes()) - before;
    start = performance.now();
    const { x, iterations } = await solve(host, A, b, { method: "cg", preconditioner });
    all.push({ iterations, setUp, seconds: setUp + (performance.now() - start) / 1000, bytes });
    await check(x);
    x.dispose();
  }
  const middle = (cost: keyof Costs): number => median(all.map((each) => each[cost]));
  // The bytes are the first sample's. After a solve, A moves in and out of a heap that is not counted.
  return { ...all[0], setUp: middle("setUp"), seconds: middle("seconds") };
}

function row(work: string, ours: number, unit: string, bound?: number): Row {
  return { work, unit, ours, higherIsBetter: false, target: bound ? { bound } : undefined };
}

const square = (side: number): number[] => [side, side];
const cube = (side: number): number[] => [side, side, side];

async function* growthRows(host: Device<string>, small: number[], large: number[]) {
  const [few, many] = [await costsOf(host, small, 3), await costsOf(host, large, 3)];
  const name = nameOf(large);
  yield row(`amg's set-up, ${name}`, many.setUp, "s");
  yield row(`amg's memory, ${name}`, many.bytes / large.reduce((a, b) => a * b), "B an unknown");
  const work = `ten times the unknowns, from ${nameOf(small)}`;
  yield row(`${work}: time`, many.seconds / few.seconds, "×", NEAR_TEN.time);
  yield row(`${work}: memory`, many.bytes / few.bytes, "×", NEAR_TEN.memory);
}

async function besidePyamg(host: Device<string>, sides: number[]): Promise<Row> {
  const { seconds } = await costsOf(host, sides, 3);
  const peers = [];
  for (const kind of ["ruge_stuben", "smoothed_aggregation"]) {
    const answer = await pyamg.time(["poisson", kind, ...sides]);
    peers.push({ name: `PyAMG's ${kind}_solver`, value: answer.seconds });
  }
  const peer = peers[1].value! < peers[0].value! ? peers[1] : peers[0];
  const work = `cg with amg, set-up included, ${nameOf(sides)}`;
  return { ...row(work, seconds, "s"), peer, target: { ratio: 1 } };
}

const suite: Suite = async function* ({ quick }) {
  const host = await openDevice({ backend: "host" });
  await pyamg.start();
  try {
    const squares = (quick ? [128, 256] : [128, 256, 512, 1024, 2048]).map(square);
    for (const sides of [...squares, ...(quick ? [32] : [32, 64, 128]).map(cube)]) {
      const { iterations } = await costsOf(host, sides);
      yield row(`cg with amg, ${nameOf(sides)}`, iterations, "iterations", MOST_ITERATIONS);
    }
    yield* growthRows(host, square(quick ? 81 : 324), square(quick ? 256 : 1024));
    if (!quick) yield* growthRows(host, cube(46), cube(99));
    yield await besidePyamg(host, square(quick ? 128 : 512));
    yield await besidePyamg(host, cube(quick ? 32 : 64));
  } finally {
    pyamg.stop();
    await host.close();
  }
};

export default suite;
