// Solves on many machines, as BullMQ jobs. Flow itself knows nothing of queues or of other processes.
import { Redis } from "ioredis";
import { submit } from "./client.js";
import { heatedPlate } from "./problem.js";
import { work } from "./worker.js";

const USAGE = `Give a role, and the address of a Redis server of yours, as redis://HOST:PORT.

  npm run example jobs work ADDRESS     solves jobs until Ctrl-C; start one for each device
  npm run example jobs submit ADDRESS   queues eight problems, and prints their answers`;

/** BullMQ would try a wrong address for ever. */
async function problemWith(url: string): Promise<string | undefined> {
  const redis = new Redis(url, { retryStrategy: () => null });
  let first: Error | undefined;
  redis.on("error", (error) => (first ??= error));
  try {
    await redis.ping();
    return undefined;
  } catch (error) {
    return `Redis does not answer at that address: ${(first ?? (error as Error)).message}`;
  } finally {
    redis.disconnect();
  }
}

const [role, url = ""] = process.argv.slice(2);
const isWellFormed = ["work", "submit"].includes(role) && /^rediss?:\/\/[^/:]/.test(url);
const complaint = isWellFormed ? await problemWith(url) : USAGE;

if (complaint) {
  console.error(complaint);
  process.exitCode = 2;
} else if (role === "work") {
  await work({ url });
} else {
  const sides = [8, 12, 16, 20, 24, 28, 32, 36];
  const plates = sides.map((side) => heatedPlate(side, (side * (side + 1)) / 2));
  for (const [i, outcome] of (await submit({ url }, plates)).entries()) {
    if (outcome.status === "rejected") throw outcome.reason;
    const { x, worker } = outcome.value;
    console.log(
      `Plate of side ${sides[i]}: hottest ${Math.max(...x).toFixed(6)}, by worker ${worker}`,
    );
  }
}
