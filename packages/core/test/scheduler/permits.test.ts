import { Executor, Flow, Semaphore } from "@flow/core";
import { expect } from "chai";
import fc from "fast-check";
import { Heap } from "../../src/scheduler/heap.js";
import { deferred, gauge, names, nothing, quiet, rejection, turn } from "../helpers/waiting.js";

const run = (flow, options) => new Executor().run(flow, options);
const holding = (...semaphores) => ({ acquire: semaphores, release: semaphores });

describe("semaphores", () => {
  it("limit tasks across flows and executors", async () => {
    const [two, load] = [new Semaphore(2), gauge()];
    const flows = [new Flow("a"), new Flow("b")];
    for (const flow of flows) for (let i = 0; i < 5; i++) flow.task("t", load.work, holding(two));
    await Promise.all(flows.map((flow) => run(flow)));
    expect(load.most).to.equal(2);
  });

  it("serve waiting tasks by priority, then in order", async () => {
    const [flow, one, log] = [new Flow("queue"), new Semaphore(1), []];
    flow.task("first", quiet, holding(one));
    const after = [flow.task("later", turn)];
    [0, 1, 0, 2].forEach((priority, i) =>
      flow.task("t", () => log.push(i), { ...holding(one), priority, after }),
    );
    await run(flow);
    expect(log).to.eql([3, 1, 0, 2]);
  });

  it("give a task all its permits or none", async () => {
    const [flow, a, b, slow, log] = [
      new Flow("all"),
      new Semaphore(1),
      new Semaphore(2),
      deferred(),
      [],
    ];
    flow.task("slow", () => slow.promise, holding(b));
    flow.task("brief", turn, holding(b));
    flow.task("greedy", () => log.push("greedy"), holding(a, b, b));
    flow.task("modest", () => log.push("modest"), holding(a, b));
    const running = run(flow);
    await quiet();
    expect(log).to.eql(["modest"]);
    slow.resolve();
    await running;
    expect(log).to.eql(["modest", "greedy"]);
  });

  it("feed 20,000 dining philosophers, never two on one fork", async () => {
    const flow = new Flow("dinner");
    const forks = Array.from({ length: 5 }, () => ({ semaphore: new Semaphore(1), users: 0 }));
    let [meals, most] = [0, 0];
    for (let i = 0; i < 20_000; i++) {
      const pair = [forks[i % 5], forks[(i + 1) % 5]];
      const eat = async () => {
        for (const fork of pair) most = Math.max(most, ++fork.users);
        await Promise.resolve();
        meals++;
        for (const fork of pair) fork.users--;
      };
      flow.task("eat", eat, holding(...pair.map((fork) => fork.semaphore)));
    }
    await run(flow);
    expect([meals, most]).to.eql([20_000, 1]);
  });

  const crowds = {
    "of distinct priorities": (i, pair) => ({ ...holding(...pair), priority: i }),
    "of falling priorities": (i, pair) => ({ ...holding(...pair), priority: -i }),
    "with a semaphore of their own too": (_, pair) => holding(new Semaphore(1), ...pair),
  };
  for (const [name, optionsOf] of Object.entries(crowds)) {
    it(`queue each of 2,000 tasks ${name} a few times, when each holds two of three`, async () => {
      const [flow, load] = [new Flow("crowd"), gauge()];
      const three = [1, 1, 1].map((permits) => new Semaphore(permits));
      for (let i = 0; i < 2000; i++) {
        flow.task("t", load.work, optionsOf(i, [three[i % 3], three[(i + 1) % 3]]));
      }
      const push = Reflect.get(Heap.prototype, "push");
      let pushes = 0;
      Heap.prototype.push = function (item) {
        pushes++;
        push.call(this, item);
      };
      await run(flow).finally(() => (Heap.prototype.push = push));
      expect(load.most).to.equal(1);
      expect(pushes).to.be.within(2000, 20 * 2000);
    });
  }

  it("keep no task waiting that could start, and never give out too many, at random", async () => {
    const SIZES = [1, 1, 2, 3];
    const fits = (wants, free) => free.every((n, s) => wants.filter((w) => w === s).length <= n);
    const wants = fc.array(fc.nat(3), { maxLength: 4 }).filter((list) => fits(list, SIZES));
    const tasks = fc.array(fc.tuple(wants, fc.nat(3), fc.nat(20)), { maxLength: 20, size: "max" });
    const property = fc.asyncProperty(tasks, async (specs) => {
      const [semaphores, free] = [SIZES.map((size) => new Semaphore(size)), [...SIZES]];
      const [flows, waiting, started] = [[new Flow("a"), new Flow("b")], new Set(specs), []];
      specs.forEach((spec, i) => {
        const [wanted, priority] = spec;
        const work = async () => {
          waiting.delete(spec);
          for (const s of wanted) expect(--free[s]).to.be.at.least(0);
          await new Promise((finish) => started.push(finish));
          for (const s of wanted) free[s]++;
        };
        flows[i % 2].task("t", work, { ...holding(...wanted.map((s) => semaphores[s])), priority });
      });
      const running = Promise.all(flows.map((flow) => run(flow)));
      for (const [, , pick] of specs) {
        await quiet();
        expect([...waiting].filter(([wanted]) => fits(wanted, free))).to.eql([]);
        started.splice(pick % started.length, 1)[0]();
      }
      await running;
    });
    await fc.assert(property, { seed: 5, numRuns: 300 });
  });

  it("come back when four chains fail between acquire and release", async () => {
    const [flow, one, cause] = [new Flow("chains"), new Semaphore(1), new Error("boom")];
    let released = 0;
    for (let i = 0; i < 4; i++) {
      const take = flow.task("acquire", nothing, { acquire: [one] });
      const work = flow.task("work", ({ input }) => input && Promise.reject(cause), {
        after: [take],
      });
      flow.task("release", () => released++, { after: [work], release: [one] });
    }
    expect((await rejection(run(flow, { input: true }))).cause).to.equal(cause);
    await run(flow);
    expect(released).to.equal(4);
  });

  it("come back when a run ends without releasing", async () => {
    const flow = new Flow("keeps", { concurrency: 2 });
    const task = flow.task("take", turn, { acquire: [new Semaphore(1)] });
    const results = await Promise.all([run(flow), run(flow)]);
    expect(results.map((result) => result.has(task))).to.eql([true, true]);
  });

  it("cannot be released by a run that does not hold them, but by one inside it", async () => {
    const [one, slow] = [new Semaphore(1), deferred()];
    const [holder, releaser] = [new Flow("holder"), new Flow("releaser")];
    releaser.task("release", nothing, { release: [one] });
    const take = holder.task("take", () => slow.promise, { acquire: [one] });
    const inner = holder.module("inner", releaser, { after: [take] });
    const again = holder.task("again", nothing, { acquire: [one], after: [inner] });
    const running = run(holder);
    await quiet();
    const { tasks, cause } = await rejection(run(releaser));
    expect([names(tasks), cause.code]).to.eql([["release"], "PERMIT_NOT_HELD"]);
    slow.resolve();
    expect((await running).has(again)).to.equal(true);
  });
});

