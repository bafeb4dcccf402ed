// Turns a plan's steps into kernels, and starts compiling them.
import { FlowError } from "@flow/core";
import { forward, type Kernel } from "../../compiler/forward.js";
import { type BufferCopy, isKind } from "../../compiler/kinds.js";
import { nameOf, type Plan } from "../../compiler/plan.js";
import { type Block, mapStretches, Scratch } from "../../compiler/statement.js";
import type { Step } from "../../compiler/step.js";
import type { PartialCounts } from "../../kernels/frame.js";
import { buildGuarded, generate } from "../../kernels/generate.js";
import { Storage } from "../../tensor/storage.js";
import { type Duration, estimate } from "../estimate.js";
import { type Effort, effortsOf } from "../spans.js";
import type { Pipeline, Pipelines } from "./runtime/pipelines.js";
import type { WebGpuTraits } from "./traits.js";
import { WgslBuilder } from "./wgsl/builder.js";
import type { WgslSource } from "./wgsl/module.js";
import { userKernel } from "./wgsl/user-kernel.js";

interface UnlinkedCopy {
  readonly from: Storage | GPUBuffer;
  readonly to: Storage | GPUBuffer;
  readonly bytes: number;
}

export interface UnlinkedDispatch
  extends Pick<WgslSource, "bindings" | "uniforms" | "grid">, Duration {
  readonly compiling: Promise<Pipeline>;
  readonly effort: Effort;
}

export type Unlinked = UnlinkedDispatch | (UnlinkedCopy & Duration);

export function storagesOf(command: Unlinked | WgslSource | UnlinkedCopy): Storage[] {
  const mentioned =
    "bindings" in command
      ? [...command.bindings.map(({ source }) => source), ...command.uniforms[0]]
      : [command.from, command.to, "guard" in command && command.guard];
  return mentioned.filter((item) => item instanceof Storage);
}

function requireWithinLimits(
  name: string,
  command: WgslSource | UnlinkedCopy,
  traits: WebGpuTraits,
): void {
  const { limits } = traits;
  const words = "code" in command ? command.uniforms[0].length : 0;
  if (4 * words > limits.maxUniformBufferBindingSize) {
    throw new FlowError(
      "LIMIT_EXCEEDED",
      `${name}: its numbers, sizes and strides take ${4 * words} bytes, and this device's limit ` +
        `is ${limits.maxUniformBufferBindingSize}. Split the expression, or put numbers in tensors.`,
    );
  }
  const most = traits.largestStorage;
  const storage = storagesOf(command).find(({ bytes }) => bytes > most);
  if (!storage) return;
  const what = storage instanceof Scratch ? "its workspace" : `the storage of ${storage.label}`;
  throw new FlowError(
    "LIMIT_EXCEEDED",
    `${name}: ${what} takes ${storage.bytes} bytes, and this device's limit ` +
      `is ${most}. Split the data over several tensors, or use the host back end.`,
  );
}

/** A loop's first kernels each get an index, where their bind groups stay from one pass to the next. */
function indexChooser(indices: number): (source: WgslSource) => number {
  const seen: string[] = [];
  return ({ code }) => {
    if (seen.length < indices && !seen.includes(code)) seen.push(code);
    return Math.max(0, seen.indexOf(code));
  };
}

function copyFor({ operands: [{ view, access }], buffer }: BufferCopy): UnlinkedCopy {
  const [from, to] = access === "read" ? [view.storage, buffer] : [buffer, view.storage];
  return { from, to, bytes: view.storage.bytes };
}

export function sourcesFor(
  kernel: Kernel,
  traits: WebGpuTraits,
  counts: PartialCounts,
): WgslSource[] {
  const start = (written: ReadonlySet<Storage>): WgslBuilder => new WgslBuilder(traits, written);
  const { routine } = kernel;
  if (!isKind(routine, "user kernel")) return generate({ traits, start }, kernel, counts);
  const builder = start(new Set());
  return [buildGuarded(builder, kernel, () => userKernel(builder, routine))];
}

export function translate(plan: Plan, traits: WebGpuTraits, pipelines: Pipelines): Block<Unlinked> {
  const counts: PartialCounts = new Map();
  function translateStep(step: Step, groupIndexOf: (source: WgslSource) => number): Unlinked[] {
    const kernel = forward(step);
    const name = nameOf(step, plan);
    const guard = step.statements.at(0)?.guard?.storage;
    if (isKind(kernel.routine, "buffer copy")) {
      const copy = copyFor(kernel.routine);
      requireWithinLimits(name, copy, traits);
      const estimatedMs = estimate(kernel, { bytes: 2 * copy.bytes, flops: 0 }, traits);
      return [{ ...copy, guard, estimatedMs }];
    }
    const sources = sourcesFor(kernel, traits, counts);
    for (const source of sources) requireWithinLimits(name, source, traits);
    return effortsOf(name, kernel, sources.length).map((effort, index) => {
      const compiling = pipelines.compile(sources[index], groupIndexOf(sources[index]));
      // The capture reports this, unless it is refused before it comes to wait.
      compiling.catch(() => {});
      const { bindings, uniforms, grid } = sources[index];
      const estimatedMs = estimate(kernel, effort, traits);
      return { bindings, uniforms, grid, compiling, effort, guard, estimatedMs };
    });
  }
  return mapStretches(plan.steps, (steps: Step[], repeats) => {
    const groupIndexOf = indexChooser(repeats ? traits.bindGroupIndices : 1);
    return steps.flatMap((step) => translateStep(step, groupIndexOf));
  });
}
