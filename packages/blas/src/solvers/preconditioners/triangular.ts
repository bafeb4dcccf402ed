// Applies factors on a device. New values may give other pivots and another pattern, so all that
// depends on them is in tensors, which have room to spare.
import { assign, type Operations, type Tensor } from "@flow/gpu";
import {
  adopt,
  allocateHost,
  type HostArray,
  isComplex,
  partsOf,
  routine,
  type View,
  viewOf,
  type Workspace,
} from "@flow/gpu/internal";
import type { SparseType } from "../../sparse/structure.js";
import { scheduleOf } from "../factors/stages.js";
import { stageKernel, type SweepViews } from "../factors/sweep-kernel.js";
import { type Sweep, takeSteps } from "../factors/sweep.js";
import { copied, inRows, type Paced } from "../setup/pacing.js";
import type { Rows } from "../setup/rows.js";
import { rounded } from "../setup/snapshot.js";
import type { Method } from "./prepared.js";

const ARRAYS = ["values", "sources", "starts", "targets", "levels", "stages"] as const;

type Arrays<T> = Record<(typeof ARRAYS)[number], T>;

/** Later factors may have so many times the entries that the first were expected to, and so many more. */
const GROWTH = 1.5;
const SPARE_ENTRIES = 2 ** 16;

function* arraysOf(
  name: string,
  dtype: SparseType,
  sweep: Sweep,
  stages?: number,
): Paced<Arrays<HostArray>> {
  const values = yield* rounded(name, dtype, sweep.values);
  return { ...sweep, values, ...(yield* scheduleOf(sweep, stages)) };
}

function named([w, ...arrays]: readonly View[]): SweepViews {
  return { w, ...Object.fromEntries(ARRAYS.map((name, i) => [name, arrays[i]])) } as SweepViews;
}

function sweepOnHost({ w, values, sources, starts, targets }: SweepViews): Paced {
  const arrays = { values, sources, starts, targets };
  const sweep = Object.fromEntries(
    Object.entries(arrays).map(([name, view]) => [name, view.storage.host]),
  );
  const parts = partsOf(w.storage.dtype);
  const [steps, numbers] = [{ parts, ...sweep } as Sweep, w.storage.host as Float64Array];
  const bounds = steps.starts.subarray(0, w.storage.length + 1);
  return inRows(bounds, (from, to) => takeSteps(steps, numbers, from, to));
}

function solve(
  name: string,
  tensors: Arrays<Tensor>,
  r: Tensor,
  z: Tensor,
  workspace: Workspace,
): Operations {
  const w = workspace(r.dtype, [2 * r.size]);
  const sweep = routine(name, {
    kind: "triangular sweep",
    operands: [
      { view: viewOf(w), access: "update" },
      ...ARRAYS.map((each) => ({ view: viewOf(tensors[each]), access: "read" as const })),
    ],
    flops: (isComplex(r.dtype) ? 8 : 2) * tensors.sources.size,
    host: (views) => () => sweepOnHost(named(views)),
    gpu(views, context) {
      for (let stage = 0; stage < tensors.stages.size - 1; stage++) {
        context.kernel((builder) => stageKernel(builder, named(views), stage));
      }
    },
  });
  return [assign(w.slice([0, r.size]), r), sweep, assign(z, w.slice([r.size, 2 * r.size]))];
}

/** Gives the sweep of factors with at most `room` entries. */
export type Refactor = (A: Rows, room: number) => Paced<Sweep>;

function methodOf(
  name: string,
  dtype: SparseType,
  tensors: Arrays<Tensor>,
  refactor: Refactor,
): Method {
  return {
    apply: (r, z, workspace) => solve(name, tensors, r, z, workspace),
    *follow(A) {
      const sweep = yield* refactor(A, tensors.sources.size - A.columns);
      const arrays = yield* arraysOf(name, dtype, sweep, tensors.stages.size - 1);
      return ARRAYS.map((each) => {
        const length = arrays[each].length / partsOf(tensors[each].dtype);
        return [tensors[each].slice([0, length]), arrays[each]];
      });
    },
    owned: Object.values(tensors),
  };
}

/** @param expected how many entries the factors have where none happens to be zero */
export function* triangularMethod(
  name: string,
  dtype: SparseType,
  { sweep, expected = 0 }: { sweep: Sweep; expected?: number },
  refactor: Refactor,
): Paced<Method> {
  const size = sweep.targets.length / 2;
  const usual = Math.ceil(GROWTH * Math.max(expected, sweep.sources.length)) + SPARE_ENTRIES;
  const terms = size + Math.min(usual, size * size);
  const rooms: Partial<Arrays<number>> = { values: terms, sources: terms, levels: 4 * size + 2 };
  const arrays = yield* arraysOf(name, dtype, sweep);
  const tensors = {} as Arrays<Tensor>;
  for (const each of ARRAYS) {
    const [type, room] = [each === "values" ? dtype : "u32", rooms[each]] as const;
    const data = room ? yield* copied(allocateHost(type, room), arrays[each]) : arrays[each];
    tensors[each] = adopt(type, [room ?? data.length], data, `${name}'s ${each}`);
  }
  return methodOf(name, dtype, tensors, refactor);
}
