import { Flow } from "@flow/core";
import { expect } from "chai";
import fc from "fast-check";
import { Diagram } from "../../src/export/diagram.js";
import { layOut, linesIn } from "../../src/report/layout/layout.js";
import { chainFlow, solverFlow } from "../helpers/pictures.js";
import { nothing } from "../helpers/waiting.js";

const SLACK = 0.01;

function holds(outer, { x, y, width = 0, height = 0 }) {
  const across = x >= outer.x - SLACK && x + width <= outer.x + outer.width + SLACK;
  return across && y >= outer.y - SLACK && y + height <= outer.y + outer.height + SLACK;
}

function overlap(a, b) {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

/** Lays the flow out, and checks what must hold of every layout. */
function soundLayout(flow) {
  const diagram = new Diagram("test", [flow]);
  const { boxes } = diagram;
  const { frames, edges } = layOut(
    diagram,
    boxes.map((box) => linesIn(box)),
  );
  const faults = [];
  for (const [id, { children }] of boxes.entries()) {
    for (const [place, child] of children.entries()) {
      if (!holds(frames[id], frames[child])) faults.push(`${child} leaves its parent`);
      const others = children.slice(0, place);
      if (others.some((other) => overlap(frames[other], frames[child])))
        faults.push(`${child} is hidden`);
    }
  }
  for (const { from, to, route } of edges) {
    const joins = holds(frames[from], route.points[0]) && holds(frames[to], route.points.at(-1));
    const stays = route.points.every((point) => holds(frames[boxes[from].parent], point));
    if (!joins || !stays) faults.push(`the edge from ${from} to ${to} strays`);
  }
  expect(faults).to.deep.equal([]);
  return { frames, edges };
}

function randomFlows(size) {
  const kinds = fc.array(fc.constantFrom("task", "condition", "module"), {
    minLength: size,
    maxLength: size,
  });
  const pairs = fc.array(fc.tuple(fc.nat(size - 1), fc.nat(size - 1)), {
    minLength: size,
    maxLength: 2 * size,
  });
  return fc.tuple(kinds, pairs).map(([methods, ends]) => {
    const flow = new Flow("random");
    const tasks = methods.map((method, i) =>
      flow[method]("name ".repeat(i % 4), method === "module" ? chainFlow(i % 2) : nothing),
    );
    for (const [from, to] of ends) tasks[from].precede(tasks[to]);
    return flow;
  });
}

describe("layout", () => {
  for (const [size, numRuns] of [
    [7, 40],
    [400, 3],
  ]) {
    it(`keeps ${size} random boxes apart, and joins them`, () => {
      const property = fc.property(randomFlows(size), (flow) => void soundLayout(flow));
      fc.assert(property, { seed: 11, numRuns, endOnFailure: true });
    });
  }

  it("points every edge down, but the one that closes a loop", () => {
    const { frames, edges } = soundLayout(solverFlow());
    const upward = edges.filter(({ from, to }) => frames[to].y < frames[from].y);
    expect(upward.map(({ kind, label }) => [kind, label])).to.deep.equal([["weak", "0"]]);
  });

  it("draws the choices that lead to one task as one edge", () => {
    const flow = new Flow("twice");
    const next = flow.task("next", nothing);
    flow.condition("pick", nothing).precede(next, next);
    expect(soundLayout(flow).edges.map(({ label }) => label)).to.deep.equal(["0, 1"]);
  });

  it("folds a long chain and a wide fan to the shape of a screen", () => {
    const fan = new Flow("fan");
    const after = [fan.task("split", nothing)];
    const parts = Array.from({ length: 1000 }, () => fan.task("part", nothing, { after }));
    fan.task("join", nothing, { after: parts });
    for (const flow of [chainFlow(1000), fan]) {
      const [{ width, height }] = soundLayout(flow).frames;
      expect(width / height).to.be.within(0.5, 2);
    }
  });
});
