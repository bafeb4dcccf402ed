// The back end that needs no driver. It works in the tensors' own host arrays, so nothing moves.
import { afterTurn, type Span, turnIsDue } from "@flow/core/internal";
import { nativeCosts } from "../../compiler/costs.js";
import { forward } from "../../compiler/forward.js";
import { nameOf, type Plan } from "../../compiler/plan.js";
import { shareScratch } from "../../compiler/share-scratch.js";
import { type Block, isLoop, type Loop, mapStretches } from "../../compiler/statement.js";
import { statementsOf, type Step } from "../../compiler/step.js";
import { type Paced, paced } from "../../pacing.js";
import { allocateHost, HOST_ARRAYS, partsOf } from "../../tensor/dtype.js";
import type { Outcome, Storage } from "../../tensor/storage.js";
import {
  type Backend,
  type DeviceInfo,
  emptyStats,
  type Program,
  type RunOptions,
  type SubmissionReport,
} from "../backend.js";
import { RecentCache } from "../recent-cache.js";
import { type Effort, effortOf, MAX_SPANS } from "../spans.js";
import { WeakCollection } from "../weak-collection.js";
import { interpretRow } from "./interpreter.js";
import { hostKernel } from "./kernel.js";
import { printRow } from "./printer.js";
import type { RowFunction, RowTask } from "./row.js";

export const HOST_INFO: DeviceInfo = { backend: "host", name: "host", software: false };

interface Launch {
  readonly run: () => Paced | void;
  readonly effort: () => Effort;
}

function storagesOf(step: Step): Storage[] {
  return statementsOf(step).flatMap((statement) => [
    ...statement.touches.map(({ view }) => view.storage),
    ...(statement.kind === "product" ? [statement.result.storage] : []),
  ]);
}

/** Gives scratch storages their host arrays, shared where their lives do not cross. */
function allocateScratch(plan: Plan): Storage[] {
  const regions = shareScratch(plan.steps, storagesOf);
  for (const { tenants } of new Set(regions.values())) {
    const room = tenants.reduce((most, { length, dtype }) => {
      const bytes = length * partsOf(dtype) * HOST_ARRAYS[dtype].BYTES_PER_ELEMENT;
      return Math.max(most, Math.ceil(bytes / 8));
    }, 0);
    const buffer = allocateHost("f64", room).buffer as ArrayBuffer;
    for (const tenant of tenants) {
      tenant.liveIn(
        new HOST_ARRAYS[tenant.dtype](buffer, 0, tenant.length * partsOf(tenant.dtype)),
      );
    }
  }
  return [...regions.keys()];
}

/** A loop makes its first pass before it looks at the signal, as on every device. */
function mayStopAfter(launches: Block<Launch>, index: number): boolean {
  const next = launches.at(index + 1);
  return !!next && (!isLoop(next) || isLoop(launches[index]));
}

export class HostBackend implements Backend {
  readonly stats = emptyStats();
  /** Nothing binds here, but a loop over very many arrays runs out of registers. */
  readonly limits = { bindings: 24, tallyWords: 32, costs: nativeCosts };
  readonly #rows = new RecentCache<RowFunction>();
  readonly #programs = new WeakCollection<Program>();
  #evalIsForbidden = false;
  #profile: { spans: Span[]; droppedSpans: number } | undefined;

  constructor(readonly info: DeviceInfo) {}

  compile(plan: Plan): Program {
    let launches: Block<Launch> = mapStretches(plan.steps, (steps: Step[]) =>
      steps.map((step) => {
        let effort: Effort | undefined;
        return {
          run: hostKernel(forward(step), (task) => this.#rowFunctionFor(task)),
          effort: () => (effort ??= effortOf(nameOf(step, plan), forward(step))),
        };
      }),
    );
    let scratch: Storage[] | undefined;
    const program: Program = {
      ready: Promise.resolve(),
      get bytes() {
        return scratch?.reduce((sum, { bytes }) => sum + bytes, 0) ?? 0;
      },
      run: async (options) => {
        scratch ??= allocateScratch(plan);
        for (const [index, item] of launches.entries()) {
          if (!isLoop(item)) await this.#launch(item, options);
          else if (!(await this.#repeat(item, options))) return index;
          if (turnIsDue()) await new Promise<void>(afterTurn);
          if (options.signal?.aborted && mayStopAfter(launches, index)) return index;
        }
        return undefined;
      },
      dispose: () => {
        for (const storage of scratch ?? []) storage.liveIn(undefined);
        launches = [];
      },
    };
    this.#programs.add(program);
    return program;
  }

  reaches(storage: Storage): boolean {
    return storage.hostIsCurrent;
  }

  wrote(storage: Storage, { damage }: Outcome): void {
    storage.wroteOnHost(damage);
  }

  openSubmission(profile: boolean): void {
    this.stats.submits++;
    this.#profile = profile ? { spans: [], droppedSpans: 0 } : undefined;
  }

  async closeSubmission(): Promise<SubmissionReport> {
    return this.#profile ?? { spans: [], droppedSpans: 0 };
  }

  async close(): Promise<void> {
    for (const program of this.#programs) program.dispose();
    this.#rows.clear();
    this.#profile = undefined;
  }

  /** False if the signal stopped it. */
  async #repeat({ body, max, proceed }: Loop<Launch>, options: RunOptions): Promise<boolean> {
    for (let pass = 0; pass < max; pass++) {
      // What the body overwrites was not fetched, so it holds nothing until one pass is made.
      if (pass > 0 && options.signal?.aborted) return false;
      for (const item of body) {
        if (!isLoop(item)) await this.#launch(item, options);
        else if (!(await this.#repeat(item, options))) return false;
        if (turnIsDue()) await new Promise<void>(afterTurn);
      }
      if (proceed?.storage.host[0] === 0) break;
    }
    return true;
  }

  async #launch({ run, effort }: Launch, { position }: RunOptions): Promise<void> {
    this.stats.dispatches++;
    const profile = this.#profile;
    const start = profile ? performance.now() : 0;
    const work = run();
    if (work) await paced(work);
    if (!profile) return;
    const duration = performance.now() - start;
    if (profile.spans.length === MAX_SPANS) profile.droppedSpans++;
    else profile.spans.push({ kind: "kernel", position, start, duration, ...effort() });
  }

  #rowFunctionFor(task: RowTask): RowFunction {
    if (this.#evalIsForbidden) return interpretRow(task);
    const printed = printRow(task);
    try {
      return this.#rows.get(printed.source, () => {
        const row = printed.compile();
        this.stats.pipelines++;
        return row;
      });
    } catch (error) {
      if (!(error instanceof EvalError)) throw error;
      this.#evalIsForbidden = true;
      return interpretRow(task);
    }
  }
}
