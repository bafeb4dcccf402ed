// CPU tasks on a thread pool, beside GPU tasks. Threads sieve ranges for primes, and the GPU sums
// the logarithms of each range as it arrives. By the prime number theorem, the sum up to n is near n.
import { Executor, Flow } from "@flow/core";
import { math, openDevice, reduce, scalar, zeros } from "@flow/gpu";
import { Piscina } from "piscina";

const [ranges, length] = [8, 250_000];
const filename = new URL("sieve.js", import.meta.url).href;
const pool = new Piscina<{ start: number; length: number }, Float32Array>({ filename });
const device = await openDevice({ backend: "fastest" });
const sums = zeros([ranges]);
const total = scalar();

const flow = new Flow("primes");
const add = flow.task("add", device.capture(reduce(total, "sum", sums)));
for (let i = 0; i < ranges; i++) {
  const primes = zeros([length]);
  // While this task awaits its thread, the executor runs the others.
  const sieve = flow.task(`sieve ${i}`, async ({ signal }) => {
    await primes.write(await pool.run({ start: 1 + i * length, length }, { signal }));
  });
  const logarithms = device.capture(reduce(sums.at(i), "sum", math.log(primes)));
  flow.task(`logarithms ${i}`, logarithms, { after: [sieve] }).precede(add);
}

await new Executor().run(flow);
console.log(`The logarithms of the primes up to ${ranges * length} sum to ${await total.item()}`);
console.log(`Sieved on a thread pool, and summed on ${device.info.name}`);
await Promise.all([pool.close(), device.close()]);
