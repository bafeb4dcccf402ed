// The solver's flow. The device iterates in stretches, with a report of progress after each. When
// the recurrence claims to be done, the host measures the true residual in f64. If that falls short,
// the device solves for a correction, so an answer in f32 can be as good as one in f64.
//
//   begin → measure → close enough? → restart → iterate ⇄ stopped?
//              ↑                                             │
//              └─────────────────────────────────────────────┘
import { axpy, copy, gebsrmv, nrm2, type SparseMatrix } from "@flow/blas";
import { type Executor, Flow } from "@flow/core";
import { assign, type Device, math, repeat, scalar, type Tensor, zeros } from "@flow/gpu";
import { conjugateGradients, type Real } from "./conjugate-gradients.js";

const { cast, div, mul, sqrt } = math;

/** The iterations between two reports of progress. */
const STRETCH = 100;

/** The most that one round asks of each type. The recurrence's claims mean little beyond it. */
const DEEPEST_REDUCTION = { f32: 1e-7, f64: 1e-16 };

/** A·x = b in f64, with A once more in the type and the blocks that the device works in. */
export interface System {
  readonly A: SparseMatrix<"f64">;
  readonly b: Tensor<"f64">;
  readonly diagonal: Tensor<"f64">;
  readonly working: SparseMatrix<Real>;
}

export interface Settings {
  readonly device: Device<string>;
  readonly host: Device<string>;
  readonly executor: Executor;
  readonly signal: AbortSignal;
  /** For the true relative residual, ‖b − A·x‖ / ‖b‖. */
  readonly tolerance: number;
  /** It is looked at between stretches. */
  readonly maxIterations: number;
  readonly onProgress?: (iterations: number, estimatedResidual: number) => void;
}

export type Outcome = "converged" | "indefinite" | "overflowed" | "stagnated" | "exhausted";

export interface Solution {
  readonly x: Tensor<"f64">;
  readonly outcome: Outcome;
  readonly iterations: number;
  readonly residual: number;
}

export async function solve(system: System, settings: Settings): Promise<Solution> {
  const { A, b, diagonal, working } = system;
  const { device, host, executor, signal, tolerance, maxIterations, onProgress } = settings;
  const { dtype } = working.values;
  const vector = (name: string): Tensor<"f64"> => zeros(b.shape, { dtype: "f64", name });
  const number = (name: string): Tensor<"f64"> => scalar(0, { dtype: "f64", name });
  const [x, residual, spare] = ["solution", "b − A·x", "spare"].map(vector);
  const [bNorm, trueNorm, scale, target] = ["‖b‖", "‖b − A·x‖", "scale", "goal"].map(number);
  const inverseDiagonal = zeros(b.shape, { dtype, name: "1 / diagonal" });
  const count = scalar(0, { dtype: "i32", name: "count" });
  const method = conjugateGradients(working, inverseDiagonal);

  // Only the loop runs on the device, so that it has few kernels to compile.
  const stretch = device.capture(
    repeat(method.iteration, { until: method.stop, max: STRETCH, count }),
  );
  const preparation = host.capture([
    assign(inverseDiagonal, cast(div(1, diagonal), dtype)),
    nrm2(b, bNorm),
  ]);
  const measurement = host.capture([
    assign(spare, cast(method.x, "f64")),
    axpy(scale, spare, x),
    copy(b, residual),
    gebsrmv(-1, A, x, 1, residual),
    nrm2(residual, trueNorm),
  ]);
  // The scale makes r·z start at 1, far from overflow and underflow whatever A's units are.
  const restart = host.capture([
    assign(spare, div(residual, sqrt(diagonal))),
    nrm2(spare, scale),
    method.start(cast(div(residual, scale), dtype), cast(div(mul(target, bNorm), scale), dtype)),
  ]);

  let iterations = 0;
  let relative = Infinity;
  let outcome: Outcome | undefined;

  async function judge(): Promise<number> {
    const before = relative;
    relative = (await trueNorm.item()) / (await bNorm.item());
    if (relative <= tolerance) outcome = "converged";
    else if (!Number.isFinite(relative)) outcome = "overflowed";
    else if (relative > before / 2) outcome ??= "stagnated";
    if (outcome) return 1;
    // A correction aims below the tolerance, lest it fall just short again.
    const wanted = iterations === 0 ? tolerance : tolerance / 2;
    await target.write(Math.max(wanted, relative * DEEPEST_REDUCTION[dtype]));
    return 0;
  }

  async function review(): Promise<number> {
    const [passes, stopped, curvature, norm] = await Promise.all(
      [count, method.stop, method.curvature, method.residualNorm].map((value) => value.item()),
    );
    iterations += passes;
    onProgress?.(iterations, (norm * (await scale.item())) / (await bNorm.item()));
    if (!Number.isFinite(curvature)) outcome = "overflowed";
    else if (curvature <= 0) outcome = "indefinite";
    else if (iterations >= maxIterations) outcome = "exhausted";
    return stopped || outcome ? 1 : 0;
  }

  const flow = new Flow("conjugate gradients");
  const begin = flow.task("begin", preparation);
  const measure = flow.task("measure", measurement, { after: [begin] });
  const closeEnough = flow.condition("close enough?", judge, { after: [measure] });
  const again = flow.task("restart", restart);
  const iterate = flow.task("iterate", stretch, { after: [again] });
  const stopped = flow.condition("stopped?", review, { after: [iterate] });
  const answer = flow.task("answer", () => ({
    x,
    outcome: outcome!,
    iterations,
    residual: relative,
  }));
  closeEnough.precede(again, answer);
  stopped.precede(iterate, measure);

  try {
    return (await executor.run(flow, { signal })).get(answer);
  } finally {
    for (const capture of [stretch, preparation, measurement, restart]) capture.dispose();
  }
}
