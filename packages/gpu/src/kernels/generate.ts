// Picks the generator for a step's kernel.
import { type Kernel, writtenBy } from "../compiler/forward.js";
import { iterationOf } from "../compiler/iteration.js";
import { Scratch } from "../compiler/statement.js";
import type { KernelBody, KernelBuilder, KernelFactory } from "./builder.js";
import { definitionOf, type ProductContext } from "./definitions.js";
import { withEpilogue } from "./epilogue.js";
import { fold } from "./fold.js";
import { exitUnlessGuarded, type PartialCounts } from "./frame.js";
import { Addressing, Scope } from "./printer.js";
import { sweep } from "./sweep.js";
import { crossAxisOf, transposingSweep } from "./transpose.js";

/** Builds what `write` gives, behind the guard of `kernel`. */
export function buildGuarded<Source>(
  builder: KernelBuilder<Source>,
  kernel: Kernel,
  write: (builder: KernelBuilder) => KernelBody,
): Source {
  const exit = exitUnlessGuarded(kernel, new Scope(new Addressing(builder, () => [])));
  const own = write(builder);
  return builder.build({ ...own, body: `${exit}\n{\n${own.body}\n}` });
}

/** Runs the generator that a product or a routine brings. */
function delegate<Source>(
  factory: KernelFactory<Source>,
  kernel: Kernel,
  counts: PartialCounts,
): Source[] {
  const sources: Source[] = [];
  const context: ProductContext = {
    traits: factory.traits,
    scratch: (dtype, length) => new Scratch(dtype, length, "temporary"),
    kept: (dtype, length) => new Scratch(dtype, length, "kept"),
    kernel: (write) => void sources.push(buildGuarded(factory.start(new Set()), kernel, write)),
    lastKernel(write) {
      const builder = factory.start(writtenBy(kernel));
      sources.push(builder.build(withEpilogue(builder, kernel, counts, write)));
    },
  };
  const { product, routine } = kernel;
  if (product) definitionOf(product.product).gpu(product.product.inputs, context);
  if (routine) {
    const views = routine.operands.map(({ view }) => view);
    definitionOf(routine).gpu!(views, context);
  }
  return sources;
}

export function generate<Source>(
  factory: KernelFactory<Source>,
  kernel: Kernel,
  counts: PartialCounts,
): Source[] {
  if (kernel.product || kernel.routine) return delegate(factory, kernel, counts);
  const iteration = iterationOf(kernel);
  if (kernel.folds.length > 0) return fold(factory, kernel, iteration);
  const builder = factory.start(writtenBy(kernel));
  const crossAxis = crossAxisOf(kernel, iteration);
  const body =
    crossAxis === undefined
      ? sweep(builder, kernel, iteration, counts)
      : transposingSweep(builder, kernel, iteration, crossAxis);
  return [builder.build(body)];
}
