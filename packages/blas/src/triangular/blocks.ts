// Views of the matrices in a tensor's last two axes. Whatever axes come before are a batch.
import { assign, type DType, math, type Operand, type Operation, type Tensor } from "@flow/gpu";
import {
  isNumber,
  overlapOf,
  type RoutineDefinition,
  viewOf,
  type Workspace,
} from "@flow/gpu/internal";

export type Span = readonly [start: number, end: number];
type Pair = readonly [rows: number, columns: number];

/** Each matrix transposed. `.T` would reverse the batch too. */
export function transposeOf(t: Tensor): Tensor {
  const axes = [...t.shape.keys()];
  return t.transpose(...axes.slice(0, -2), ...axes.slice(-2).toReversed());
}

export function blockOf(t: Tensor, rows: Span | null, columns: Span | null): Tensor {
  return t.slice(
    ...t.shape.slice(0, -2).map(() => null),
    rows && [...rows],
    columns && [...columns],
  );
}

/** `count` blocks of one shape, each a `step` from the last, along a new batch axis. */
export function blocksOf(
  t: Tensor,
  { count, shape, corner, step }: { count: number } & Record<"shape" | "corner" | "step", Pair>,
): Tensor {
  const [down, across] = t.strides.slice(-2);
  const distance = ([rows, columns]: Pair): number => rows * down + columns * across;
  return t.view({
    shape: [...t.shape.slice(0, -2), count, ...shape],
    strides: [...t.strides.slice(0, -2), count > 1 ? distance(step) : 0, down, across],
    offset: t.offset + distance(corner),
  });
}

/** Each element's row less its column, in an n×n matrix: positive below the diagonal. */
export function depthBelowDiagonal(n: number): Operand {
  return math.sub(math.iota([n, 1], 0), math.iota([n]));
}

/** Drops the imaginary parts where `flag` is set, as on the diagonal of a Hermitian matrix. */
export function realWhere(flag: Operand, value: Operand, dtype: DType): Operand {
  return math.where(flag, math.cast(math.re(value), dtype), value);
}

/** For a routine that reads `inputs` and updates `out`. */
export function operandsOf(inputs: readonly Tensor[], out: Tensor): RoutineDefinition["operands"] {
  const reads = inputs.map((input) => ({ view: viewOf(input), access: "read" as const }));
  return [...reads, { view: viewOf(out), access: "update" }];
}

/** For work in several steps, of which an early one could overwrite what a later one reads. */
export function apartFrom(
  out: Tensor,
  input: Tensor,
  workspace: Workspace,
): [safe: Tensor, copying: Operation[]] {
  const shares = viewOf(out).storage === viewOf(input).storage && overlapOf(out, input) !== "no";
  if (!shares) return [input, []];
  const copy = workspace(input.dtype, input.shape);
  return [copy, [assign(copy, input)]];
}

/** The same for a checked factor, which may be an element of the output. */
export function heldScalar(
  factor: Operand,
  workspace: Workspace,
): [safe: Operand, copying: Operation[]] {
  if (isNumber(factor)) return [factor, []];
  const copy = workspace((factor as Tensor).dtype, []);
  return [copy, [assign(copy, factor)]];
}
