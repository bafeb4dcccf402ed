// Working arrays. A factorisation needs about a hundred, and for a small matrix, allocating and
// collecting them would take a third of its time. So it cuts them from a slab, which the next one reuses.
import { allocateHost } from "@flow/gpu/internal";
import type { Paced } from "./pacing.js";

const SLAB_BYTES = 2 ** 22;

interface Slab {
  readonly buffer: ArrayBuffer;
  used: number;
}

/** That of the work which is running at this moment, and one of zeros that no work has. */
let present: Slab | undefined;
let spare: WeakRef<Slab> | undefined;

/** Where `bytes` start in the present slab, or -1 if they are not to be had there. */
function take(bytes: number): number {
  if (!present || bytes > (SLAB_BYTES - present.used) / 4) return -1;
  const start = present.used;
  present.used += 8 * Math.ceil(bytes / 8);
  return start;
}

export function integers(length: number): Int32Array {
  const start = take(4 * length);
  return start < 0 ? allocateHost("i32", length) : new Int32Array(present!.buffer, start, length);
}

export function indices(length: number): Uint32Array {
  const start = take(4 * length);
  return start < 0 ? allocateHost("u32", length) : new Uint32Array(present!.buffer, start, length);
}

export function doubles(length: number): Float64Array {
  const start = take(8 * length);
  return start < 0 ? allocateHost("f64", length) : new Float64Array(present!.buffer, start, length);
}

/** Does `work`, whose arrays from the functions above last only until its end. Elsewhere they are ordinary. */
export function* withScratch<T>(work: Paced<T>): Paced<T> {
  const slab = spare?.deref() ?? { buffer: new ArrayBuffer(SLAB_BYTES), used: 0 };
  spare = undefined;
  try {
    for (;;) {
      present = slab;
      const step = work.next();
      present = undefined;
      if (step.done) return step.value;
      yield;
    }
  } finally {
    present = undefined;
    new Uint8Array(slab.buffer, 0, slab.used).fill(0);
    slab.used = 0;
    spare = new WeakRef(slab);
  }
}
