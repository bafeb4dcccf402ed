// Why `solve` gives up, and what to try.
import { realTypeOf } from "@flow/gpu/internal";
import { allZeros } from "../factors/singular.js";
import { explainFault, iterationsText, type KrylovMethod, short } from "../krylov/faults.js";
import { FAULT } from "../krylov/round.js";
import { inPieces, paced } from "../setup/pacing.js";
import type { Outcome } from "./attempt.js";
import type { Column } from "./column.js";
import { entryOf } from "./entries.js";
import type { Request } from "./options.js";
import { epsilonOf, noiseOf } from "./rounding.js";
import type { Entries, System } from "./system.js";
import { normOf } from "./vectors.js";

export interface Cause {
  readonly code: string;
  readonly message: string;
}

const LOOK_FOR = "Look for an equation that is repeated, or a boundary condition that is missing.";

function causeFrom({ code, message }: Cause): Cause {
  return { code, message: message.replace(/^solve: /, "") };
}

function entryText({ rows }: Entries, i: number, j: number): string {
  const [re, im] = entryOf(rows, i, j);
  return `A[${i}, ${j}] is ${re}${im === 0 ? "" : ` ${im < 0 ? "-" : "+"} ${Math.abs(im)}i`}`;
}

/** What rules out the method before it starts. */
export function refusal({ method }: Request, { entries, parts, size }: System): Cause | undefined {
  if (!entries) return undefined;
  const { asymmetry, emptyRow, leastDiagonal, rows } = entries;
  if (emptyRow >= 0) return causeFrom(allZeros("solve", "row", emptyRow));
  if (asymmetry && (method === "cg" || method === "minres")) {
    const [i, j] = asymmetry;
    const mirror = i === j ? "" : `, but ${entryText(entries, j, i)}`;
    const message =
      `A is not ${parts === 1 ? "symmetric" : "Hermitian"}, as ${method} needs: ` +
      `${entryText(entries, i, j)}${mirror}. Use method: "auto" or method: "gmres".`;
    return { code: "NOT_SYMMETRIC", message };
  }
  if (method !== "cg" || leastDiagonal > 0) return undefined;
  let row = 0;
  while (row < size && entryOf(rows, row, row)[0] > 0) row++;
  const message =
    `A is not positive definite, as cg needs: ${entryText(entries, row, row)}. ` +
    'Use method: "auto" or method: "minres".';
  return { code: "BREAKDOWN", message };
}

/** Whether A is Hermitian and takes constants to zero, while b has a constant part. No x then exists. */
async function lacksBoundary(
  request: Request,
  system: System,
  { b, norms }: Column,
): Promise<boolean> {
  const [{ dtype, tolerance, signal }, { size, parts, entries }] = [request, system];
  if (!system.isHermitian) return false;
  const [ones, sum] = [new Float64Array(b.length), [0, 0]];
  const visit = (from: number, to: number): void => {
    for (let i = from; i < to; i++) {
      ones[i] = Number(i % parts === 0);
      sum[i % parts] += b[i];
    }
  };
  await paced(inPieces(b.length, visit), signal);
  if (Math.hypot(...sum) / Math.sqrt(size) <= tolerance * norms[0]) return false;
  const image = await paced(normOf(await system.multiply(ones), entries?.sizes), signal);
  return image / (entries ? 1 : system.norm) <= (epsilonOf(dtype) * Math.sqrt(size)) / 2;
}

function shortfallText({ tolerance }: Request, { residual, error }: Column): string {
  const scaled = residual > tolerance ? "" : " once each row is divided by its largest entry";
  return `${short(scaled ? error : residual)}${scaled}, above the tolerance of ${tolerance}`;
}

/** What the caller has ruled out, and might allow. */
function otherChoices(
  { method, preconditioner, dtype, workType }: Request,
  { entries }: System,
): string {
  const single = workType === dtype ? "" : ' It may go better without precision: "f32".';
  if (!entries) return " Give it a preconditioner that is nearer to the inverse of A.";
  if (method === "auto" && preconditioner === "auto") return single;
  if (method === "direct") return ' Try method: "auto".';
  return ` Or try method: "direct", which also tells whether A is singular.${single}`;
}

