// Finds the pairs of regions of a resource that may share an element. The columns of a matrix all
// span nearly the same range, but modulo the length of a row they lie apart, as its rows do without.

import type { Stride } from "../../queue.js";

export interface Region {
  readonly first: number;
  readonly last: number;
  readonly written: boolean;
  /** Those of each access in the region, all of which begin at `first`. */
  readonly layouts: readonly (readonly Stride[] | undefined)[];
}

/** By region, the lowest and the highest of its elements modulo some period. */
interface Projection {
  readonly low: Float64Array;
  readonly high: Float64Array;
}

const MOST_PERIODS = 4;

/** Calls `visit` with each such pair of which one is written, and `pass` for each other pair that it
 * had to look at, until either returns something.
 */
export function sweep<R extends Region, Result>(
  regions: readonly R[],
  visit: (a: R, b: R) => Result | undefined,
  pass: () => Result | undefined,
): Result | undefined {
  const projections = [Infinity, ...commonStrides(regions)].map((by) => project(regions, by));
  const crowding = projections.map(pairsThatMeet);
  const { low, high } = projections[crowding.indexOf(Math.min(...crowding))];
  let writing: number[] = [];
  let reading: number[] = [];
  for (const next of [...regions.keys()].sort((a, b) => low[a] - low[b])) {
    const { written } = regions[next];
    const isOpen = (other: number): boolean => high[other] >= low[next];
    writing = writing.filter(isOpen);
    if (written) reading = reading.filter(isOpen);
    for (const other of written ? writing.concat(reading) : writing) {
      const apart = projections.some(
        (by) => by.high[other] < by.low[next] || by.high[next] < by.low[other],
      );
      const result = apart ? pass() : visit(regions[next], regions[other]);
      if (result !== undefined) return result;
    }
    (written ? writing : reading).push(next);
  }
  return undefined;
}

function commonStrides(regions: readonly Region[]): number[] {
  const counts = new Map<number, number>();
  for (const { layouts } of regions) {
    for (const { stride } of layouts[0] ?? []) {
      if (stride > 1) counts.set(stride, (counts.get(stride) ?? 0) + 1);
    }
  }
  return [...counts.keys()].sort((a, b) => counts.get(b)! - counts.get(a)!).slice(0, MOST_PERIODS);
}

function project(regions: readonly Region[], period: number): Projection {
  const [low, high] = [new Float64Array(regions.length), new Float64Array(regions.length)];
  regions.forEach(({ first, last, layouts }, i) => {
    let reach = 0;
    for (const strides of layouts) {
      const own = strides?.reduce((sum, { stride, most }) => sum + (stride % period) * most, 0);
      reach = Math.max(reach, own ?? last - first);
    }
    const wraps = (first % period) + reach >= period;
    low[i] = wraps ? 0 : first % period;
    high[i] = wraps ? period : low[i] + reach;
  });
  return { low, high };
}

function pairsThatMeet({ low, high }: Projection): number {
  const ends = high.toSorted();
  let [pairs, ended] = [0, 0];
  low.toSorted().forEach((start, begun) => {
    while (ends[ended] < start) ended++;
    pairs += begun - ended;
  });
  return pairs;
}
