// What every suite shares: timing by medians, seeded data, and the rows of the printed table.

/** One line of the table: our figure beside a peer's from the same run. */
export interface Row {
  readonly work: string;
  readonly unit: string;
  readonly ours: number;
  /** Whether a larger figure is better, as with GB/s. */
  readonly higherIsBetter: boolean;
  /** `value` is undefined where the peer is not present on this machine, and NaN if it failed. */
  readonly peer?: { readonly name: string; readonly value: number | undefined };
  /** `ratio`: at least so many times as good as the peer. `bound`: a limit on our own figure. */
  readonly target?: { readonly ratio: number } | { readonly bound: number };
  readonly note?: string;
}

export interface Settings {
  /** Small sizes, to check the suites themselves on a machine with no GPU. */
  readonly quick: boolean;
}

/** A suite that runs on the CPU. For those that run on a device, see jobs.ts. */
export type Suite = (settings: Settings & { readonly only: RegExp }) => AsyncIterable<Row>;

/** The exit code with which a peer says that this machine lacks its library or a GPU. */
export const ABSENT = 77;

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** The median time of `work`, after one run to warm up. `prepare` goes before each run, and is not timed. */
export async function medianSeconds(
  work: () => unknown,
  samples = 7,
  prepare?: () => unknown,
): Promise<number> {
  await prepare?.();
  await work();
  const seconds: number[] = [];
  for (let sample = 0; sample < samples; sample++) {
    await prepare?.();
    const start = performance.now();
    await work();
    seconds.push((performance.now() - start) / 1000);
  }
  return median(seconds);
}

/** For work so short that the cost of waiting for it is what counts. */
export async function secondsOfAwaitedRuns(
  run: () => Promise<unknown>,
  runs: number,
  raiseClocks: () => Promise<void>,
): Promise<number> {
  const sample = async (): Promise<void> => {
    for (let i = 0; i < runs; i++) await run();
  };
  // Much of such a run is JavaScript, which the engine compiles only after a thousand or so.
  for (let round = 0; round < runs; round++) await sample();
  await raiseClocks();
  return (await medianSeconds(sample, 15)) / runs;
}

export type Floats = Float32Array | Float64Array;

export function floatsOf(dtype: string, length: number): Floats {
  return dtype === "f64" || dtype === "c128" ? new Float64Array(length) : new Float32Array(length);
}

/** How many numbers make one element. */
export function partsOf(dtype: string): number {
  return dtype === "c64" || dtype === "c128" ? 2 : 1;
}

/** Fills `array` with seeded numbers in [-1, 1). */
export function fillRandom<T extends Floats>(array: T, seed: number): T {
  let state = Math.imul(seed + 1, 0x9e3779b1) | 1;
  for (let i = 0; i < array.length; i++) {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    array[i] = state / 2 ** 31;
  }
  return array;
}

/** The positions at which to check a result: both ends, and `count` seeded ones. */
export function samplePositions(length: number, count = 10_000): number[] {
  const numbers = fillRandom(new Float64Array(count), 3);
  return [0, length - 1, ...numbers.map((x) => Math.floor(((x + 1) / 2) * length))];
}

/** The run goes on, and its exit code tells of the failure. */
export function reportFailure(what: string, error: unknown): void {
  console.error(`FAILED: ${what}:`, error);
  process.exitCode = 1;
}

/** A timing of a wrong result is worthless, so its row fails. */
export function requireClose(work: string, error: number, tolerance: number): void {
  if (!(error <= tolerance)) throw new Error(`${work}: off by ${error}, more than ${tolerance}`);
}
