// How the scheduler's time and memory grow.

import { Executor, Flow, parallel, pipeline, serial, type Task } from "@flow/core";
import { type Access, type Queueable, queuedWork, type QueuedWork } from "@flow/core/internal";
import { lastValueFrom } from "rxjs";
import { requireClose } from "../../harness.js";
import { buildLoop } from "./shapes.js";

export function collectGarbage(): void {
  if (globalThis.gc === undefined) throw new Error("The scheduler's suite needs node --expose-gc");
  globalThis.gc();
}

export function liveBytes(): number {
  // The first collection only hands dead array buffers over to be freed.
  collectGarbage();
  collectGarbage();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

/** `work` calls `step` `steps` times. Gives the growth of live memory from a tenth of the way on. */
async function growthDuring(steps: number, work: (step: () => void) => unknown): Promise<number> {
  const early = Math.floor(steps / 10);
  let [taken, before, after] = [0, 0, 0];
  await work(() => {
    if (++taken === early) before = liveBytes();
    else if (taken === steps) after = liveBytes();
  });
  requireClose("steps taken", Math.abs(taken - steps), 0);
  return Math.max(0, after - before);
}

export function loopGrowth(passes: number): Promise<number> {
  return growthDuring(passes, (step) => new Executor().run(buildLoop(passes, step)));
}

export function pipelineGrowth(items: number): Promise<number> {
  function* source(): Iterable<number[]> {
    for (let item = 0; item < items; item++) yield [item];
  }
  const double = parallel(([item]: number[]) => Promise.resolve([2 * item]));
  return growthDuring(items, (step) =>
    lastValueFrom(pipeline(source(), { lines: 8 }, double, serial(step))),
  );
}

const ROW = 64;

/**
 * Sweeps of a stencil over two arrays in turn. Each capture writes a row of one and reads three rows
 * of the other, after the three captures of the sweep before. Only the race check ever reads them.
 */
export function buildStencil(captures: number): Flow {
  const flow = new Flow("stencil");
  const arrays = [{}, {}];
  const rows = Math.round(Math.sqrt(captures));
  let previous: Task[] = [];
  for (let sweep = 0; sweep * rows < captures; sweep++) {
    previous = Array.from({ length: rows }, (_, row) => {
      const [low, high] = [Math.max(row - 1, 0), Math.min(row + 2, rows)];
      const accesses = [
        denseAccess(arrays[sweep % 2], false, low * ROW, high * ROW - 1),
        denseAccess(arrays[1 - (sweep % 2)], true, row * ROW, (row + 1) * ROW - 1),
      ];
      const capture: Queueable = { [queuedWork]: { accesses } as unknown as QueuedWork };
      return flow.task("row", capture, { after: previous.slice(low, high) });
    });
  }
  return flow;
}

function denseAccess(resource: object, writes: boolean, first: number, last: number): Access {
  return { resource, label: "array", writes, first, last, overlaps, mayOverlap: overlaps };
}

function overlaps(this: Access, other: Access): boolean {
  return this.first <= other.last && other.first <= this.last;
}
