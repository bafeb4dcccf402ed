// What `solve` takes and gives.
import { type Executor, FlowError } from "@flow/core";
import { requireSignal } from "@flow/core/internal";
import type { Device, DType, Tensor } from "@flow/gpu";
import {
  formatShape,
  invalid,
  isComplex,
  isRecord,
  requireOneOf,
  requireOptional,
  requireOptions,
  sameShape,
} from "@flow/gpu/internal";
import { shapeMismatch } from "../../checks.js";
import type { SparseType } from "../../sparse/structure.js";
import { checkedMaxIterations, checkedTolerance, requireTypeOfA } from "../checks.js";
import { canApply, isMatrix, type Operator, requireOperator } from "../operator.js";
import type { Preconditioner } from "../preconditioner.js";

export interface SolveOptions {
  method?: "auto" | "cg" | "minres" | "bicgstab" | "gmres" | "direct";
  preconditioner?: "auto" | "none" | "jacobi" | "ilu" | "amg" | Preconditioner;
  /** For the true ‖b − A·x‖ / ‖b‖. By default 1e-8, or 1e-5 if A is in single precision. */
  tolerance?: number;
  /** For each column, by all methods together. By default ten times A's rows. */
  maxIterations?: number;
  /** A first guess, in b's shape. */
  x0?: Tensor;
  /** The device iterates in single precision. The answer keeps A's type, and the tolerance. */
  precision?: "f32";
  signal?: AbortSignal;
  /** While a method iterates, `residual` is its own estimate. */
  onProgress?: (progress: {
    method: Solution["method"];
    iterations: number;
    residual: number;
  }) => void;
}

export interface Solution<T extends DType = DType> {
  readonly x: Tensor<T>;
  /** The last that was used, as is `preconditioner`. */
  readonly method: "cg" | "minres" | "bicgstab" | "gmres" | "direct";
  readonly preconditioner: "none" | "jacobi" | "ilu" | "amg" | "lu" | "custom";
  /** The most that a column took. For "direct", a solve with the factors is one. */
  readonly iterations: number;
  /** The true ‖b − A·x‖ / ‖b‖ of the worst column. */
  readonly residual: number;
}

export const METHODS = ["auto", "cg", "minres", "bicgstab", "gmres", "direct"] as const;
export const PRECONDITIONERS = ["auto", "none", "jacobi", "ilu", "amg"] as const;

const OPTIONS = [
  "method",
  "preconditioner",
  "tolerance",
  "maxIterations",
  "x0",
  "precision",
  "signal",
  "onProgress",
];

type Defaulted = "method" | "preconditioner" | "tolerance" | "maxIterations";

/** The arguments, checked. */
export interface Request
  extends Omit<SolveOptions, Defaulted>, Required<Pick<SolveOptions, Defaulted>> {
  readonly executor: Executor;
  readonly device: Device<string>;
  readonly A: Operator;
  readonly dtype: SparseType;
  /** What the device iterates in. */
  readonly workType: SparseType;
  /** b's */
  readonly shape: readonly number[];
}

function requireDevice(device: Device<string>): void {
  if (!isRecord(device) || typeof device.capture !== "function") {
    throw invalid("solve", "device", "a device, from await openDevice()", device);
  }
  // A closed one is refused, also where no method would come to need it.
  device.capture([]).dispose();
}

function requireRightHandSide(size: number, { shape }: Tensor): void {
  if (shape[0] === size && shape.length <= 2) return;
  throw shapeMismatch(
    "solve",
    `A has ${size} rows, but b is ${formatShape(shape)}. It must have as many: a vector, or a ` +
      `column for each right-hand side.${shape.length === 2 && shape[1] === size ? " Did you mean b.T?" : ""}`,
  );
}

function requireFitting({ A, dtype, workType, method, preconditioner }: Request): void {
  const refuse = (problem: string): never => {
    throw new FlowError("INVALID_ARGUMENT", `solve: ${problem}`);
  };
  const isLeftOut = preconditioner === "auto" || preconditioner === "none";
  if (method === "direct" && !isLeftOut) {
    refuse('method: "direct" takes no preconditioner. Leave one of the two out.');
  }
  if (isMatrix(A)) return;
  const lack =
    "needs A's entries, which an operator does not show. Leave it out, or give a matrix.";
  if (method === "direct") refuse(`method: "direct" ${lack}`);
  if (workType !== dtype) refuse(`precision: "f32" ${lack}`);
  if (typeof preconditioner === "string" && !isLeftOut) {
    refuse(`preconditioner: "${preconditioner}" ${lack}`);
  }
}

export function checkedRequest(
  executor: Executor,
  device: Device<string>,
  A: Operator,
  b: Tensor,
  options: SolveOptions,
): Request {
  requireDevice(device);
  const dtype = requireOperator("solve", A);
  requireTypeOfA("solve", dtype, "b", b);
  requireRightHandSide(A.shape[0], b);
  requireOptions("solve", options, OPTIONS);
  const { method = "auto", preconditioner = "auto", x0, precision, signal, onProgress } = options;
  requireOneOf("solve", "method", method, METHODS);
  if (!canApply(preconditioner) && !PRECONDITIONERS.some((name) => name === preconditioner)) {
    const names = PRECONDITIONERS.map((name) => `"${name}"`).join(", ");
    throw invalid(
      "solve",
      "preconditioner",
      `${names}, or an object with apply(r, z)`,
      preconditioner,
    );
  }
  if (x0 !== undefined) {
    requireTypeOfA("solve", dtype, "x0", x0);
    if (!sameShape(x0.shape, b.shape)) {
      const [own, wanted] = [x0, b].map(({ shape }) => formatShape(shape));
      throw shapeMismatch("solve", `x0 is ${own}, but must have b's shape, ${wanted}.`);
    }
  }
  if (precision !== undefined && precision !== "f32") {
    throw invalid("solve", "precision", '"f32", or left out to work in the type of A', precision);
  }
  requireSignal("solve", signal);
  requireOptional("solve", "onProgress", onProgress, "function");
  const request: Request = {
    ...options,
    executor,
    device,
    A,
    dtype,
    workType: !precision ? dtype : isComplex(dtype) ? "c64" : "f32",
    shape: b.shape,
    method,
    preconditioner,
    tolerance: checkedTolerance("solve", dtype, options.tolerance),
    maxIterations: checkedMaxIterations("solve", A.shape[0], options.maxIterations),
  };
  requireFitting(request);
  signal?.throwIfAborted();
  return request;
}
