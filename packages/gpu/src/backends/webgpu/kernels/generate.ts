// Picks the generator for a step's kernel.
import type { Kernel } from "../../../compiler/forward.js";
import { iterationOf } from "../../../compiler/iteration.js";
import { Scratch } from "../../../compiler/statement.js";
import type { Storage } from "../../../tensor/storage.js";
import type { Traits } from "../traits.js";
import { KernelBuilder, type KernelSource } from "./builder.js";
import type { ProductContext, RoutineContext } from "./context.js";
import { fold } from "./fold.js";
import { exitUnlessGuarded, type PartialCounts } from "./frame.js";
import { Addressing, Scope } from "./printer.js";
import { withEpilogue } from "./product.js";
import { sweep } from "./sweep.js";
import { crossAxisOf, transposingSweep } from "./transpose.js";

export interface BufferCopy {
  readonly from: Storage | GPUBuffer;
  readonly to: Storage | GPUBuffer;
  readonly bytes: number;
}

/** Runs the generator that a product or a routine brings. */
function delegate(
  traits: Traits,
  kernel: Kernel,
  counts: PartialCounts,
): (KernelSource | BufferCopy)[] {
  const commands: (KernelSource | BufferCopy)[] = [];
  const context: ProductContext & RoutineContext = {
    traits,
    scratch: (dtype, length) => new Scratch(dtype, length, "array"),
    kernel(write) {
      const builder = new KernelBuilder(traits);
      const exit = exitUnlessGuarded(kernel, new Scope(new Addressing(builder, kernel, () => [])));
      const own = write(builder);
      commands.push(builder.build({ ...own, body: `${exit}\n{\n${own.body}\n}` }));
    },
    lastKernel(write) {
      const builder = new KernelBuilder(traits);
      commands.push(builder.build(withEpilogue(builder, kernel, counts, write)));
    },
    copy: (from, to, bytes) => void commands.push({ from, to, bytes }),
  };
  const { product, routine } = kernel;
  product?.product.webgpu(product.product.inputs, context);
  routine?.webgpu(
    routine.operands.map(({ view }) => view),
    context,
  );
  return commands;
}

export function generate(
  traits: Traits,
  kernel: Kernel,
  counts: PartialCounts,
): (KernelSource | BufferCopy)[] {
  if (kernel.product || kernel.routine) return delegate(traits, kernel, counts);
  const iteration = iterationOf(kernel);
  if (kernel.folds.length > 0) return fold(traits, kernel, iteration);
  const builder = new KernelBuilder(traits);
  const crossAxis = crossAxisOf(kernel, iteration);
  const body =
    crossAxis === undefined
      ? sweep(builder, kernel, iteration, counts)
      : transposingSweep(builder, kernel, iteration, crossAxis);
  return [builder.build(body)];
}
