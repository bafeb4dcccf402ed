import { setImmediate as nextTurn } from "node:timers/promises";
import { expect } from "chai";
import { startWaiting, stopWaiting } from "../../src/backends/webgpu/runtime/pacing.js";

const READING_MS = 0.001;

/** Polls as Dawn does, and gives what each turn took beyond `workMs`, on a clock that reading moves. */
async function pausesDuring(milliseconds, { workMs = 0, waits = true } = {}) {
  let time = performance.now();
  performance.now = () => (time += READING_MS);
  if (waits) startWaiting();
  const pauses = [];
  try {
    for (const end = time + milliseconds; time < end;) {
      const start = (time += workMs + READING_MS);
      await nextTurn();
      pauses.push(time - start);
    }
    return pauses;
  } finally {
    if (waits) stopWaiting();
    delete performance.now;
  }
}

describe("the event loop, while a GPU is awaited,", () => {
  it("turns ever more slowly, and is late by under 2% of the wait", async () => {
    const pauses = await pausesDuring(100);
    expect(pauses.length).to.be.below(1000);
    expect(pauses.at(-1)).to.be.within(0.2, 0.3);
    expect((await pausesDuring(2)).at(-1)).to.be.below(0.04);
  });

  it("is not held up while it has work to do", async () => {
    expect(Math.max(...(await pausesDuring(100, { workMs: 0.1 })))).to.be.below(0.01);
  });

  it("is left alone afterwards", async () => {
    await pausesDuring(10);
    expect(Math.max(...(await pausesDuring(1, { waits: false })))).to.equal(0);
  });
});
