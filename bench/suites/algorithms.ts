// Random numbers, scans, sorts and top-k of f32, beside PyTorch.
import {
  assign,
  type Device,
  random,
  randomState,
  scan,
  sort,
  tensor,
  topk,
  zeros,
} from "@flow/gpu";
import { secondsEach } from "../device.js";
import { fillRandom, requireClose, type Row } from "../harness.js";
import { type Job, lazy, type Setup, timePeer, timeRow } from "../jobs.js";
import { pytorch } from "../peers/peer.js";
import { errorOfSums, faultsOf } from "./algorithms/checks.js";

const TOP = 10;
/** What sorted or equal keys may cost, in units of random ones. */
const WORST_CASE = 3;

interface Case {
  readonly work: string;
  readonly ratio?: number;
  /** The request to PyTorch. */
  readonly words: (string | number)[];
  readonly time: (device: Device<string>) => Promise<number>;
  /** The same work on data that may be harder, by name. */
  readonly worstCases?: Record<string, (device: Device<string>) => Promise<number>>;
}

function jobOf({ work, ratio, words, time, worstCases = {} }: Case): Job {
  return {
    work,
    peers: [pytorch],
    async measure(device) {
      const seconds = await time(device);
      const peer = timePeer("PyTorch", (await pytorch.time(words)).seconds);
      const rows: Row[] = [
        { ...timeRow(work, seconds), peer, target: ratio ? { ratio } : undefined },
      ];
      for (const [name, timeWorst] of Object.entries(worstCases)) {
        rows.push({
          work: `${work}, ${name} keys`,
          unit: "× the time of random ones",
          ours: (await timeWorst(device)) / seconds,
          higherIsBetter: false,
          target: { bound: WORST_CASE },
        });
      }
      return rows;
    },
  };
}

async function timeRandom(
  device: Device<string>,
  size: number,
  distribution: "uniform" | "normal",
  copies: number,
): Promise<number> {
  using out = zeros([size]);
  using state = randomState(1);
  const seconds = await secondsEach(device, random(out, state, { distribution }), copies);
  const [mean, variance] = distribution === "uniform" ? [1 / 2, 1 / 12] : [0, 1];
  const squares = (await out.read()).reduce((sum, x) => sum + (x - mean) ** 2, 0);
  requireClose("the variance", Math.abs(squares / size / variance - 1), 8 / Math.sqrt(size));
  return seconds;
}

async function timeScan(
  device: Device<string>,
  data: Float32Array,
  shape: number[],
  copies: number,
): Promise<number> {
  using x = tensor(data, { shape });
  using out = zeros(shape);
  const seconds = await secondsEach(device, scan(out, "sum", x), copies);
  requireClose("scan", errorOfSums(data, await out.read(), shape[1]), 1e-5);
  return seconds;
}

/** A sort is in place, so its time includes a copy of the keys. With `k` above 0 it is top-k. */
async function timeOrder(
  device: Device<string>,
  data: Float32Array,
  [rows, length, k]: number[],
  copies: number,
): Promise<number> {
  using x = tensor(data, { shape: [rows, length] });
  using keys = zeros([rows, k || length]);
  using places = zeros(keys.shape, { dtype: "i32" });
  const operations = k ? topk(keys, places, x) : [assign(keys, x), sort(keys, { indices: places })];
  const seconds = await secondsEach(device, operations, copies);
  const [values, indices] = [await keys.read(), await places.read()];
  requireClose("the order", faultsOf({ data, length, values, indices, sign: k ? -1 : 1 }), 0);
  return seconds;
}

export default function algorithms({ quick, backend }: Setup): Job[] {
  const [power, copies, fewerCopies] = quick ? [14, 1, 1] : [24, 100, 20];
  const size = 2 ** power;
  const [streaming, ordering] = backend === "cuda" ? [0.8, 0.6] : [0.6, 0.35];
  const data = lazy(() => fillRandom(new Float32Array(size), 1));
  const sorted = lazy(() => new Float32Array(size).map((_, i) => i));
  const equal = lazy(() => new Float32Array(size).fill(1));
  const titleOf = (rows: number): string =>
    rows === 1 ? `2^${power}` : `${rows} rows of ${size / rows}`;

  const drawing = (distribution: "uniform" | "normal", ratio?: number): Case => ({
    work: `random, ${distribution}, 2^${power}`,
    ratio,
    words: ["draw", distribution, size, copies],
    time: (device) => timeRandom(device, size, distribution, copies),
  });
  const scanning = (rows: number, ratio?: number): Case => ({
    work: `scan, ${titleOf(rows)}`,
    ratio,
    // PyTorch takes milliseconds over some shapes.
    words: ["cumsum", rows, size / rows, ratio ? copies : fewerCopies],
    time: (device) => timeScan(device, data(), [rows, size / rows], copies),
  });
  function sorting(rows: number, k: number, ratio?: number): Case {
    const sizes = [rows, size / rows, k];
    const on = (keys: () => Float32Array) => (device: Device<string>) =>
      timeOrder(device, keys(), sizes, fewerCopies);
    return {
      work: `${k ? `top ${k}` : "copy and sort with indices"}, ${titleOf(rows)}`,
      ratio,
      words: ["ordered", ...sizes, fewerCopies],
      time: on(data),
      worstCases: ratio ? { sorted: on(sorted), equal: on(equal) } : undefined,
    };
  }

  return [
    drawing("uniform", streaming),
    scanning(1, streaming),
    sorting(1, 0, ordering),
    sorting(256, TOP, ordering),
    drawing("normal"),
    scanning(size / 32),
    sorting(size / 32, 0),
    sorting(size / 1024, 0),
    sorting(1, TOP),
    sorting(size / 128, TOP),
  ].map(jobOf);
}
