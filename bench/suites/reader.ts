// How fast a Matrix Market file becomes a sparse matrix, from its bytes.
import { parseMatrixMarket } from "@flow/blas/io";
import { fillRandom, median, requireClose, type Suite } from "../harness.js";

const LEAST_SPEED = 50;
/** Ten times the entries may take this many times as long: a large matrix falls out of the caches. */
const NEAR_TEN = 15;
const ENTRIES_PER_ROW = 20;

interface Kind {
  readonly name: string;
  readonly spell: (value: number) => string;
  /** Whether entries come column by column, as in published files, or in no order. */
  readonly sorted: boolean;
}

const KINDS: Kind[] = [
  { name: "17 digits, by column", spell: (value) => value.toExponential(16), sorted: true },
  { name: "6 digits, by column", spell: (value) => value.toFixed(6), sorted: true },
  { name: "17 digits, in no order", spell: (value) => value.toExponential(16), sorted: false },
];

/** A file with entries in random rows, and the sum of its values. */
function fileOf({ spell, sorted }: Kind, entries: number): { bytes: Uint8Array; sum: number } {
  const size = entries / ENTRIES_PER_ROW;
  const anywhere = (random: number): number => 1 + Math.floor(((random + 1) / 2) * size);
  const chunks = [
    Buffer.from(`%%MatrixMarket matrix coordinate real general\n${size} ${size} ${entries}\n`),
  ];
  const random = new Float64Array(3 * 10_000);
  let sum = 0;
  for (let entry = 0; entry < entries;) {
    fillRandom(random, entry);
    const lines: string[] = [];
    for (let at = 0; at < random.length; at += 3, entry++) {
      const column = sorted ? 1 + Math.floor(entry / ENTRIES_PER_ROW) : anywhere(random[at + 1]);
      const value = spell(random[at + 2] * Math.PI);
      sum += Number(value);
      lines.push(`${anywhere(random[at])} ${column} ${value}\n`);
    }
    chunks.push(Buffer.from(lines.join("")));
  }
  return { bytes: Buffer.concat(chunks), sum };
}

async function timeReading(
  kind: Kind,
  entries: number,
): Promise<{ seconds: number; megabytes: number }> {
  const { bytes, sum } = fileOf(kind, entries);
  const seconds: number[] = [];
  for (let sample = 0; sample < 3; sample++) {
    globalThis.gc?.();
    const start = performance.now();
    const A = parseMatrixMarket(bytes);
    seconds.push((performance.now() - start) / 1000);
    const read = (await A.values.read()).reduce((total, value) => total + value, 0);
    requireClose(kind.name, Math.abs(read - sum), 1e-6);
    A.dispose();
  }
  return { seconds: median(seconds), megabytes: bytes.length / 1e6 };
}

const suite: Suite = async function* ({ quick }) {
  const entries = quick ? 1_000_000 : 10_000_000;
  for (const kind of KINDS) {
    const [few, many] = [await timeReading(kind, entries / 10), await timeReading(kind, entries)];
    yield {
      work: `read ${entries.toLocaleString("en-US")} entries of ${kind.name}`,
      unit: "MB/s",
      ours: many.megabytes / many.seconds,
      higherIsBetter: true,
      target: { bound: LEAST_SPEED },
    };
    yield {
      work: "ten times the entries: time to read",
      unit: "×",
      ours: many.seconds / few.seconds,
      higherIsBetter: false,
      target: { bound: NEAR_TEN },
    };
  }
};

export default suite;
