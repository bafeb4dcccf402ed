import type { Operand, Operation, Tensor } from "@flow/gpu";
import {
  formatShape,
  remember,
  requireOptional,
  requireOptions,
  requireOutput,
  warnOfExtras,
} from "@flow/gpu/internal";
import { FLOATS, requireSameType } from "../checks.js";
import { multiplicationOf } from "../level3/multiplication.js";
import { denseProduct } from "../level3/product.js";
import { asColumn, requireLengths, requireMatrix } from "./vectors.js";

export interface GemvOptions {
  /** Uses the complex conjugate of A. With `A.T`, that is its conjugate transpose. */
  conjA?: boolean;
}

/** y ← alpha·A·x + beta·y. With alpha 0, A and x are not used; with beta 0, the old y is not. */
export function gemv(
  alpha: Operand,
  A: Tensor,
  x: Tensor,
  beta: Operand,
  y: Tensor,
  options: GemvOptions = {},
): Operation {
  warnOfExtras("gemv", arguments, 6);
  requireSameType("gemv", { A, x, y }, FLOATS);
  requireMatrix("gemv", "A", A);
  const [rows, columns] = A.shape;
  requireLengths(
    "gemv",
    `A is ${formatShape(A.shape)}`,
    { x: [x, columns], y: [y, rows] },
    "Did you mean A.T?",
  );
  requireOutput("gemv", "y", y);
  requireOptions("gemv", options, ["conjA"]);
  const { conjA } = options;
  requireOptional("gemv", "conjA", conjA, "boolean");
  const made = denseProduct("gemv", {
    alpha,
    inputs: [A, asColumn(x)],
    beta,
    out: asColumn(y),
    terms: columns,
    describe: (inputs) => multiplicationOf(inputs, [], { conjA }),
  });
  return remember(made, gemv, arguments);
}
