// The loops that this thread has under way on a GPU, through any of its devices. Some of the driver's
// calls wait for the whole GPU. During a loop they would hold up the abort that is to end it.

const onGpus = new Map<number, Loops>();

export class Loops {
  #count = 0;
  #waiting: (() => void)[] = [];

  static on(gpu: number): Loops {
    if (!onGpus.has(gpu)) onGpus.set(gpu, new Loops());
    return onGpus.get(gpu)!;
  }

  get areRunning(): boolean {
    return this.#count > 0;
  }

  async during(run: () => Promise<void>): Promise<void> {
    this.#count++;
    try {
      await run();
    } finally {
      if (--this.#count === 0) for (const action of this.#waiting.splice(0)) action();
    }
  }

  /** Calls `action` as soon as none is running. */
  after(action: () => void): void {
    if (this.areRunning) this.#waiting.push(action);
    else action();
  }

  /** The same, for an action whose result is wanted. */
  between<T>(action: () => T): Promise<T> {
    return new Promise((resolve) => this.after(() => resolve((async () => action())())));
  }
}
