// `take` and `scatter` with i32 indices, beside PyTorch. Our times include the check of the indices.
import {
  assign,
  type Device,
  math,
  type Operations,
  repeat,
  scalar,
  scatter,
  tensor,
  zeros,
} from "@flow/gpu";
import { warmUp } from "../device.js";
import { fillRandom, medianSeconds, requireClose, samplePositions } from "../harness.js";
import { type Job, type Setup, shared, timePeer, timeRow } from "../jobs.js";
import { pytorch } from "../peers/peer.js";

const TARGETS = {
  cuda: { take: 0.8, changing: 2.5, unchanged: 0.5 },
  webgpu: { take: 0.6, changing: 1.5, unchanged: 0.4 },
};
const EQUAL_AGAINST_RANDOM = { ratio: 1 / 3 };

function randomIndices(count: number, places: number): Int32Array {
  const numbers = fillRandom(new Float64Array(count), 2);
  return new Int32Array(numbers.map((x) => ((x + 1) / 2) * places));
}

/** In a loop, which fuses the work within each pass, and never two passes. */
async function secondsOfPass(device: Device<string>, body: Operations, times: number) {
  const capture = device.capture(repeat(body, { times }));
  try {
    await capture.run();
    await warmUp(device);
    return (await medianSeconds(() => capture.run(), 5)) / times;
  } finally {
    capture.dispose();
  }
}

export default function indexing({ quick, backend }: Setup): Job[] {
  const [power, placesPower, times] = quick ? [14, 10, 2] : [24, 20, 20];
  const [count, places] = [2 ** power, 2 ** placesPower];
  const targets = TARGETS[backend === "cuda" ? "cuda" : "webgpu"];
  const data = shared(() => {
    const numbers = fillRandom(new Float32Array(count), 1);
    const [values, indices] = [tensor(numbers), zeros([count], { dtype: "i32" })];
    const dispose = (): void => [values, indices].forEach((each) => each.dispose());
    return { numbers, values, indices, dispose };
  });

  async function timeTake(device: Device<string>, picks: Int32Array): Promise<number> {
    const [{ numbers, values, indices }, out] = [data(), zeros([count])];
    await indices.write(picks);
    const seconds = await secondsOfPass(device, assign(out, math.take(values, indices)), times);
    const taken = await out.read();
    out.dispose();
    const wrong = samplePositions(count).filter((i) => taken[i] !== numbers[picks[i]]);
    requireClose("take", wrong.length, 0);
    return seconds;
  }

  /** If `changing`, each pass flips other bits in all the indices, so that they must be ordered anew. */
  async function timeScatter(device: Device<string>, picks: Int32Array, changing: boolean) {
    const { numbers, values, indices } = data();
    const [out, pass] = [zeros([places]), scalar(0, { dtype: "i32" })];
    await indices.write(picks);
    const body = [
      scatter(out, changing ? math.bitXor(indices, pass) : indices, values, { combine: "add" }),
      assign(pass, math.add(pass, 1)),
    ];
    const seconds = await secondsOfPass(device, body, times);
    const [totals, passes, sums] = [await out.read(), await pass.item(), new Float64Array(places)];
    out.dispose();
    for (let i = 0; i < count; i++) sums[picks[i]] += numbers[i];
    const errors = [picks[0], ...samplePositions(places)].map((place) => {
      let [exact, size] = [0, 0];
      for (let i = 0; i < passes; i++) {
        const term = sums[changing ? place ^ i : place];
        [exact, size] = [exact + term, size + Math.abs(term) + 1];
      }
      return Math.abs(totals[place] - exact) / size;
    });
    requireClose("scatter", Math.max(...errors), 1e-4);
    return seconds;
  }

  const theirs = async (name: string, ...words: (string | number | boolean)[]) =>
    timePeer(name, (await pytorch.time([...words, times])).seconds);
  const scatterPeer = (mode: "atomic" | "reproducible", spread: number) =>
    theirs(`PyTorch, ${mode}`, "scatter", mode, count, places, spread);
  const [take, add] = [`f32 take, 2^${power}`, `f32 scatter add, 2^${power} into 2^${placesPower}`];
  const equalIndices = (): Int32Array => new Int32Array(count).fill(5);
  const jobs: Omit<Job, "peers">[] = [
    {
      work: take,
      async measure(device) {
        const random = await timeTake(device, randomIndices(count, count));
        const equal = await timeTake(device, equalIndices());
        return [
          {
            ...timeRow(take, random),
            peer: await theirs("PyTorch", "take", count),
            target: { ratio: targets.take },
          },
          {
            ...timeRow(`${take}, equal indices`, equal),
            peer: timePeer("Flow, random indices", random),
            target: EQUAL_AGAINST_RANDOM,
          },
        ];
      },
    },
    {
      work: `${add}, new indices`,
      async measure(device) {
        const random = await timeScatter(device, randomIndices(count, places), true);
        const equal = timeRow(
          `${add}, new equal indices`,
          await timeScatter(device, equalIndices(), true),
        );
        return [
          {
            ...timeRow(`${add}, new indices`, random),
            peer: await scatterPeer("reproducible", places),
            target: { ratio: targets.changing },
          },
          {
            ...equal,
            peer: timePeer("Flow, random indices", random),
            target: EQUAL_AGAINST_RANDOM,
          },
          { ...equal, peer: await scatterPeer("atomic", 1) },
        ];
      },
    },
    {
      work: `${add}, unchanged indices`,
      async measure(device) {
        const random = await timeScatter(device, randomIndices(count, places), false);
        const equal = await timeScatter(device, equalIndices(), false);
        return [
          {
            ...timeRow(`${add}, unchanged indices`, random),
            peer: await scatterPeer("atomic", places),
            target: { ratio: targets.unchanged },
          },
          {
            ...timeRow(`${add}, unchanged equal indices`, equal),
            peer: timePeer("Flow, random indices", random),
            target: EQUAL_AGAINST_RANDOM,
          },
        ];
      },
    },
  ];
  return jobs.map((job) => ({ ...job, peers: [pytorch] }));
}
