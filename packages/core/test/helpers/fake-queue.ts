import { accessTo, queuedWork } from "@flow/core/internal";

/** A device that only takes notes. With `manual`, a batch ends when the test calls its `end`. */
export class FakeQueue {
  batches = [];

  constructor(name = "fake", { manual = false } = {}) {
    this.name = name;
    this.manual = manual;
  }

  /** The names of the captures in each submitted batch. */
  get submitted() {
    return this.batches.filter((b) => b.end).map((b) => b.works.map((work) => work.name));
  }

  capture(name, { accesses = [], run = () => {} } = {}) {
    return { [queuedWork]: { queue: this, name, accesses, possibleAccesses: accesses, run } };
  }

  /** `make` is given the task's context, and returns the details of this run's capture. */
  perRun(name, make) {
    const prepare = (context) => this.capture(name, make(context))[queuedWork];
    const outline = () => ({ operations: [], edges: [], scopes: [] });
    return { [queuedWork]: { ...this.capture(name)[queuedWork], prepare, outline } };
  }

  /** Adds a task with the capture's name. */
  addTo(flow, name, options, details) {
    return flow.task(name, this.capture(name, details), options);
  }

  openBatch({ signal, profile }) {
    const batch = { signal, profile, works: [] };
    this.batches.push(batch);
    return {
      add: (work) => batch.works.push(work),
      submit: () =>
        new Promise((resolve) => {
          batch.end = (report) =>
            resolve({ spans: [], droppedSpans: 0, ...perform(batch), ...report });
          if (!this.manual) setImmediate(() => batch.end());
        }),
    };
  }
}

function perform({ works, signal }) {
  for (const [position, work] of works.entries()) {
    try {
      if (signal.aborted) throw signal.reason;
      work.run();
    } catch (error) {
      return { failure: { error, positions: [position] } };
    }
  }
  return {};
}

/** Touches `count` elements, `step` apart. */
export function access(resource, writes, first, count = 1, step = 1) {
  const last = first + (count - 1) * step;
  const holds = (element) => element >= first && element <= last && (element - first) % step === 0;
  const overlaps = (other) => {
    for (let element = first; element <= last; element += step)
      if (other.holds(element)) return true;
    return false;
  };
  const strides = [{ stride: step, most: count - 1 }];
  const { label } = resource;
  return { resource, label, writes, first, last, strides, holds, overlaps, mayOverlap: overlaps };
}

/** What a task can list in `reads` and `writes`. */
export const part = (resource, ...range) => ({
  [accessTo]: (writes) => access(resource, writes, ...range),
});