describe("a wait that can never end", () => {
  it("fails a run that waits only for itself, naming the tasks", async () => {
    const [flow, acquire] = [new Flow("self"), [new Semaphore(1)]];
    for (const name of "abc") flow.task(name, turn, { acquire });
    const { tasks, cause } = await rejection(run(flow));
    expect([names(tasks), cause.code]).to.eql([["b", "c"], "DEADLOCK"]);
  });

  it("fails a subflow that waits for its parent's permit", async () => {
    const [flow, one] = [new Flow("parent"), new Semaphore(1)];
    flow.subflow("child", (child) => child.task("inner", nothing, holding(one)), holding(one));
    const { tasks, cause } = await rejection(run(flow));
    expect([names(tasks), cause.code]).to.eql([["inner"], "DEADLOCK"]);
  });

  it("fails a run whose wait moves from another's permit to its own", async () => {
    const [theirs, ours, slow] = [new Semaphore(1), new Semaphore(1), deferred()];
    const [other, flow] = [new Flow("other"), new Flow("self")];
    other.task("slow", () => slow.promise, holding(theirs));
    const after = [flow.task("take", turn, { acquire: [ours] })];
    flow.task("both", nothing, { acquire: [theirs, ours], after });
    const outcomes = Promise.all([run(other), rejection(run(flow))]);
    await quiet();
    slow.resolve();
    expect((await outcomes)[1].cause.code).to.equal("DEADLOCK");
  });

  it("fails one of two runs that wait for each other, and the other goes on", async () => {
    const [a, b] = [new Semaphore(1), new Semaphore(1)];
    const crossing = (first, second) => {
      const flow = new Flow("crossing");
      const after = [flow.task("first", quiet, { acquire: [first] })];
      flow.task("second", nothing, { acquire: [second], release: [first, second], after });
      return run(flow);
    };
    const outcomes = await Promise.allSettled([crossing(a, b), crossing(b, a)]);
    expect(outcomes.map(({ reason }) => reason?.cause.code)).to.have.members([
      "DEADLOCK",
      undefined,
    ]);
  });
});
