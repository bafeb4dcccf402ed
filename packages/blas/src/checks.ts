// Argument checks that routines share. Arguments come in records, whose keys name them in errors.
import { FlowError } from "@flow/core";
import type { DType, Tensor } from "@flow/gpu";
import {
  commonTypeOf,
  copyAdvice,
  describe,
  formatShape,
  invalid,
  isTensor,
  MAX_ELEMENTS,
  requireInteger,
  requireTensor,
  sameShape,
  typeMismatch,
} from "@flow/gpu/internal";

export const FLOATS: readonly DType[] = ["f16", "f32", "f64", "c64", "c128"];

function requireDense(caller: string, name: string, value: unknown): void {
  if (!isTensor(value) && describe(value) === "a SparseMatrix") {
    const wanted = `a tensor, such as await ${name}.toDense() (gebsrmv and gebsrmm multiply sparse matrices)`;
    throw invalid(caller, name, wanted, value);
  }
  requireTensor(caller, name, value);
}

function mixedTypes(caller: string, tensors: Record<string, Tensor>): FlowError {
  const entries = Object.entries(tensors);
  const [firstName, { dtype }] = entries[0];
  const [name, other] = entries.find(([, each]) => each.dtype !== dtype)!;
  const common = commonTypeOf(entries.map(([, each]) => each.dtype));
  const fixes = entries
    .filter(([, each]) => each.dtype !== common)
    .map(([which, each]) => copyAdvice(which, each.dtype, common));
  return typeMismatch(
    caller,
    `${firstName} is ${dtype} but ${name} is ${other.dtype}; they must have one type. ` +
      `${fixes.join(" ")} A result that goes there is then in the copy.`,
  );
}

/** Checks that all are tensors of one type, among `allowed` if that is given. */
export function requireSameType(
  caller: string,
  tensors: Record<string, Tensor>,
  allowed?: readonly DType[],
): DType {
  let dtype: DType | undefined;
  let areAlike = true;
  for (const name in tensors) {
    requireDense(caller, name, tensors[name]);
    areAlike &&= tensors[name].dtype === (dtype ??= tensors[name].dtype);
  }
  if (!areAlike) throw mixedTypes(caller, tensors);
  if (!allowed || allowed.includes(dtype!)) return dtype!;
  const [firstName] = Object.keys(tensors);
  throw typeMismatch(caller, `${firstName} is ${dtype}, but must be one of ${allowed.join(", ")}.`);
}

export function requireSizes(
  caller: string,
  sizes: Record<string, unknown>,
  { least = 0, most = MAX_ELEMENTS } = {},
): void {
  for (const [name, size] of Object.entries(sizes)) {
    requireInteger(caller, name, size, least);
    if (size <= most) continue;
    throw new FlowError(
      "LIMIT_EXCEEDED",
      `${caller}: ${name} is ${size}, and the limit is ${most}. Split the data.`,
    );
  }
}

export function shapeMismatch(caller: string, problem: string): FlowError {
  return new FlowError("SHAPE_MISMATCH", `${caller}: ${problem}`);
}

/** Checks that x and y are tensors of one shape and one type. */
export function requireAlike(caller: string, x: Tensor, y: Tensor): void {
  requireSameType(caller, { x, y });
  if (sameShape(x.shape, y.shape)) return;
  throw shapeMismatch(
    caller,
    `x is ${formatShape(x.shape)} but y is ${formatShape(y.shape)}; they must have one shape. ` +
      "Use slice, reshape or broadcastTo.",
  );
}

export function requireOneElement(caller: string, name: string, value: Tensor): void {
  requireTensor(caller, name, value);
  if (value.size === 1) return;
  throw shapeMismatch(
    caller,
    `${name} is ${formatShape(value.shape)} but must have one element. Make it with scalar(), or pick one with at().`,
  );
}
