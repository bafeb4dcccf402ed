import { Executor, Flow } from "@flow/core";
import { assign, math, tensor, zeros } from "@flow/gpu";
import { expect } from "chai";
import { seeded } from "../../../../test/support/numbers.js";
import { describeCuda, increment, IS_STAND_IN, listOf } from "./on-cuda.js";
import { watchEach } from "./watched-driver.js";

/** A flow of the captures, in which `after[i]` lists those that come before the one at i. */
function flowOf(captures, after = []) {
  const [flow, tasks] = [new Flow("captures"), []];
  for (const [i, capture] of captures.entries()) {
    tasks.push(flow.task(`${i}`, capture, { after: (after[i] ?? []).map((j) => tasks[j]) }));
  }
  return flow;
}

describeCuda("the captures of a batch", () => {
  const on = watchEach();
  const run = (flow) => new Executor().run(flow);

  /** The launches of a second run, each with the positions of those that it follows. */
  async function launchesOf(operations, after = []) {
    const flow = flowOf(
      operations.map((each) => on.device.capture(each)),
      after,
    );
    await run(flow);
    const { launches } = await on.driver.during(() => run(flow));
    const order = launches.map(({ follows }) =>
      [...launches.keys()].filter((i) => follows.has(launches[i])),
    );
    return { order, streams: new Set(launches.map(({ stream }) => stream)).size };
  }

  it("get a stream each if they share only what they read", async () => {
    const x = tensor([1, 2]);
    const outputs = Array.from({ length: 4 }, () => zeros([2]));
    const launches = await launchesOf(outputs.map((y) => assign(y, math.add(x, 1))));
    expect(launches).to.deep.equal({ order: [[], [], [], []], streams: 4 });
    for (const y of outputs) expect(await listOf(y)).to.deep.equal([2, 3]);
  });

  it("share a few streams if they are many", async () => {
    const { streams } = await launchesOf(Array.from({ length: 40 }, () => increment(zeros([2]))));
    expect(streams).to.equal(8);
  });

  it("follow those whose results they need, and no others", async () => {
    const [a, b, c, sum] = Array.from({ length: 4 }, () => zeros([2]));
    const operations = [increment(a), increment(b), increment(c), assign(sum, math.add(a, b))];
    expect((await launchesOf(operations, [[], [], [], [0, 1]])).order).to.deep.equal([
      [],
      [],
      [],
      [0, 1],
    ]);
    expect(await listOf(sum)).to.deep.equal([4, 4]);
  });

  it("follow all of an earlier batch that is still under way, on the stand-in only", async function () {
    // A real GPU is done before the next batch is launched.
    if (!IS_STAND_IN) this.skip();
    const tensors = Array.from({ length: 4 }, () => zeros([2]));
    const flow = flowOf(tensors.map((x) => on.device.capture(increment(x))));
    await run(flow);
    const first = on.device.capture(tensors.map(increment));
    await first.run();
    const { launches } = await on.driver.during(() => Promise.all([first.run(), run(flow)]));
    expect(launches.map(({ follows }) => follows.has(launches[0]))).to.deep.equal([
      false,
      true,
      true,
      true,
      true,
    ]);
  });

  // The stand-in serves the latest stream first, so a missing wait gives other numbers.
  it("give the results of one by one, in random flows with writes in between", async () => {
    for (let seed = 0; seed < 12; seed++) {
      const random = seeded(seed);
      const values = Array.from({ length: 10 }, (_, i) => i);
      const tensors = values.map((value) => tensor([value, value], { dtype: "i32" }));
      const steps = Array.from({ length: 25 }, () => {
        const to = random.integer(0, 9);
        return [to, (to + random.integer(1, 4)) % 10, (to + random.integer(5, 9)) % 10];
      });
      const after = steps.map((step, i) =>
        [...steps.keys()].filter(
          (j) => j < i && (step.includes(steps[j][0]) || steps[j].includes(step[0])),
        ),
      );
      const captures = steps.map(([to, a, b]) =>
        on.device.capture(assign(tensors[to], math.sub(tensors[a], tensors[b]))),
      );
      const flow = flowOf(captures, after);
      for (let round = 0; round < 3; round++) {
        await run(flow);
        for (const [to, a, b] of steps) values[to] = (values[a] - values[b]) | 0;
        const changed = random.integer(0, 9);
        await tensors[changed].write([(values[changed] = round + 50), round + 50]);
      }
      expect(await Promise.all(tensors.map((x) => x.at(1).item())), `seed ${seed}`).to.deep.equal(
        values,
      );
    }
  });
});
