// What the JavaScript peers share. Import it before the library, which looks for `navigator.gpu`.
import { create, globals } from "webgpu";
import { ABSENT, fillRandom, medianSeconds, requireClose } from "../../harness.js";
import type { Request } from "../javascript.js";

const WARM_UP_MS = 600;

const gpu = create([]);
Object.assign(globalThis, globals);
Object.defineProperty(globalThis, "navigator", { value: { gpu, userAgent: "" } });
const adapter = await gpu.requestAdapter();
if (!adapter) process.exit(ABSENT);

export const request: Request = JSON.parse(process.argv[2]);

export const [a, b] = [1, 2].map((seed) => fillRandom(new Float32Array(request.size ** 2), seed));

/** Checks the diagonal of a·b. */
export function checkProduct(result: ArrayLike<number>): void {
  const { size } = request;
  for (let i = 0; i < size; i += 17) {
    let exact = 0;
    for (let k = 0; k < size; k++) exact += a[i * size + k] * b[k * size + i];
    requireClose("gemm", Math.abs(result[i * size + i] - exact), 1e-5 * Math.sqrt(size));
  }
}

/** Keeps the GPU busy, so that its clocks rise. */
export async function warmUp(work: () => Promise<unknown>): Promise<void> {
  await work();
  for (const end = performance.now() + WARM_UP_MS; performance.now() < end;) await work();
}

export async function secondsOfProduct(products: () => Promise<unknown>): Promise<number> {
  await warmUp(products);
  return (await medianSeconds(products, 5)) / request.copies;
}

export function answer(seconds: Record<string, number>): void {
  process.stdout.write(`\n${JSON.stringify(seconds)}\n`, () => process.exit(0));
}
