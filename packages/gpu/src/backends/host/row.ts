// The host's unit of work: one innermost row of a kernel's elements.
import type { Store, Tally } from "../../compiler/statement.js";
import type { Value } from "../../compiler/value.js";
import type { HostArray } from "../../tensor/dtype.js";
import type { Storage, View } from "../../tensor/storage.js";

export interface RowTask {
  readonly views: readonly View[];
  /** Each view's stride along the row. */
  readonly steps: readonly number[];
  /** What gathers load from. */
  readonly sources: readonly Storage[];
  readonly uniforms: readonly Value[];
  readonly stores: readonly Store[];
  readonly tallies: readonly Tally[];
}

/**
 * `arrays`, `positions` and `steps` have an entry for each view, and `arrays` then one for each
 * source. `state` has two numbers for each tally, and
 * `first` is the position of the row's first element among those that they reduce.
 */
export type RowFunction = (
  arrays: readonly HostArray[],
  positions: readonly number[],
  steps: readonly number[],
  length: number,
  uniforms: Float64Array,
  state: Float64Array,
  first: number,
) => void;
