// Turns a plan's steps into commands, and starts compiling their kernels.
import { forward, type Kernel } from "../../compiler/forward.js";
import { isKind } from "../../compiler/kinds.js";
import { nameOf, type Plan } from "../../compiler/plan.js";
import { type Block, mapStretches, type Routine, type Touch } from "../../compiler/statement.js";
import { statementsOf, type Step } from "../../compiler/step.js";
import { definitionOf } from "../../kernels/definitions.js";
import type { PartialCounts } from "../../kernels/frame.js";
import { generate } from "../../kernels/generate.js";
import type { Traits } from "../../kernels/traits.js";
import type { Paced } from "../../pacing.js";
import type { Storage } from "../../tensor/storage.js";
import { type Duration, estimate } from "../estimate.js";
import { type Effort, effortOf } from "../spans.js";
import { type Binding, CudaBuilder, type CudaSource } from "./cpp/builder.js";
import { userKernel } from "./cpp/user-kernel.js";
import type { CompiledKernel, Modules } from "./runtime/modules.js";
import type { Claim } from "./runtime/streams.js";
import type { LibraryCall } from "./vendor-library.js";

export interface UnlinkedLaunch extends Omit<CudaSource, "header" | "code" | "options"> {
  readonly compiling: Promise<CompiledKernel>;
}

type Action =
  | { readonly kind: "kernels"; readonly launches: readonly UnlinkedLaunch[] }
  | { readonly kind: "library"; readonly call: LibraryCall }
  /** A routine with no code for the GPU. `run` works on its operands' host arrays. */
  | { readonly kind: "host"; readonly routine: Routine; readonly run: () => Paced };

/** One step. */
export type Command = Action &
  Duration & {
    readonly effort: Effort;
    readonly touches: readonly Touch[];
    /** Every storage that it reaches, its kernels' own scratch too. */
    readonly bindings: readonly Binding[];
  };

export function dispatchesOf(command: Command): number {
  return command.kind === "kernels" ? command.launches.length : 1;
}

/** What the commands hold while they run, besides storages. */
export function workspaceClaimsOf(commands: readonly Command[]): Claim[] {
  const used = commands.flatMap((command) =>
    command.kind === "library" ? command.call.workspace : [],
  );
  return Array.from(new Set(used), (resource) => ({ resource, writes: true }));
}

export function sourcesFor(kernel: Kernel, traits: Traits, counts: PartialCounts): CudaSource[] {
  const start = (written: ReadonlySet<Storage>): CudaBuilder => new CudaBuilder(traits, written);
  return generate({ traits, start }, kernel, counts);
}

export function translate(
  plan: Plan,
  traits: Traits,
  modules: Pick<Modules, "compile">,
): Block<Command> {
  const counts: PartialCounts = new Map();
  const launching = (sources: readonly CudaSource[]): Action => ({
    kind: "kernels",
    launches: sources.map(({ header, code, options, ...launch }) => ({
      ...launch,
      compiling: modules.compile({ header, code, options }),
    })),
  });

  function actionFor(kernel: Kernel, guard: Storage | undefined): Action {
    const { routine } = kernel;
    if (!routine || definitionOf(routine).gpu) return launching(sourcesFor(kernel, traits, counts));
    if (isKind(routine, "user kernel") && routine.cuda !== undefined) {
      return launching([userKernel(routine, guard, traits)]);
    }
    if (routine.kind === "library call") return { kind: "library", call: routine as LibraryCall };
    const views = routine.operands.map(({ view }) => view);
    return { kind: "host", routine, run: definitionOf(routine).host(views) };
  }

  function translateStep(step: Step): Command {
    const kernel = forward(step);
    const guard = step.statements.at(0)?.guard?.storage;
    const action = actionFor(kernel, guard);
    const effort = effortOf(nameOf(step, plan), kernel);
    const touches = statementsOf(step).flatMap((statement) => statement.touches);
    const bindings = [
      ...touches.map(({ view, writes }) => ({ storage: view.storage, writable: writes })),
      ...(action.kind === "kernels" ? action.launches.flatMap((launch) => launch.bindings) : []),
    ];
    const estimatedMs = estimate(kernel, effort, traits);
    return { ...action, guard, estimatedMs, effort, touches, bindings };
  }

  return mapStretches(plan.steps, (steps: Step[]) => steps.map(translateStep));
}
