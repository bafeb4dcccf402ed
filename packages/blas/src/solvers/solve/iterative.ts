// Corrections by a Krylov method. The device iterates in stretches, and after each the host reports the
// progress and judges it.
//
//   scale → restart → iterate ⇄ stopped?
import type { Flow } from "@flow/core";
import { type Capture, repeat, zeros } from "@flow/gpu";
import { allocateHost } from "@flow/gpu/internal";
import { stabilisedBiconjugateGradients } from "../krylov/bicgstab.js";
import { conjugateGradients } from "../krylov/cg.js";
import type { KrylovMethod } from "../krylov/faults.js";
import { generalisedMinimalResiduals, USUAL_RESTART } from "../krylov/gmres.js";
import { minimalResiduals } from "../krylov/minres.js";
import { DEEPEST_REDUCTION, FAULT, Round } from "../krylov/round.js";
import { inPieces, type Paced, paced } from "../setup/pacing.js";
import type { Attempt, Shortfall } from "./attempt.js";
import type { Corrector, Course } from "./corrector.js";
import { type Own, preconditionerFor, workingMatrix } from "./equipment.js";
import type { Request } from "./options.js";
import { stretchOf } from "./strategy.js";
import type { System } from "./system.js";
import { sumOf } from "./vectors.js";

const RECURRENCES = {
  cg: conjugateGradients,
  minres: minimalResiduals,
  bicgstab: stabilisedBiconjugateGradients,
  gmres: generalisedMinimalResiduals,
};

/** Rows whose sizes are within this factor share one weight, which spares each iteration a vector. */
const EVEN_ROWS = 2;

/** A cycle of gmres that leaves this share of the residual leaves the next one the same start. */
const STANDSTILL = 1 - 1e-7;

class Iteration implements Corrector {
  readonly aim: number;
  readonly #restart: Capture;
  readonly #iterate: Capture;
  /** What the round's r is in units of, and the error at its start. */
  #scale = 1;
  #firstError = 1;
  /** As estimated: at the start of the course, at the last look, and the least in between. */
  #errors = { first: 1, latest: 1, least: 1 };

  constructor(
    readonly request: Request,
    readonly system: System,
    readonly attempt: Attempt,
    readonly round: Round,
    own: Own,
  ) {
    const { start, step } = RECURRENCES[attempt.method as KrylovMethod](round);
    this.aim = request.tolerance;
    const stretch = stretchOf(request, system, attempt);
    const max = attempt.method === "gmres" ? Math.ceil(stretch / USUAL_RESTART) : stretch;
    this.#restart = own(request.device.capture(start));
    this.#iterate = own(request.device.capture(repeat(step, { until: round.isOver, max })));
  }

  addTo(flow: Flow, present: () => Course) {
    const scale = flow.task("scale", () => this.#begin(present()));
    const restart = flow.task("restart", this.#restart, { after: [scale] });
    const iterate = flow.task("iterate", this.#iterate, { after: [restart] });
    const stopped = flow.condition("stopped?", () => this.#review(present()), { after: [iterate] });
    stopped.precede(iterate);
    return { first: scale, last: stopped };
  }

  async corrected({ answer }: Course): Promise<Float64Array> {
    return paced(sumOf(answer.x, this.#scale, await this.round.x.read()), this.request.signal);
  }

  /** With these weights, one norm of the round's r bounds both of the tested ones, as shares of the error. */
  *#weights({ column: { norms } }: Course): Paced<Float64Array> {
    const [{ entries }, scale, error] = [this.system, this.#scale, this.#firstError];
    const weightOf = (size: number): number =>
      Math.max(scale / norms[0], scale / size / norms[1]) / error;
    if (!this.round.setting.weighsRows) return Float64Array.of(weightOf(entries?.leastSize || 1));
    const { sizes } = entries!;
    const weights = allocateHost("f64", sizes.length);
    yield* inPieces(sizes.length, (from, to) => {
      for (let i = from; i < to; i++) weights[i] = weightOf(sizes[i]);
    });
    return weights;
  }

  async #begin(course: Course): Promise<void> {
    const { round, request, system } = this;
    const { column, answer, before } = course;
    const isFirst = column.iterations === before;
    if (isFirst) this.#errors = { first: answer.error, latest: Infinity, least: answer.error };
    this.#scale = (answer.residual * column.norms[0]) / system.norm ** 0.25;
    this.#firstError = answer.error;
    // A later round aims below the tolerance, lest it fall just short again.
    const wanted = (isFirst ? request.tolerance : request.tolerance / 2) / answer.error;
    const r = await paced(sumOf(undefined, 1 / this.#scale, answer.r), request.signal);
    const weights = await paced(this.#weights(course), request.signal);
    await Promise.all([
      round.r.write(r),
      round.weights.write(weights),
      round.unit.write([(round.setting.isNegative ? -1 : 1) / system.norm]),
      round.estimate.write([1]),
      round.goal.write([Math.max(wanted, DEEPEST_REDUCTION[round.dtype]) ** 2]),
      round.fault.write([0]),
      round.count.write([column.iterations]),
      round.limit.write([request.maxIterations]),
    ]);
  }

  /** Gives 1 if the round is over. */
  async #review(course: Course): Promise<number> {
    const { round, request, attempt } = this;
    const scalars = [round.count, round.estimate, round.goal, round.fault];
    const [count, estimate, goal, fault] = (await Promise.all(
      scalars.map((each) => each.item()),
    )) as number[];
    const made = count - course.column.iterations;
    course.column.iterations = count;
    if (fault < 0 || !Number.isFinite(estimate)) {
      course.shortfall = { ending: "breakdown", fault: fault < 0 ? fault : FAULT.notFinite };
      return 1;
    }
    const error = Math.sqrt(estimate) * this.#firstError;
    request.onProgress?.({ method: attempt.method, iterations: count, residual: error });
    if (estimate <= goal || count >= request.maxIterations || made === 0) return 1;
    course.shortfall = this.#judge(count - course.before, error);
    return Number(fault !== 0 || course.shortfall !== undefined);
  }

  #judge(iterations: number, error: number): Shortfall | undefined {
    const { first, latest } = this.#errors;
    const least = Math.min(this.#errors.least, error);
    this.#errors = { first, latest: error, least };
    const { method, patience } = this.attempt;
    if (method === "gmres" && error > STANDSTILL * latest && error < latest / STANDSTILL) {
      return { ending: "stagnated" };
    }
    if (!patience || iterations < patience.least) return undefined;
    const wanted = Math.max(this.aim, DEEPEST_REDUCTION.f64);
    const share = Math.log(first / least) / Math.log(first / wanted);
    return iterations > share * patience.most ? { ending: "slow" } : undefined;
  }
}

export async function iterativeCorrector(
  request: Request,
  system: System,
  attempt: Attempt,
  own: Own,
): Promise<Corrector> {
  const A = await workingMatrix(request, system, own);
  const preconditioner = await preconditionerFor(request, system, attempt, A, own);
  const { entries, sign } = system;
  const setting = {
    A,
    dtype: request.workType,
    preconditioner,
    weighsRows: entries !== undefined && entries.greatestSize > EVEN_ROWS * entries.leastSize,
    isNegative: attempt.method === "cg" && request.method === "auto" && sign < 0,
  };
  const round = new Round(setting, (dtype, shape) => own(zeros(shape, { dtype })));
  return new Iteration(request, system, attempt, round, own);
}
