import { layout } from "@dagrejs/dagre";
import { Graph, json } from "@dagrejs/graphlib";
import { Executor, Flow, fromGraphlib, Semaphore, toGraphlib } from "@flow/core";
import { expect } from "chai";
import fc from "fast-check";
import { inspect } from "../../src/graph/inspect.js";
import { AWKWARD_NAMES, outlinedCapture, solverFlow } from "../helpers/pictures.js";
import { nothing } from "../helpers/waiting.js";

function shapeOf(flow) {
  const { name, tasks, edges } = inspect(flow);
  return { name, edges, tasks: tasks.map(({ name, kind, priority }) => [name, kind, priority]) };
}

const workOfKind = (_, { kind }) =>
  kind === "module" ? new Flow("inner") : kind === "capture" ? outlinedCapture() : nothing;

describe("graphlib", () => {
  it("names nodes after their tasks, and lets dagre lay them out", () => {
    const graph = toGraphlib(solverFlow());
    expect(graph.nodes()).to.deep.equal(["load", "iterate", "done?", "verify"]);
    expect(graph.edge("done?", "verify")).to.deep.equal({ choice: 1 });
    layout(graph);
    const heights = graph.nodes().map((id) => graph.node(id).y);
    for (let i = 1; i < 4; i++) expect(heights[i]).to.be.above(heights[i - 1]);
    expect(shapeOf(fromGraphlib(graph, workOfKind))).to.deep.equal(shapeOf(solverFlow()));
  });

  it("gives back any flow, through JSON too", () => {
    const name = fc.constantFrom(
      ...AWKWARD_NAMES,
      "",
      "2",
      "1",
      "a",
      "a#1",
      "a\x01",
      "constructor",
    );
    const method = fc.constantFrom("task", "condition", "multiCondition", "subflow");
    const tasks = fc.array(fc.tuple(name, method, fc.nat(2)), { minLength: 1 });
    const property = fc.property(tasks, fc.array(fc.tuple(fc.nat(), fc.nat())), (specs, pairs) => {
      const flow = new Flow("any");
      const made = specs.map(([title, add, priority]) => flow[add](title, nothing, { priority }));
      for (const [from, to] of pairs) made[from % made.length].precede(made[to % made.length]);
      const graph = json.read(JSON.parse(JSON.stringify(json.write(toGraphlib(flow)))));
      expect(shapeOf(fromGraphlib(graph, workOfKind))).to.deep.equal(shapeOf(flow));
    });
    fc.assert(property, { seed: 7, numRuns: 200 });
  });

  it("runs a graph without labels, and gives its tasks by id", async () => {
    const graph = new Graph().setPath(["a", "b"]);
    const flow = fromGraphlib(graph, (id) =>
      id === "a" ? () => 20 : ({ get }) => get(flow.tasks.get("a")) + 1,
    );
    expect((await new Executor().run(flow)).get(flow.tasks.get("b"))).to.equal(21);
  });

  it("orders a condition's edges by their choices", async () => {
    const graph = new Graph().setNode("pick", { kind: "condition" });
    graph.setEdge("pick", "one", { choice: 1 }).setEdge("pick", "zero", { choice: 0 });
    const flow = fromGraphlib(graph, () => () => 0);
    const { has } = await new Executor().run(flow);
    expect(["zero", "one"].map((id) => has(flow.tasks.get(id)))).to.deep.equal([true, false]);
  });

  it("takes the options that a graph cannot hold", async () => {
    const permit = new Semaphore(1);
    const seen = [];
    const inner = new Flow("inner");
    inner.task("see", ({ input }) => seen.push(input));
    const recipes = {
      a: { work: inner, input: () => "given", acquire: [permit] },
      b: { build: (child) => child.task("c", () => seen.push("built")), release: [permit] },
    };
    await new Executor().run(fromGraphlib(new Graph().setPath(["a", "b"]), (id) => recipes[id]));
    expect(seen).to.deep.equal(["given", "built"]);
  });

  it("refuses bad input, naming the node", () => {
    const one = new Graph().setNode("a");
    const gap = new Graph().setEdge("a", "b", { choice: 1 });
    const condition = new Graph().setNode("a", { kind: "condition" });
    const cases = [
      [{}, nothing, "a directed graphlib Graph"],
      [new Graph({ directed: false }), nothing, "a directed graphlib Graph"],
      [one, undefined, "workOf must be a function"],
      [one, nothing, 'node "a": what workOf returns must be'],
      [one, () => ({ work: nothing, priorty: 1 }), 'node "a": there is no option "priorty"'],
      [condition, () => new Flow("f"), 'node "a": the work of a condition'],
      [
        one,
        async () => nothing,
        "what workOf returns must be a function, a capture or a Flow, but it is a promise",
      ],
      [one, () => ({ work: nothing, build: nothing }), 'node "a": give work or build, not both'],
      [
        new Graph().setEdge("a", "b", { choice: 0 }),
        () => nothing,
        'node "a": its edges have choices, so its kind must be',
      ],
      [gap, () => nothing, 'out of "a" have the choices 1'],
    ];
    for (const [graph, workOf, message] of cases) {
      expect(() => fromGraphlib(graph, workOf)).to.throw(message);
    }
  });
});
