// Operations that are made of others, and need arrays in between.
import type { RoutineDefinition } from "../kernels/definitions.js";
import type { DType } from "../tensor/dtype.js";
import type { Shape } from "../tensor/layout.js";
import { type Tensor, tensorOver } from "../tensor/tensor.js";
import { flatten, lowerAll, type Operation, operation, type Operations } from "./operation.js";

/** A tensor that belongs to the capture and lives through its loops. It starts with anything in it. */
export type Workspace = (dtype: DType, shape: Shape) => Tensor;

/** `build` is called for each place where the operation is captured, so check its arguments before. */
export function withWorkspace(
  name: string,
  build: (workspace: Workspace) => Operations,
): Operation {
  return operation(name, (into) => {
    const workspace: Workspace = (dtype, shape) => {
      const view = shape.length === 0 ? into.scalar(dtype) : into.array(dtype, shape);
      return tensorOver(view.storage, view);
    };
    lowerAll(flatten(name, build(workspace)), into);
  });
}

export function routine(name: string, definition: RoutineDefinition): Operation {
  return operation(name, (into) => into.routine(definition));
}
