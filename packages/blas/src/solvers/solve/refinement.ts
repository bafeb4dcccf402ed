// An attempt, as a flow. A corrector solves for the error of the answer so far, and the host then
// measures the true residual in f64. So work in f32, or with inexact factors, gives an answer in f64.
//
//   begin → close enough? → (the corrector's tasks) → measure
//                ↑                                       │
//                └───────────────────────────────────────┘
import { Flow, FlowError, type Task, TaskError } from "@flow/core";
import { openDevice } from "@flow/gpu";
import { realTypeOf } from "@flow/gpu/internal";
import { FAULT } from "../krylov/round.js";
import { paced } from "../setup/pacing.js";
import type { Attempt, Outcome } from "./attempt.js";
import { type Answer, type Column, measured } from "./column.js";
import type { Corrector, Course } from "./corrector.js";
import { directCorrector } from "./direct.js";
import { iterativeCorrector } from "./iterative.js";
import type { Request } from "./options.js";
import { suitsHost } from "./strategy.js";
import type { System } from "./system.js";
import { roundToSingle } from "./vectors.js";

/** What set-up may find wrong with a matrix, where another attempt may yet do. */
const REFUSALS = new Set(["SINGULAR", "ZERO_PIVOT", "LIMIT_EXCEEDED", "OVERFLOW"]);

/** So many corrections in a row may fail to halve the error, as the first from a poor start can. */
const MOST_IN_VAIN = 2;

/** The flows are `solve`'s own affair, so an error comes out as it was thrown. */
async function run({ executor, signal }: Request, flow: Flow) {
  return executor.run(flow, { signal }).catch((error: unknown) => {
    throw error instanceof TaskError && error !== signal?.reason ? error.cause : error;
  });
}

function titleOf({ method, preconditioner }: Attempt): string {
  return preconditioner === "none" ? method : `${method} with ${preconditioner}`;
}

class Refinement {
  readonly #flow: Flow;
  #course!: Course;
  /** The least error that was worth its correction, and the corrections since. */
  #mark = Infinity;
  #inVain = 0;

  constructor(
    readonly request: Request,
    readonly system: System,
    readonly attempt: Attempt,
    readonly corrector: Corrector,
  ) {
    const flow = (this.#flow = new Flow(titleOf(attempt)));
    const begin: Task = flow.task("begin", () => {});
    const closeEnough = flow.condition("close enough?", () => Number(this.#isOver()), {
      after: [begin],
    });
    const { first, last } = corrector.addTo(flow, () => this.#course);
    const measure = flow.condition("measure", () => this.#measure().then(() => 0));
    closeEnough.precede(
      first,
      flow.task("end", () => {}),
    );
    last.precede(measure);
    measure.precede(closeEnough);
  }

  async solve(column: Column): Promise<Outcome | undefined> {
    const { request, attempt, corrector } = this;
    const course: Course = { column, answer: { ...column }, before: column.iterations };
    [this.#course, this.#mark, this.#inVain] = [course, Infinity, 0];
    await run(request, this.#flow);
    const isSolved = column.error <= request.tolerance;
    const found = { attempt, column, last: course.answer };
    if (await corrector.isSingular?.(column)) return { ...found, ending: "singular" };
    return isSolved ? undefined : { ...found, ...course.shortfall! };
  }

  #isOver(): boolean {
    const { column, answer } = this.#course;
    if (answer.error <= this.corrector.aim) return true;
    if (answer.error === Infinity)
      this.#course.shortfall ??= { ending: "breakdown", fault: FAULT.notFinite };
    if (column.iterations >= this.request.maxIterations)
      this.#course.shortfall ??= { ending: "exhausted" };
    if (this.#inVain >= MOST_IN_VAIN) this.#course.shortfall ??= { ending: "stagnated" };
    return this.#course.shortfall !== undefined;
  }

  async #measure(): Promise<void> {
    const { dtype, signal, onProgress } = this.request;
    const { column } = this.#course;
    const x = await this.corrector.corrected(this.#course);
    if (realTypeOf(dtype) === "f32") await paced(roundToSingle(x), signal);
    const answer: Answer = (this.#course.answer = await measured(this.system, column, x, signal));
    if (answer.error < column.error) Object.assign(column, answer);
    if (answer.error < this.#mark / 2) [this.#mark, this.#inVain] = [answer.error, 0];
    else this.#inVain++;
    const { iterations } = column;
    onProgress?.({ method: this.attempt.method, iterations, residual: answer.residual });
  }
}

/** Sets the attempt up, and tries it on each column. Gives how it first fell short, if it did. */
export async function attemptOn(
  request: Request,
  system: System,
  attempt: Attempt,
  columns: readonly Column[],
): Promise<Outcome | undefined> {
  if (attempt.method !== "direct" && suitsHost(request, system, attempt)) {
    const device = await openDevice({ backend: "host" });
    return attemptOn({ ...request, device }, system, attempt, columns).finally(() =>
      device.close(),
    );
  }
  const owned: { dispose(): void }[] = [];
  const setUp = new Flow(`set up ${titleOf(attempt)}`);
  const prepared = setUp.task(setUp.name, () =>
    (attempt.method === "direct"
      ? directCorrector(request, system, attempt)
      : iterativeCorrector(request, system, attempt, (each) => (owned.push(each), each))
    ).catch((error: unknown) => {
      if (error instanceof FlowError && REFUSALS.has(error.code)) return error;
      throw error;
    }),
  );
  try {
    const corrector = (await run(request, setUp)).get(prepared);
    if (corrector instanceof FlowError) return { attempt, ending: "refused", error: corrector };
    const refinement = new Refinement(request, system, attempt, corrector);
    let first: Outcome | undefined;
    for (const column of columns) {
      const outcome = await refinement.solve(column);
      // What is too slow for one column is so for the rest.
      if (outcome?.ending === "slow") return outcome;
      first ??= outcome;
    }
    return first;
  } finally {
    for (const each of owned.toReversed()) each.dispose();
  }
}
