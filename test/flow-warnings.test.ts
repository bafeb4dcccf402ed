// Mistakes that a flow or a pipeline allows, and warns of.
import { Executor, Flow, parallel, pipeline, Semaphore, serial } from "@flow/core";
import { assign, math, scalar, zeros } from "@flow/gpu";
import { expect } from "chai";
import { lastValueFrom, map, toArray } from "rxjs";
import { describeOn } from "./support/devices.js";
import { warningsOf } from "./support/warnings.js";

const INPUTS = [1, 2, 3, 4];
const run = (flow, options?) => new Executor().run(flow, options);
const collect = (results) => lastValueFrom(results.pipe(toArray()));

/** A message is given once, so each test names its flows and tensors anew. */
let names = 0;
const newFlow = (options?) => new Flow<any>(`flow ${++names}`, options);

async function messagesOf(code, action) {
  const warnings = await warningsOf(async () => {
    await action();
    await new Promise(setImmediate);
  });
  for (const warning of warnings) expect(warning.code).to.equal(code);
  return warnings.map(({ message }) => message);
}

describeOn(["host"], "work that a function returns", (on) => {
  let x;
  beforeEach(() => (x = scalar(0)));
  const increment = () => assign(x, math.add(x, 1));
  const warningsIn = (action) => messagesOf("NEVER_RUN", action);
  const kinds = {
    "an operation": { make: increment, advice: "device.run", mend: (work) => on.device.run(work) },
    "a list": {
      make: () => [[], [increment()]],
      advice: "device.run",
      mend: (work) => on.device.run(work),
    },
    "a capture": {
      make: () => on.device.capture(increment()),
      advice: "capture.run()",
      mend: (work) => work.run(),
    },
    "a pipeline": {
      make: () =>
        pipeline(
          [0],
          { lines: 1 },
          serial(() => on.device.run(increment())),
        ).pipe(map(String)),
      advice: ".forEach(",
      mend: (work) => work.forEach(() => {}),
    },
    "a flow": {
      make() {
        const flow = newFlow();
        flow.task("increment", on.device.capture(increment()));
        return flow;
      },
      advice: "executor.run(flow)",
      mend: run,
    },
  };

  for (const [kind, { make, advice, mend }] of Object.entries<any>(kinds)) {
    for (const method of ["task", "subflow"]) {
      it(`is warned of once, as ${kind} from a ${method}, until the advice is followed`, async () => {
        const [idle, mended] = [newFlow(), newFlow()];
        for (const name of "ab") idle[method](name, async () => make());
        mended[method]("a", () => mend(make()));
        const messages = await warningsIn(() => Promise.all([run(idle), run(idle), run(mended)]));
        expect(messages).to.have.length(1);
        expect(messages[0]).to.include(`"a" of flow "${idle.name}"`).and.include(advice);
        expect(await x.item()).to.equal(1);
      });
    }

    it(`is not, as ${kind} that a later task or stage runs`, async () => {
      let work;
      const flow = newFlow();
      flow.task("run", () => mend(work), { after: [flow.task("make", () => (work = make()))] });
      const stages = pipeline(
        [0],
        { lines: 1 },
        serial(make),
        serial((made) => mend(made)),
      );
      expect(await warningsIn(() => run(flow).then(() => collect(stages)))).to.eql([]);
      expect(await x.item()).to.equal(2);
    });
  }

  it("is warned of from a stage, and from a subflow's task", async () => {
    const flow = newFlow();
    flow.subflow("inner", (child) => child.task("lost", increment));
    const stages = pipeline(INPUTS, { lines: 2 }, serial(String), parallel(increment));
    const messages = await warningsIn(() => run(flow).then(() => collect(stages)));
    expect(messages.map((message) => message.split(" returned")[0])).to.eql([
      'Task "lost" of flow "inner"',
      "Stage 2 of a pipeline",
    ]);
  });

  it("is warned of though it ran before, as a capture that was warmed up", async () => {
    const [flow, capture] = [newFlow(), on.device.capture(increment())];
    flow.task("t", () => capture);
    expect(await warningsIn(() => capture.run().then(() => run(flow)))).to.have.length(1);
  });

  it("is not, if the caller takes it, it is inside an object, or it is a revoked proxy", async () => {
    const flow = newFlow();
    const taken = flow.task("taken", increment);
    flow.task("wrapped", () => ({ later: increment() }));
    const { proxy, revoke } = Proxy.revocable({}, {});
    flow.task("revoke", revoke, { after: [flow.task("proxy", () => [proxy])] });
    flow.subflow("child", (child) => child);
    expect(await warningsIn(async () => (await run(flow)).get(taken))).to.eql([]);
  });
});

