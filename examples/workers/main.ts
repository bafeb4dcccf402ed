// CPU work over all cores. Threads sieve ranges for primes, and the device sums the logarithms of each
// range as it arrives. By the prime number theorem, the sum up to n is near n.
import { availableParallelism } from "node:os";
import { Executor, Flow } from "@flow/core";
import { math, openDevice, reduce, scalar, tensor } from "@flow/gpu";
import { Piscina } from "piscina";

interface Range {
  readonly start: number;
  readonly length: number;
}

const [count, length] = [16, 125_000];
const ranges = Array.from({ length: count }, (_, i): Range => ({ start: 1 + i * length, length }));

const filename = new URL("sieve.js", import.meta.url).href;
const pool = new Piscina<Range, Float32Array>({ filename, maxThreads: availableParallelism() });
const device = await openDevice({ backend: "fastest" });

const flow = new Flow<readonly Range[]>("primes");
const sums = flow.forEach(
  "sieve",
  ({ input }) => input,
  async (range, { signal }) => {
    using primes = tensor(await pool.run(range, { signal }));
    using sum = scalar();
    await device.run(reduce(sum, "sum", math.log(primes)), { signal });
    return await sum.item();
  },
  // Twice the threads, so that none is idle while an item is on the device.
  { concurrency: 2 * pool.maxThreads },
);
const total = flow.task("add", [sums], ([parts]) => parts.reduce((a, b) => a + b, 0));

const result = await new Executor().run(flow, { input: ranges });
console.log(`The logarithms of the primes up to ${count * length} sum to ${result.get(total)}`);
console.log(`Sieved on a thread pool, and summed on ${device.info.name}`);
await Promise.all([pool.close(), device.close()]);
