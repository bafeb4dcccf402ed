import { setImmediate as nextTurn } from "node:timers/promises";
import { expect } from "chai";

const READING_MS = 0.001;
let copies = 0;

/** Hides what earlier tests have left open in this process. Gives a function that undoes it. */
function hideLeftovers() {
  const list = process.getActiveResourcesInfo.bind(process);
  const leftovers = list().filter((kind) => kind !== "Immediate");
  process.getActiveResourcesInfo = () => {
    const active = list();
    for (const kind of leftovers) if (active.includes(kind)) active.splice(active.indexOf(kind), 1);
    return active;
  };
  return () => (process.getActiveResourcesInfo = list);
}

/**
 * Polls as Dawn does, and gives what each turn took beyond `workMs`, on a clock that reading moves.
 * `beside` starts other work, and gives a function that ends it.
 */
async function pausesDuring(milliseconds, { workMs = 0, beside = (_pacing) => () => {} } = {}) {
  let time = 1000;
  performance.now = () => (time += READING_MS);
  const pacing = await import(`../../src/backends/webgpu/dawn/pacing.js?${copies++}`);
  delete performance.now;
  await nextTurn();
  pacing.startWaiting();
  const endings = [hideLeftovers(), beside(pacing), pacing.stopWaiting];
  const pauses = [];
  for (const end = time + milliseconds; time < end;) {
    const start = (time += workMs + READING_MS);
    await nextTurn();
    pauses.push(time - start);
  }
  for (const ending of endings) ending();
  return pauses;
}

describe("the event loop, while a GPU is awaited,", () => {
  it("turns ever more slowly, and is late by under 2% of the wait", async () => {
    const pauses = await pausesDuring(100);
    expect(pauses.length).to.be.below(1000);
    expect(pauses.at(-1)).to.be.within(0.2, 0.3);
    expect((await pausesDuring(2)).at(-1)).to.be.below(0.04);
  });

  const cases = {
    "while its turns are long": { workMs: 0.1 },
    "while another immediate waits, however little that does": {
      beside() {
        let immediate = setImmediate(function again() {
          immediate = setImmediate(again);
        });
        return () => clearImmediate(immediate);
      },
    },
    "while a port is open, through which work may come": {
      beside() {
        const { port1 } = new MessageChannel();
        port1.onmessage = () => {};
        return () => port1.close();
      },
    },
    "once the wait is over": {
      beside(pacing) {
        pacing.stopWaiting();
        return pacing.startWaiting;
      },
    },
  };
  for (const [when, options] of Object.entries(cases)) {
    it(`is not held up ${when}`, async () => {
      expect(Math.max(...(await pausesDuring(20, options)))).to.be.below(0.01);
    });
  }
});
