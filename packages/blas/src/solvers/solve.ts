// `solve`: goes through the attempts that its strategy offers, until every column has its answer.
import { Executor } from "@flow/core";
import type { Device, DType, Tensor } from "@flow/gpu";
import { warnOfExtras } from "@flow/gpu/internal";
import type { Operator } from "./operator.js";
import { paced } from "./setup/pacing.js";
import type { Attempt, Outcome } from "./solve/attempt.js";
import { type Column, columnsOf, joined, measured } from "./solve/column.js";
import { diagnosis, refusal } from "./solve/diagnosis.js";
import { SolveError } from "./solve/errors.js";
import { firstTry } from "./solve/first-try.js";
import { checkedRequest, type Request, type Solution, type SolveOptions } from "./solve/options.js";
import { attemptOn } from "./solve/refinement.js";
import { deservesFirstTry, FIRST_TRY_ITERATIONS, strategyFor } from "./solve/strategy.js";
import { type System, systemOf } from "./solve/system.js";

async function solveColumns(
  request: Request,
  system: System,
  columns: readonly Column[],
  isJacobiSpent: boolean,
) {
  const unsolved = (): Column[] => columns.filter((each) => each.error > request.tolerance);
  const strategy = strategyFor(request, system, isJacobiSpent);
  let offer = strategy.next();
  let attempt = offer.value as Attempt;
  let cause = unsolved().length > 0 ? refusal(request, system) : undefined;
  for (const tried: Outcome[] = []; !cause && unsolved().length > 0;) {
    attempt = offer.value as Attempt;
    const outcome = await attemptOn(request, system, attempt, unsolved());
    if (!outcome) break;
    tried.push(outcome);
    offer = strategy.next(outcome);
    cause = await diagnosis(request, system, tried, { isLast: offer.done === true });
  }
  return { attempt, cause };
}

/** `solve`, with its flows on an executor that can be recorded. */
export async function solveOn<T extends DType>(
  executor: Executor,
  device: Device<string>,
  A: Operator,
  b: Tensor<T>,
  options: SolveOptions = {},
): Promise<Solution<T>> {
  const request = checkedRequest(executor, device, A, b, options);
  const first = deservesFirstTry(request) ? await firstTry(request, b) : undefined;
  if (first?.isSolved) return first.solution as Solution<T>;
  const reached = await first?.solution.x.read().finally(() => first.solution.x.dispose());
  const [system, given, guess] = await Promise.all([
    systemOf(request),
    b.read(),
    options.x0?.read(),
  ]);
  const columns = await columnsOf(request, system, given, guess);
  if (first) {
    const [column] = columns;
    const answer = await measured(system, column, Float64Array.from(reached!), request.signal);
    Object.assign(column, answer.error < column.error && answer);
    column.iterations = first.solution.iterations;
  }
  // One that broke down soon has not shown that a plain preconditioner is too weak.
  const wasSlow = first?.solution.iterations === FIRST_TRY_ITERATIONS;
  const { attempt, cause } = await solveColumns(request, system, columns, wasSlow);
  const solution = {
    x: (await paced(joined(request, columns), request.signal)) as Tensor<T>,
    method: attempt.method,
    preconditioner: attempt.preconditioner,
    iterations: columns.reduce((most, each) => Math.max(most, each.iterations), 0),
    residual: columns.reduce((most, each) => Math.max(most, each.residual), 0),
  };
  if (cause) throw new SolveError(cause.code, `solve: ${cause.message}`, solution);
  return solution;
}

/** Solves A·x = b, for a vector b or for each of its columns. It rejects with a `SolveError` if it falls short. */
export function solve<T extends DType>(
  device: Device<string>,
  A: Operator,
  b: Tensor<T>,
  options: SolveOptions = {},
): Promise<Solution<T>> {
  warnOfExtras("solve", arguments, 4);
  return solveOn(new Executor(), device, A, b, options);
}
