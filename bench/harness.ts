// What every suite shares: timing by medians, seeded data, and the rows of the printed table.

/** One line of the table: our figure beside a peer's from the same run. */
export interface Row {
  readonly work: string;
  readonly unit: string;
  readonly ours: number;
  /** Whether a larger figure is better, as with GB/s. */
  readonly higherIsBetter: boolean;
  /** `value` is undefined where the peer is not present on this machine. */
  readonly peer?: { readonly name: string; readonly value: number | undefined };
  /** `ratio`: at least so many times as good as the peer. `bound`: a limit on our own figure. */
  readonly target?: { readonly ratio: number } | { readonly bound: number };
  readonly note?: string;
}

export interface Settings {
  /** Small sizes, to check the suites themselves on a machine with no GPU. */
  readonly quick: boolean;
}

export type Suite = (settings: Settings) => AsyncIterable<Row>;

/** The exit code with which a peer says that this machine lacks its library or a GPU. */
export const ABSENT = 77;

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** The median time of `work`, after one run to warm up. */
export async function medianSeconds(work: () => unknown, samples = 7): Promise<number> {
  await work();
  const seconds: number[] = [];
  for (let sample = 0; sample < samples; sample++) {
    const start = performance.now();
    await work();
    seconds.push((performance.now() - start) / 1000);
  }
  return median(seconds);
}

/** Fills `array` with seeded numbers in [-1, 1). */
export function fillRandom<T extends Float32Array | Float64Array>(array: T, seed: number): T {
  let state = Math.imul(seed + 1, 0x9e3779b1) | 1;
  for (let i = 0; i < array.length; i++) {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    array[i] = state / 2 ** 31;
  }
  return array;
}

/** A timing of a wrong result is worthless, so it stops the suite. */
export function requireClose(work: string, error: number, tolerance: number): void {
  if (!(error <= tolerance)) throw new Error(`${work}: off by ${error}, more than ${tolerance}`);
}
