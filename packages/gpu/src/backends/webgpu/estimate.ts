// Guesses how long a command takes, to size a loop's first chunk. A guess too low delays an abort.
import { elementRootsOf, type Kernel } from "../../compiler/forward.js";
import { reachable } from "../../compiler/value.js";
import type { Effort } from "../spans.js";
import type { Traits } from "./traits.js";

/** Nothing tells how long a user's own code takes. */
export const USER_KERNEL_MS = 1;

/** A modest GPU's. */
const DISPATCH_MS = 0.005;
const BYTES_PER_MS = 2e8;
const FLOPS_PER_MS = 2e9;
/** Both are done in software. */
const SLOWDOWN = { f64: 32, adapter: 1000 };

export function estimate(
  kernel: Kernel,
  { bytes, flops }: Pick<Effort, "bytes" | "flops">,
  { software }: Traits,
): number {
  const isDouble = [...reachable(elementRootsOf(kernel))].some(({ type }) => type === "f64");
  const work = bytes / BYTES_PER_MS + (flops / FLOPS_PER_MS) * (isDouble ? SLOWDOWN.f64 : 1);
  return DISPATCH_MS + work * (software ? SLOWDOWN.adapter : 1);
}
