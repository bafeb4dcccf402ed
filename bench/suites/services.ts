// Work on new tensors for each request: what that costs over a replay, and a whole search.
import { copy, dot, scal } from "@flow/blas";
import { Executor, Flow } from "@flow/core";
import { type Device, type Operations, scalar, type Tensor, tensor, zeros } from "@flow/gpu";
import { warmUp } from "../device.js";
import { fillRandom, median, requireClose, secondsOfAwaitedRuns } from "../harness.js";
import { type Job, type Setup, timePeer, timeRow } from "../jobs.js";
import { pytorch } from "../peers/peer.js";
import { searchFlow } from "./services/search.js";

const TINY = 1024;
const OVER_A_REPLAY = { ratio: 1 / 2.5 };
const K = 10;

/** Gives twice the sum of the squares of `data`. */
type Call = (data: Float32Array) => Promise<number>;

function smallList(x: Tensor, y: Tensor, out: Tensor): Operations {
  return [copy(x, y), scal(2, y), dot(x, y, out)];
}

function replaying(device: Device<string>): Call {
  const [x, y, out] = [zeros([TINY]), zeros([TINY]), scalar()];
  const capture = device.capture(smallList(x, y, out));
  return async (data) => {
    await x.write(data);
    await capture.run();
    return out.item();
  };
}

function running(device: Device<string>, disposes: boolean): Call {
  return async (data) => {
    const [x, y, out] = [tensor(data), zeros([TINY]), scalar()];
    await device.run(smallList(x, y, out));
    const value = await out.item();
    if (disposes) for (const each of [x, y, out]) each.dispose();
    return value;
  };
}

function inFlow(device: Device<string>): Call {
  const [flow, executor] = [new Flow<Float32Array>("small list"), new Executor()];
  const own = flow.task(
    "allocate",
    ({ input, use }) => [use(tensor(input)), use(zeros([TINY])), use(scalar())] as const,
  );
  const work = device.perRun(({ get }) => smallList(...get(own)));
  const done = flow.task("work", work, { after: [own] });
  const answer = flow.task("read", [own, done], ([[, , out]]) => out.item());
  return async (input) => (await executor.run(flow, { input })).get(answer);
}

/** They take turns, so that a busy moment of the machine falls on all alike. */
async function secondsOfCalls(device: Device<string>, calls: readonly Call[], runs: number) {
  const inputs = [1, 2, 3].map((seed) => fillRandom(new Float32Array(TINY), seed));
  const exact = inputs.map((data) => data.reduce((sum, value) => sum + 2 * value * value, 0));
  async function sample(call: Call): Promise<number> {
    const start = performance.now();
    for (let i = 0; i < runs; i++) {
      requireClose("a small list", Math.abs((await call(inputs[i % 3])) / exact[i % 3] - 1), 1e-5);
    }
    return (performance.now() - start) / 1000 / runs;
  }
  const samples = calls.map((): number[] => []);
  for (let round = -30; round < 15; round++) {
    if (round === 0) await warmUp(device);
    for (const [i, call] of calls.entries()) samples[i].push(await sample(call));
  }
  return samples.map((seconds) => median(seconds.slice(-15)));
}

async function secondsOfSearch(device: Device<string>, rows: number, width: number, runs: number) {
  const data = fillRandom(new Float32Array(rows * width), 1);
  const table = tensor(data, { shape: [rows, width] });
  const [{ flow, nearest }, executor] = [searchFlow(device, table, K), new Executor()];
  let id = 0;
  async function search() {
    id = (id + 7919) % rows;
    const found = (await executor.run(flow, { input: [id] })).get(nearest);
    // A random row is far nearer to itself than to any other.
    requireClose("the nearest row", Math.abs(found.ids[0] - id), 0);
    return found;
  }
  const seconds = await secondsOfAwaitedRuns(search, runs, () => warmUp(device));
  const { ids, scores } = await search();
  const exact = Float64Array.from({ length: rows }, (_, row) => {
    let sum = 0;
    for (let i = 0; i < width; i++) sum += data[row * width + i] * data[id * width + i];
    return sum;
  });
  const best = exact.toSorted().reverse();
  for (let i = 0; i < K; i++) {
    requireClose(
      "a score",
      Math.abs(scores[i] - best[i]) + Math.abs(exact[ids[i]] - best[i]),
      1e-3,
    );
  }
  table.dispose();
  return seconds;
}

export default function services({ quick, backend }: Setup): Job[] {
  // The small list has one size, so the host's figures are a measure too.
  const runs = quick && backend !== "host" ? 3 : backend === "webgpu" ? 15 : 100;
  const [rows, width] = quick ? [2000, 96] : [100_000, 384];
  const small = "a small list on new tensors";
  const search = `search ${rows} × ${width} for one query's top ${K}`;
  return [
    {
      work: small,
      async measure(device) {
        const calls = [replaying(device), running(device, true), inFlow(device)];
        const [replay, run, perRun] = await secondsOfCalls(device, calls, runs);
        const [dropped] = await secondsOfCalls(device, [running(device, false)], runs);
        const peer = timePeer("write, replay and item", replay);
        return [
          { ...timeRow(`${small}, by device.run`, run), peer, target: OVER_A_REPLAY },
          { ...timeRow(`${small}, by perRun in a flow`, perRun), peer, target: OVER_A_REPLAY },
          { ...timeRow(`${small} that are not disposed of, by device.run`, dropped), peer },
        ];
      },
    },
    {
      work: search,
      peers: [pytorch],
      async measure(device) {
        const row = timeRow(search, await secondsOfSearch(device, rows, width, quick ? 2 : runs));
        const peer = timePeer("PyTorch", (await pytorch.time(["search", rows, width, K])).seconds);
        return [{ ...row, peer, target: backend === "cuda" ? { ratio: 1 } : undefined }];
      },
    },
  ];
}