describeOn(["host", "webgpu"], "tensors that are shared", (on) => {
  const warningsIn = (action) => messagesOf("SHARED_TENSOR", action);

  function doubler(x = scalar(0, { name: `x${++names}` }), y = scalar(0)) {
    const capture = on.device.capture(assign(y, math.mul(2, x)));
    return { write: (value) => x.write([value]), capture, read: () => y.item() };
  }

  function addDoubling(flow, { write, capture, read }, lock = []) {
    const first = flow.task("write", ({ input }) => write(input), { acquire: lock });
    const double = flow.task("double", capture, { after: [first] });
    return flow.task("read", read, { after: [double], release: lock });
  }

  /** `build` returns a function that reads the answer from a run's result. */
  async function outcomeOf(build, concurrency = 4) {
    const [flow, executor] = [newFlow({ concurrency }), new Executor()];
    const answerOf = build(flow);
    let answers;
    const warnings = await warningsIn(async () => {
      const results = await Promise.all(INPUTS.map((input) => executor.run(flow, { input })));
      answers = results.map((result) => answerOf(result));
    });
    return { answers, warnings };
  }

  const valueOf = (task) => (result) => result.get(task);
  const inSubflow = (partsOf) => (flow) => {
    const subflow = flow.subflow("own", (child, { input }) => {
      const read = addDoubling(child, partsOf(input));
      child.task("keep", ({ get }) => (answers[input] = get(read)), { after: [read] });
    });
    const answers = [];
    const key = flow.task("key", ({ input }) => input, { after: [subflow] });
    return (result) => answers[result.get(key)];
  };
  const RIGHT = { answers: [2, 4, 6, 8], warnings: [] };

  it("get one warning from overlapping runs, with advice that works", async () => {
    const { answers, warnings } = await outcomeOf((flow) => valueOf(addDoubling(flow, doubler())));
    expect([answers, warnings.length]).to.eql([[8, 8, 8, 8], 1]);
    expect(warnings[0]).to.include("device.perRun").and.include("Semaphore(1)");
    expect(await outcomeOf(inSubflow(() => doubler()))).to.eql(RIGHT);
    const lock = [new Semaphore(1)];
    expect(await outcomeOf((flow) => valueOf(addDoubling(flow, doubler(), lock)))).to.eql(RIGHT);
  });

  it("get it through a subflow, and under a semaphore that lets two in", async () => {
    const [shared, two] = [doubler(), [new Semaphore(2)]];
    const builds = [inSubflow(() => shared), (flow) => valueOf(addDoubling(flow, doubler(), two))];
    for (const build of builds) expect((await outcomeOf(build)).warnings).to.have.length(1);
  });

  it("get none where runs take turns, at their flow or at a module, or use their own elements", async () => {
    expect(await outcomeOf((flow) => valueOf(addDoubling(flow, doubler())), 1)).to.eql(RIGHT);
    const inModule = (flow) => {
      const inner = newFlow();
      const read = addDoubling(inner, doubler());
      const module = flow.module("module", inner, { input: ({ input }) => input });
      return (result) => result.get(module).get(read);
    };
    expect(await outcomeOf(inModule)).to.eql(RIGHT);
    const [xs, ys] = [zeros([5]), zeros([5])];
    expect(await outcomeOf(inSubflow((i) => doubler(xs.at(i), ys.at(i))))).to.eql(RIGHT);
  });

  async function outcomeOfItems(partsOf, options?) {
    const flow = newFlow();
    const double = async (value) => {
      const { write, capture, read } = partsOf();
      await write(value);
      await capture.run();
      return read();
    };
    const items = flow.forEach("double", () => INPUTS, double, options);
    let answers;
    const warnings = await warningsIn(async () => (answers = (await run(flow)).get(items)));
    return { answers, warnings };
  }

  for (const options of [{}, { retry: 1 }]) {
    it(`get one warning from a forEach with ${JSON.stringify(options)}, with advice that works`, async () => {
      const shared = doubler();
      const { answers, warnings } = await outcomeOfItems(() => shared, options);
      expect([answers, warnings.length]).to.eql([[8, 8, 8, 8], 1]);
      expect(warnings[0]).to.include("inside the item's function").and.include("concurrency: 1");
      expect(await outcomeOfItems(doubler, options)).to.eql(RIGHT);
      expect(await outcomeOfItems(() => shared, { ...options, concurrency: 1 })).to.eql(RIGHT);
    });
  }

  it("get it from overlapping runs whose forEach has one item, and none from items that end at once", async () => {
    const { write } = doubler();
    const writing = (items, each) => (flow) => valueOf(flow.forEach("write", () => items, each));
    const { warnings } = await outcomeOf(writing([1], write));
    expect(warnings.map((message) => message.split(" of ")[0])).to.eql(["Overlapping runs"]);
    expect(
      (
        await outcomeOf(
          writing(INPUTS, (n) => void write(n)),
          1,
        )
      ).warnings,
    ).to.eql([]);
  });

  it("get one warning from a pipeline's items, with advice that works", async () => {
    const outcomeIn = async (...stages) => {
      let answers;
      const results = pipeline(INPUTS, { lines: 4 }, ...stages);
      const warnings = await warningsIn(async () => (answers = await collect(results)));
      return { answers, warnings };
    };
    const inSteps = (partsOf) => [
      serial((value, { line }) => partsOf(line).write(value)),
      serial((_, { line }) => partsOf(line).capture.run()),
      serial((_, { line }) => partsOf(line).read()),
    ];
    const atOnce =
      ({ write, capture, read }) =>
      async (value) => {
        await write(value);
        await capture.run();
        return read();
      };
    const shared = doubler();
    for (const stages of [inSteps(() => shared), [parallel(atOnce(doubler()))]]) {
      const { answers, warnings } = await outcomeIn(...stages);
      expect(answers).not.to.eql(RIGHT.answers);
      expect(warnings).to.have.length(1);
      expect(warnings[0]).to.include("context.line").and.include("one serial stage");
    }
    const own = INPUTS.map(() => doubler());
    expect(await outcomeIn(...inSteps((line) => own[line]))).to.eql(RIGHT);
    expect(await outcomeIn(serial(atOnce(doubler())))).to.eql(RIGHT);
  });
});

