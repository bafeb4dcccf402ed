// LAPACK's `info`: an i32 for each matrix, which is 0 if all went well. Unless it is asked for, it fails the run.
import {
  assign,
  math,
  type Operand,
  type Operation,
  type Operations,
  reduce,
  type Tensor,
} from "@flow/gpu";
import {
  failWhere,
  MAX_ELEMENTS,
  packed,
  type Shape,
  withWorkspace,
  type Workspace,
} from "@flow/gpu/internal";
import { batchOf } from "./checks.js";

export interface Reporting {
  readonly A: Tensor;
  readonly info: Tensor | undefined;
  readonly code: string;
  /** @param matrix is "A", or such as "A[2, 0]" in a batch */
  readonly describe: (matrix: string, status: number) => string;
}

/** Such as "[2, 0]", for a row-major position; nothing for a shape with no axes. */
export function subscriptOf(shape: Shape, position: number): string {
  const { strides } = packed(shape);
  const coordinates = shape.map((length, axis) => Math.floor(position / strides[axis]) % length);
  return shape.length === 0 ? "" : `[${coordinates.join(", ")}]`;
}

/** The operations from `build` must set `status`, unless A has no elements. */
export function withStatus(
  name: string,
  { A, info, code, describe }: Reporting,
  build: (status: Tensor, workspace: Workspace) => Operations,
): Operation {
  const batch = batchOf(A);
  return withWorkspace(name, (workspace) => {
    const status = info ?? workspace("i32", batch);
    const work = [A.size === 0 ? assign(status, 0) : [], build(status, workspace)];
    if (info) return work;
    const failing = failWhere(name, status, ({ position, detail }) => ({
      code,
      message:
        `${name}: ${describe(`A${subscriptOf(batch, position)}`, detail)} ` +
        "To go on regardless, pass { info }.",
    }));
    return [work, failing];
  });
}

/** The main diagonal of each matrix. */
export function diagonalOf(A: Tensor): Tensor {
  const [down, across] = A.strides.slice(-2);
  return A.view({
    shape: [...batchOf(A), Math.min(...A.shape.slice(-2))],
    strides: [...A.strides.slice(0, -2), down + across],
    offset: A.offset,
  });
}

/** status ← the place of the first of `count` flags that is set, counted from 1, or else 0. */
export function noteFirst(
  status: Tensor,
  flags: Operand,
  count: number,
  workspace: Workspace,
): Operations {
  const first = workspace("i32", [...status.shape, 1]);
  const places = math.where(flags, math.add(math.iota([count]), 1), MAX_ELEMENTS);
  const found = first.reshape(status.shape);
  return [
    reduce(first, "min", places),
    assign(status, math.where(math.eq(found, MAX_ELEMENTS), 0, found)),
  ];
}