function causeOfEnding(request: Request, system: System, tried: readonly Outcome[]): Cause {
  const outcome = tried.findLast(({ ending }) => ending !== "refused");
  if (!outcome || outcome.ending === "refused") {
    return causeFrom((tried.at(-1) as Extract<Outcome, { ending: "refused" }>).error);
  }
  const { attempt, column, ending, fault } = outcome;
  if (ending === "breakdown" && attempt.method !== "direct") {
    const explanation = explainFault(attempt.method as KrylovMethod, fault!, column.iterations);
    return { code: "BREAKDOWN", message: `${attempt.method} broke down: ${explanation}` };
  }
  const shortfall = shortfallText(request, column);
  const isTooLarge = tried.some(
    (each) => each.ending === "refused" && each.attempt.mostMultiplications === Infinity,
  );
  const unlessSingular = "A may be singular. If it is not,";
  const problem =
    ending === "exhausted"
      ? `after ${iterationsText(column.iterations)} the residual is still ${shortfall}. Raise maxIterations.`
      : ending === "slow"
        ? `the residual is ${shortfall}, and falls too slowly to get there within maxIterations. ${unlessSingular} raise maxIterations.`
        : `the residual has stagnated at ${shortfall}. ${unlessSingular} ask for a larger tolerance.`;
  const factors = isTooLarge ? " A's factors are too large for the direct method." : "";
  return {
    code: "NOT_CONVERGED",
    message: `no convergence: ${problem}${otherChoices(request, system)}${factors}`,
  };
}

/** A cause that no other attempt would overcome. */
async function lastingCause(
  request: Request,
  system: System,
  outcome: Outcome,
): Promise<Cause | undefined> {
  const { dtype, signal } = request;
  if (outcome.ending === "refused") {
    return outcome.error.code === "SINGULAR" ? causeFrom(outcome.error) : undefined;
  }
  const { attempt, column, ending, fault } = outcome;
  const isSingle = realTypeOf(dtype) === "f32";
  const wider = isSingle ? ` Or give A and b in ${system.parts === 1 ? "f64" : "c128"}.` : "";
  if (await lacksBoundary(request, system, column)) {
    const message =
      "A is singular: each of its rows adds up to zero. There is then an x only if b adds up to zero " +
      "too, which it does not. Look for a boundary condition that is missing.";
    return { code: "SINGULAR", message };
  }
  if (ending === "singular") {
    const message = `A is singular to the precision of ${dtype}, and no x was found that fits this b. ${LOOK_FOR}${wider}`;
    return { code: "SINGULAR", message };
  }
  if (attempt.method === "direct" && fault === FAULT.notFinite) {
    const message = `x does not fit in ${dtype}. A may be singular. If it is not, scale b down.${wider}`;
    return { code: "OVERFLOW", message };
  }
  const noise = await paced(noiseOf(system, dtype, column, outcome.last.x), signal);
  if (ending !== "stagnated" || outcome.last.error > 2 * noise) return undefined;
  const nearly =
    noise > Math.sqrt(epsilonOf(dtype)) ? ", since A is ill conditioned or singular" : "";
  const message =
    `no convergence: the residual has stagnated at ${shortfallText(request, column)}. The rounding ` +
    `errors of ${dtype} leave that much${nearly}. Ask for a larger tolerance.${wider}`;
  return { code: "NOT_CONVERGED", message };
}

/** Why to give up after the attempts so far, or undefined if the next is worth trying. */
export async function diagnosis(
  request: Request,
  system: System,
  tried: readonly Outcome[],
  { isLast }: { isLast: boolean },
): Promise<Cause | undefined> {
  const outcome = tried.at(-1)!;
  const lasting = await lastingCause(request, system, outcome);
  if (lasting || !(isLast || outcome.ending === "exhausted")) return lasting;
  return causeOfEnding(request, system, tried);
}
