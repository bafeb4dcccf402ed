// Puts problems in the queue, and waits for whichever workers there are.
import { type ConnectionOptions, Queue, QueueEvents } from "bullmq";
import { type Answer, type Problem, QUEUE } from "./problem.js";

/** Redis keeps an answer for an hour. */
const KEEP = { removeOnComplete: { age: 3600 }, removeOnFail: { age: 3600 } };

/** Gives each problem's answer, or why it has none. */
export async function submit(
  connection: ConnectionOptions,
  problems: readonly Problem[],
): Promise<PromiseSettledResult<Answer>[]> {
  const queue = new Queue<Problem, Answer>(QUEUE, { connection, defaultJobOptions: KEEP });
  const events = new QueueEvents(QUEUE, { connection });
  // Each job that is waited for listens to both.
  for (const emitter of [queue, events]) emitter.setMaxListeners(problems.length + 10);
  try {
    await events.waitUntilReady();
    const jobs = await queue.addBulk(problems.map((data) => ({ name: "solve", data })));
    return await Promise.allSettled(jobs.map((job) => job.waitUntilFinished(events)));
  } finally {
    await Promise.all([queue.close(), events.close()]);
  }
}
