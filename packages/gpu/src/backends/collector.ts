// The garbage collector does not see device memory, so it may never look for dropped tensors that
// fill it. Of 48 tensors of 32 MiB, each dropped after a run, all stay in Node 20 if it is left
// alone, and at most 8 if it is prompted.

/** V8 starts a full collection once 64 MiB more than at the last one lie outside its heap. */
const BALLAST_BYTES = 2 ** 27;
const FIRST_WATERMARK = 2 ** 28;
const GROWTH = 1.25;

/** The collector does see this array, which is dropped at once and, untouched, costs no real memory. */
export function promptCollector(): ArrayBuffer | undefined {
  try {
    return new ArrayBuffer(BALLAST_BYTES);
  } catch {
    // A host that refuses has just tried collecting.
    return undefined;
  }
}

/** Prompts the collector each time that the memory in use has grown by a quarter. */
export class CollectorPrompt {
  #watermark = FIRST_WATERMARK;

  roseTo(liveBytes: number): void {
    if (liveBytes <= this.#watermark) return;
    this.#watermark = GROWTH * liveBytes;
    promptCollector();
  }

  fellTo(liveBytes: number): void {
    this.#watermark = Math.min(this.#watermark, Math.max(FIRST_WATERMARK, GROWTH * liveBytes));
  }
}
