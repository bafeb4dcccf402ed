import { Executor, Flow, toDot, toGraphlib, toMermaid } from "@flow/core";
import { queuedWork } from "@flow/core/internal";
import { expect } from "chai";
import fc from "fast-check";
import { access, FakeQueue, part } from "../helpers/fake-queue.js";
import { nothing, thrown, turn } from "../helpers/waiting.js";

const [x, y] = [{ label: "x" }, { label: "y" }];
const [X, Y] = [part(x, 0, 100), part(y, 0, 100)];
const inferring = () => new Flow("inferred", { infer: true });
const edgesOf = (flow) =>
  toGraphlib(flow)
    .edges()
    .map(({ v, w }) => `${v} ${w}`);

describe("infer", () => {
  const use = fc.record({
    resource: fc.constantFrom(x, x, y),
    writes: fc.boolean(),
    range: fc.oneof(
      fc.constantFrom([0, 8], [0, 4], [4, 4], [0, 4, 2], [1, 4, 2], [3, 1]),
      fc.tuple(fc.nat(7), fc.integer({ min: 1, max: 3 }), fc.integer({ min: 1, max: 3 })),
    ),
  });
  const task = fc.record({
    kind: fc.constantFrom(...Array(4).fill(["function", "capture", "module"]).flat(), "subflow"),
    uses: fc.array(use, { maxLength: 3 }),
  });
  const accessesOf = ({ uses }) => uses.map((u) => access(u.resource, u.writes, ...u.range));

  function add(flow, name, task) {
    const list = (writes) =>
      task.uses.filter((u) => u.writes === writes).map((u) => part(u.resource, ...u.range));
    if (task.kind === "subflow") return flow.subflow(name, nothing);
    if (task.kind === "capture")
      return new FakeQueue().addTo(flow, name, {}, { accesses: accessesOf(task) });
    if (task.kind === "function")
      return flow.task(name, nothing, { reads: list(false), writes: list(true) });
    const inner = inferring();
    for (const each of task.uses) add(inner, "", { kind: "capture", uses: [each] });
    return flow.module(name, inner);
  }

  function conflict(a, b) {
    const touches = (task) => task.kind === "subflow" || task.uses.length > 0;
    if (a.kind === "subflow" || b.kind === "subflow") return touches(a) && touches(b);
    const meet = (p, q) => p.resource === q.resource && (p.writes || q.writes) && p.overlaps(q);
    return accessesOf(a).some((p) => accessesOf(b).some((q) => meet(p, q)));
  }

  it("orders every two tasks that conflict, and joins no others", () => {
    const property = fc.property(fc.array(task, { maxLength: 24, size: "max" }), (tasks) => {
      const flow = inferring();
      tasks.forEach((each, i) => add(flow, `${i}`, each));
      const edges = edgesOf(flow).map((edge) => edge.split(" ").map(Number));
      const faults = edges.filter(([from, to]) => from >= to || !conflict(tasks[from], tasks[to]));
      const ancestors = [];
      tasks.forEach((later, j) => {
        const direct = edges.filter(([, to]) => to === j).map(([from]) => from);
        ancestors[j] = new Set(direct.flatMap((from) => [from, ...ancestors[from]]));
        for (let i = 0; i < j; i++)
          if (conflict(tasks[i], later) && !ancestors[j].has(i)) faults.push([i, j]);
      });
      expect(faults).to.eql([]);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it("keeps edges few, where a whole and its parts alternate", () => {
    const flow = inferring();
    for (let row = 0; row < 100; row++) {
      flow.task("row", nothing, { writes: [part(x, row, 1)] });
      flow.task("all", nothing, { reads: [X] });
    }
    expect(edgesOf(flow)).to.have.length(199);
  });

  it("runs tasks as if in order, with explicit edges beside", async () => {
    const [flow, log] = [inferring(), []];
    const note = (name) => () => log.push(name);
    const write = flow.task("write", () => turn().then(note("write")), { writes: [X] });
    const read = flow.task("read", note("read"), { reads: [X], after: [write] });
    flow.task("free", note("free"));
    flow.task("explicit", note("explicit"), { after: [read] });
    await new Executor().run(flow);
    expect(log).to.eql(["free", "write", "read", "explicit"]);
    expect(edgesOf(flow)).to.eql(["write read", "read explicit"]);
  });

  it("counts what a capture or a module only may touch, and follows a module's growth", async () => {
    const [flow, inner, log] = [inferring(), new Flow("inner"), []];
    const guarded = new FakeQueue().capture("guarded");
    guarded[queuedWork].possibleAccesses = [access(x, true, 0)];
    const pick = inner.condition("if", () => 0).precede(inner.task("guarded", guarded));
    flow.module("module", inner);
    flow.task("x", nothing, { reads: [X] });
    flow.task("y", () => log.push("read"), { reads: [Y] });
    flow.validate();
    expect(edgesOf(flow)).to.eql(["module x"]);
    inner.task("late", () => turn().then(() => log.push("written")), { writes: [Y] }).precede(pick);
    await new Executor().run(flow);
    expect(log).to.eql(["written", "read"]);
  });

  it("takes lists in place of everything, for a subflow and for a module around one", () => {
    const [flow, inner] = [inferring(), new Flow("inner")];
    inner.subflow("unknown", nothing);
    flow.task("x", nothing, { writes: [X] });
    flow.subflow("nothing", nothing, { reads: [] });
    flow.module("y", inner, { writes: [Y] });
    flow.module("everything", inner);
    expect(edgesOf(flow)).to.eql(["x everything", "y everything"]);
  });

  it("marks its edges in exports", () => {
    const flow = inferring();
    const a = flow.task("a", nothing, { writes: [X] });
    flow.task("b", nothing, { reads: [X], retry: 2, timeoutMs: 50 });
    flow.forEach("c", nothing, nothing, { after: [a], concurrency: 4 });
    const graph = toGraphlib(flow);
    expect([graph.edge("a", "b"), graph.edge("a", "c")]).to.eql([{ inferred: true }, {}]);
    expect(toDot(flow)).to.match(/n1 -> n3;\n {2}n1 -> n2 \[color=/);
    expect(toDot(flow))
      .to.contain("b\\nretry 2, timeout 50 ms")
      .and.contain("c\\nfor each, 4 at once");
    expect(toMermaid(flow)).to.contain("linkStyle 1 ");
  });

  it("refuses conditions, an edge against the order, and what is no tensor", () => {
    const flow = inferring();
    for (const kind of ["condition", "multiCondition"]) {
      expect(thrown(() => flow[kind]("if", nothing)).message).to.contain("as a module in its loop");
    }
    expect(thrown(() => flow.task("", nothing, { reads: [[1]] })).message).to.contain(
      "reads[0] must be a tensor",
    );
    expect(thrown(() => flow.task("", nothing, { writes: X })).message).to.contain(
      "writes must be an array",
    );
    expect(thrown(() => new Flow("", { infer: 1 })).message).to.contain(
      "infer must be true or false",
    );
    flow.task("a", nothing, { writes: [X] }).succeed(flow.task("b", nothing, { reads: [X] }));
    expect(thrown(() => flow.validate()).message).to.contain("With infer, tasks that touch");
  });
});

describe("reads and writes, without infer", () => {
  it("add no edge, and are covered by the race check, inside modules too", () => {
    const [flow, inner] = [new Flow("plain"), new Flow("inner")];
    inner.task("save", nothing, { reads: [X] });
    const module = flow.module("module", inner);
    flow.task("elsewhere", nothing, { writes: [part(x, 100, 5)] });
    flow.validate();
    const load = flow.task("load", nothing, { writes: [X] });
    const { code, message } = thrown(() => flow.validate());
    expect(code).to.equal("RACE");
    expect(message).to.contain('"load" writes elements of x that "save" (in "module") reads');
    load.precede(module);
    flow.validate();
  });
});
