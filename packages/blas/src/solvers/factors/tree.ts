// Turns the groups of a minimum-degree order into fronts: dense matrices, each of which eliminates a run
// of pivots and leaves the rest to its parent.
import { inPieces, type Paced } from "../setup/pacing.js";
import { doubles, integers } from "../setup/scratch.js";
import type { Groups } from "./minimum-degree.js";

/** A front is named by the position of its first pivot, and comes right after its descendants. */
export interface Tree {
  /** The node at each position. */
  readonly order: Int32Array;
  /** For each front, how many pivots it has. */
  readonly widths: Int32Array;
  /** For each front; −1 for a root. */
  readonly parents: Int32Array;
}

/** A child joins its parent while the zeros that this adds are so few, or so small a share of the front. */
const FREE_ZEROS = 24;
const SHARE_OF_ZEROS = 0.15;

/** Sets `fronts` to the group in whose front each group is, and gives the fronts' widths. */
function* amalgamate(groups: Groups, fronts: Int32Array): Paced<Int32Array> {
  const { sequence, sizes, borders, parents } = groups;
  const [widths, zeros] = [integers(sizes.length), doubles(sizes.length)];
  yield* inPieces(
    sequence.length,
    (from, to) => {
      for (let i = from; i < to; i++) {
        const child = sequence[i];
        const parent = parents[child];
        const width = (widths[child] += sizes[child]);
        fronts[child] = child;
        if (parent < 0) continue;
        const edge = sizes[parent] + widths[parent] + borders[parent];
        const together = zeros[child] + zeros[parent] + width * (edge - borders[child]);
        const entries =
          ((width + sizes[parent] + widths[parent]) * (width + edge + borders[parent])) / 2;
        if (together > Math.max(FREE_ZEROS, SHARE_OF_ZEROS * entries)) continue;
        fronts[child] = parent;
        widths[parent] += width;
        zeros[parent] = together;
      }
    },
    4,
  );
  yield* inPieces(sequence.length, (from, to) => {
    for (let i = from; i < to; i++) {
      const group = sequence[sequence.length - 1 - i];
      fronts[group] = fronts[fronts[group]];
    }
  });
  return widths;
}

/** Places the nodes of `groups` at the last positions of `tree`. */
export function* placeFronts(groups: Groups, tree: Tree): Paced {
  const { sequence, leaders, sizes, parents } = groups;
  const perNode = (): Int32Array => integers(leaders.length);
  const [fronts, spans, firsts, unplaced, places] = [
    perNode(),
    perNode(),
    perNode(),
    perNode(),
    perNode(),
  ];
  const widths = yield* amalgamate(groups, fronts);
  yield* inPieces(sequence.length, (from, to) => {
    for (let i = from; i < to; i++) {
      const group = sequence[i];
      spans[group] += sizes[group];
      if (parents[group] >= 0) spans[parents[group]] += spans[group];
    }
  });
  // From the roots down, each front takes the end of its subtree's span, and its children what is before.
  let rootsEnd = tree.order.length;
  yield* inPieces(
    sequence.length,
    (from, to) => {
      for (let i = from; i < to; i++) {
        const group = sequence[sequence.length - 1 - i];
        const front = fronts[group];
        if (front === group) {
          const parent = parents[group] < 0 ? -1 : fronts[parents[group]];
          const start =
            parent < 0 ? (rootsEnd -= spans[group]) : (unplaced[parent] -= spans[group]);
          const first = (firsts[front] = unplaced[front] = start + spans[group] - widths[front]);
          tree.widths[first] = widths[front];
          tree.parents[first] = parent < 0 ? -1 : firsts[parent];
        }
        places[group] = firsts[front] + (widths[front] -= sizes[group]);
      }
    },
    4,
  );
  yield* inPieces(
    leaders.length,
    (from, to) => {
      for (let node = from; node < to; node++) {
        let group = node;
        while (leaders[group] >= 0) group = leaders[group];
        if (sizes[group] > 0) tree.order[places[group]++] = node;
      }
    },
    4,
  );
}
