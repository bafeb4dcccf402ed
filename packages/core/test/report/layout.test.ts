import { Flow } from "@flow/core";
import { toSvg } from "@flow/core/report";
import { expect } from "chai";
import fc from "fast-check";
import { diagramOf } from "../../src/export/diagram.js";
import { shownCaption, labelSize } from "../../src/report/layout/boxes.js";
import { layOut } from "../../src/report/layout/layout.js";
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
  const diagram = diagramOf(flow, "test");
  const { boxes } = diagram;
  const { frames, edges } = layOut(
    diagram,
    boxes.map((box) => shownCaption(box)),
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

  it("puts arms, and tasks that start together, from left to right", () => {
    for (const count of [2, 3, 8]) {
      for (const direction of ["precede", "succeed"]) {
        const flow = new Flow("fan");
        const tasks = Array.from({ length: count }, () => flow.task("", nothing));
        flow.condition("hub", nothing)[direction](...tasks);
        const lefts = soundLayout(flow)
          .frames.slice(1, -1)
          .map(({ x }) => x);
        expect(lefts, `${count} ${direction}`).to.deep.equal(lefts.toSorted((a, b) => a - b));
      }
    }
  });

  it("keeps the label of an edge to itself off all boxes", () => {
    const flow = new Flow("polling");
    const after = [flow.task("start", nothing)];
    const poll = flow.condition("poll", nothing, { after });
    poll.precede(...Array(12).fill(poll));
    flow.task("beside", nothing, { after });
    const { frames, edges } = soundLayout(flow);
    const { label, route } = edges.find(({ from, to }) => from === to);
    const size = labelSize(label);
    const text = { x: route.label.x - size.width / 2, y: route.label.y - size.height / 2, ...size };
    expect(frames.slice(1).filter((frame) => overlap(frame, text))).to.deep.equal([]);
    expect(holds(frames[0], text)).to.equal(true);
  });

  it("cuts huge names short", () => {
    const flow = new Flow("f");
    flow.task(`start ${"😀".repeat(3000)} end`, nothing);
    flow.module("line\n".repeat(200), new Flow("x".repeat(3000)));
    const [{ width, height }] = soundLayout(flow).frames;
    expect([width < 1500, height < 200]).to.deep.equal([true, true]);
    expect(toSvg(flow)).to.match(/>start 😀{26}…😀{27} end</u);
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
