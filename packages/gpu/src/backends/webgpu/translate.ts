// Turns a plan's steps into kernels, and starts compiling them.
import { FlowError } from "@flow/core";
import { forward } from "../../compiler/forward.js";
import { nameOf, type Plan } from "../../compiler/plan.js";
import { type Block, mapStretches } from "../../compiler/statement.js";
import type { Step } from "../../compiler/step.js";
import { Storage } from "../../tensor/storage.js";
import { type Effort, effortOf } from "../spans.js";
import { type Cost, estimate, USER_KERNEL_MS } from "./estimate.js";
import type { KernelSource } from "./kernels/builder.js";
import type { PartialCounts } from "./kernels/frame.js";
import { type BufferCopy, generate } from "./kernels/generate.js";
import type { Pipeline, Pipelines } from "./runtime/pipelines.js";
import { largestStorage, type Traits } from "./traits.js";

export interface UnlinkedDispatch
  extends Pick<KernelSource, "bindings" | "uniforms" | "grid">, Cost {
  readonly compiling: Promise<Pipeline>;
  readonly effort: Effort;
}

export type Unlinked = UnlinkedDispatch | (BufferCopy & Cost);

export function storagesOf(command: Unlinked | KernelSource | BufferCopy): Storage[] {
  const mentioned =
    "bindings" in command
      ? [...command.bindings.map(({ source }) => source), ...command.uniforms[0]]
      : [command.from, command.to, "guard" in command && command.guard];
  return mentioned.filter((item) => item instanceof Storage);
}

function requireWithinLimits(
  name: string,
  command: KernelSource | BufferCopy,
  traits: Traits,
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
  const most = largestStorage(traits);
  const storage = storagesOf(command).find(({ bytes }) => bytes > most);
  if (!storage) return;
  throw new FlowError(
    "LIMIT_EXCEEDED",
    `${name}: the storage of ${storage.label} takes ${storage.bytes} bytes, and this device's limit ` +
      `is ${most}. Split the data over several tensors, or use the host back end.`,
  );
}

/** A loop's first kernels each get a slot, where their bind groups stay from one pass to the next. */
function slotChooser(slots: number): (source: KernelSource) => number {
  const seen: string[] = [];
  return ({ code }) => {
    if (seen.length < slots && !seen.includes(code)) seen.push(code);
    return Math.max(0, seen.indexOf(code));
  };
}

export function translate(plan: Plan, traits: Traits, pipelines: Pipelines): Block<Unlinked> {
  const counts: PartialCounts = new Map();
  function translateStep(step: Step, slotOf: (source: KernelSource) => number): Unlinked[] {
    const kernel = forward(step);
    const name = nameOf(step, plan);
    const generated = generate(traits, kernel, counts);
    for (const command of generated) requireWithinLimits(name, command, traits);
    const guard = step.statements.at(0)?.guard?.storage;
    return generated.map((command, index): Unlinked => {
      if (!("code" in command)) {
        const estimatedMs = estimate(kernel, { bytes: 2 * command.bytes, flops: 0 }, traits);
        return { ...command, guard, estimatedMs };
      }
      // A step's traffic and arithmetic are booked to one of its kernels.
      const isMain = index === (kernel.product ? generated.length - 1 : 0);
      const effort = {
        ...(isMain ? effortOf(name, kernel) : { name, bytes: 0, flops: 0 }),
        continues: index > generated.findIndex((each) => "code" in each),
      };
      const compiling = pipelines.compile(command, slotOf(command));
      // The capture reports this, unless it is refused before it comes to wait.
      compiling.catch(() => {});
      const { bindings, uniforms, grid } = command;
      const estimatedMs = estimate(kernel, effort, traits) + (kernel.routine ? USER_KERNEL_MS : 0);
      return { bindings, uniforms, grid, compiling, effort, guard, estimatedMs };
    });
  }
  return mapStretches(plan.steps, (steps: Step[], repeats) => {
    const slotOf = slotChooser(repeats ? traits.bindGroupSlots : 1);
    return steps.flatMap((step) => translateStep(step, slotOf));
  });
}
