// A process that owns a device, and solves one job after another on it.
import { fromTriplets } from "@flow/blas";
import { solve } from "@flow/blas/solvers";
import { Executor, Flow } from "@flow/core";
import { openDevice, tensor } from "@flow/gpu";
import { type ConnectionOptions, Worker } from "bullmq";
import { type Answer, type Problem, QUEUE } from "./problem.js";

/**
 * A worker renews its lock on a job, as Flow lets timers run during a solve. If it dies, the lock runs
 * out, and another worker takes the job. A solve changes nothing outside, so it is safe to do twice.
 */
const RECOVERY = { lockDuration: 3000, stalledInterval: 1000, maxStalledCount: 3 };

/** Resolves once Ctrl-C has been pressed, and the job in hand is done. */
export async function work(connection: ConnectionOptions): Promise<void> {
  const device = await openDevice({ backend: "fastest" });

  const flow = new Flow<Problem>("job");
  const system = flow.task("load", ({ input: { rows, cols, values, b }, use }) => ({
    A: use(fromTriplets({ shape: [b.length, b.length], rows, cols, values, dtype: "f64" })),
    b: use(tensor(b, { dtype: "f64" })),
  }));
  const answer = flow.task(
    "solve",
    [system],
    async ([{ A, b }], { signal, use }): Promise<Answer> => {
      const { x, iterations } = await solve(device, A, b, { tolerance: 1e-10, signal });
      return { x: [...(await use(x).read())], iterations, worker: process.pid };
    },
    { timeoutMs: 60_000 },
  );

  const executor = new Executor();
  const worker = new Worker<Problem, Answer>(
    QUEUE,
    async ({ data }, _token, signal) =>
      (await executor.run(flow, { input: data, signal })).get(answer),
    { connection, ...RECOVERY },
  );
  worker.on("active", ({ id }) => console.log(`Solving job ${id} on ${device.info.name}`));
  worker.on("error", (error) => console.error(error.message));

  await new Promise((resolve) => process.once("SIGINT", resolve));
  await worker.close();
  await device.close();
}