describeOn(["host"], "a function with no lists in a flow with infer", (on) => {
  const warningsIn = (build) =>
    messagesOf("UNLISTED_TENSOR", () => {
      const [flow, x] = [newFlow({ infer: true }), zeros([2], { name: "x" })];
      const fill = flow.task("fill", on.device.capture(assign(x.at(0), 1)));
      build(flow, x, fill);
      return run(flow);
    });

  const RACES = {
    reads: (flow, x) => flow.task("use", () => x.read()),
    writes: (flow, x) => flow.task("use", () => x.write([2, 3]), { retry: 1 }),
    "reads in an item": (flow, x) =>
      flow.forEach(
        "use",
        () => [0, 1],
        (i) => x.at(i).item(),
      ),
    "writes by device.run": (flow, x) => flow.task("use", [], () => on.device.run(assign(x, 2))),
  };
  for (const [what, build] of Object.entries(RACES)) {
    it(`is warned of if it ${what}, in no order with a capture`, async () => {
      const [list] = what.split(" ");
      const messages = await warningsIn(build);
      expect(messages).to.have.length(1);
      expect(messages[0]).to.match(
        new RegExp(`"use" .* ${list} x, .*"fill" writes.*option ${list}`),
      );
    });
  }

  const ORDERED = {
    "lists the tensor": (flow, x) => flow.task("use", () => x.read(), { reads: [x] }),
    "follows by a path": (flow, x, fill) =>
      flow.task("use", [flow.task("between", () => {}, { after: [fill] })], () => x.read()),
    "comes before": (flow, x, fill) => flow.task("use", () => x.write([2, 3])).precede(fill),
    "uses other elements": (flow, x) => flow.task("use", () => x.at(1).item()),
  };
  for (const [what, build] of Object.entries(ORDERED)) {
    it(`is not warned of if it ${what}`, async () => {
      expect(await warningsIn(build)).to.deep.equal([]);
    });
  }
});
