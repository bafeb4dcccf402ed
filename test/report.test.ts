// Recordings of real captures, and pictures read back by real Graphviz.
import { axpy, copy, nrm2, scal } from "@flow/blas";
import { Executor, toDot } from "@flow/core";
import { record, toChromeTrace, toHtml } from "@flow/core/report";
import { openDevice, repeat, scalar, tensor, when, zeros } from "@flow/gpu";
import { expect } from "chai";
import { spawnSync } from "node:child_process";
import {
  AWKWARD_NAMES,
  failureNotices,
  pageData,
  slicesOf,
  solverFlow,
} from "../packages/core/test/helpers/pictures.js";
import { nothing } from "../packages/core/test/helpers/waiting.js";
import { MAX_SPANS } from "../packages/gpu/src/backends/spans.js";
import { BOTH, describeOn, GPU, PLAIN_GPU } from "./support/devices.js";
import { findProgram, skipWithout } from "./support/programs.js";
import { awkwardFlow, flowOf, LENGTH, recorded, vector } from "./support/recordings.js";

describeOn(BOTH, "a recording of captures", (on) => {
  it("holds each kernel, timed, within its capture", async () => {
    const [x, y] = [vector("x"), vector("y")];
    const first = on.device.capture([axpy(2, x, y)]);
    const second = on.device.capture([repeat([axpy(2, x, y)], { times: 3 })]);
    const trace = toChromeTrace(await recorded(flowOf(first, second)));
    const kernels = slicesOf(trace, "kernel");
    expect(kernels.map(({ args }) => args.task)).to.deep.equal(["c0", "c1", "c1", "c1"]);
    const captures = slicesOf(trace, "capture");
    for (const { name, ts, dur, args } of kernels) {
      expect({ name, ...args }).to.include({ name: "axpy", bytes: 12 * LENGTH, flops: 2 * LENGTH });
      const around = captures.find((capture) => capture.name === args.task);
      expect(dur).to.be.above(0);
      expect(ts + dur).to.be.within(around.ts, around.ts + around.dur + 0.01);
    }
    expect(await y.at(0).item()).to.equal(9);
  });

  it("blames a capture that was disposed of", async () => {
    const capture = on.device.capture([scal(2, vector("x"))]);
    capture.dispose();
    const executor = new Executor();
    const recording = record(executor);
    await executor.run(flowOf(capture)).catch(nothing);
    expect(failureNotices(toHtml(recording)).join()).to.match(/^c0 failed\. .* has been disposed/);
  });

  it("marks the rates of kernels under a flag as upper bounds", async () => {
    const capture = on.device.capture([when(scalar(0), [scal(2, vector("x"))])]);
    const { tables } = pageData(toHtml(await recorded(flowOf(capture))));
    const { rows } = tables.find(({ id }) => id === "kernels");
    expect(rows.find(({ cells }) => cells[0] === "scal").cells[5]).to.match(/^≤ /);
  });

  it("says how many kernels of a long batch it dropped", async () => {
    const capture = on.device.capture([
      repeat([scal(-1, tensor([1, 2]))], { times: MAX_SPANS + 5 }),
    ]);
    const recording = await recorded(flowOf(capture));
    const kernels = slicesOf(toChromeTrace(recording), "kernel");
    expect([kernels.length, recording.dropped]).to.deep.equal([MAX_SPANS, 5]);
    expect(kernels.filter(({ args }) => args.caveat)).to.have.length(0);
  });
});

describeOn(GPU, "a recording of transfers", (on) => {
  it("holds uploads, and downloads for another device", async () => {
    const host = await openDevice({ backend: "host" });
    const [x, y] = [vector("x"), zeros([LENGTH], { name: "y" })];
    const flow = flowOf(on.device.capture([copy(x, y)]), host.capture([scal(2, y)]));
    const trace = toChromeTrace(await recorded(flow));
    const moves = (kind) =>
      slicesOf(trace, kind).map(({ name, args }) => [name, args.task, args.bytes]);
    expect(moves("upload")).to.deep.equal([["x", "c0", 4 * LENGTH]]);
    expect(moves("download")).to.deep.equal([["y", "c1", 4 * LENGTH]]);
  });
});

describeOn(PLAIN_GPU, "a recording without timestamp queries", (on) => {
  it("lists kernels without times", async () => {
    const capture = on.device.capture([scal(2, vector("x"))]);
    const kernels = slicesOf(toChromeTrace(await recorded(flowOf(capture))), "kernel");
    expect(kernels.map(({ name, args }) => [name, args.caveat])).to.deep.equal([
      ["scal", "not timed"],
    ]);
  });
});

describe("toDot, read by Graphviz", () => {
  before(function () {
    if (!findProgram("dot")) skipWithout(this, "Graphviz (dot on PATH)");
  });

  function render(flow) {
    const { stdout, stderr } = spawnSync("dot", ["-Tjson"], {
      input: toDot(flow),
      encoding: "utf8",
    });
    expect(stderr).to.equal("");
    const graph = JSON.parse(stdout);
    for (const each of [graph, ...graph.objects, ...(graph.edges ?? [])]) {
      each.text = (each._ldraw_ ?? []).flatMap(({ text }) => text ?? []).join("\n");
    }
    return graph;
  }

  it("has diamonds with numbered dashed edges, and clusters", () => {
    const { objects, edges } = render(solverFlow());
    const diamonds = objects.filter(({ shape }) => shape === "diamond");
    expect(diamonds.map(({ text }) => text)).to.deep.equal(["done?"]);
    const clusterNamed = (name) => objects.find((object) => object.name === name).text;
    const dashed = edges.filter(({ style }) => style === "dashed");
    expect(dashed.map(({ text, lhead }) => [text, clusterNamed(lhead)])).to.have.deep.members([
      ["0", "iterate"],
      ["1", "verify\nmodule check"],
    ]);
  });

  it("shows a capture's operations, tensors, loop and fusion", async () => {
    const device = await openDevice({ backend: "host" });
    const [x, y, norm] = [vector("x"), vector('"y"'), scalar()];
    const body = [axpy(2, x, y), nrm2(y, norm)];
    const { objects, edges } = render(
      flowOf(device.capture([scal(2, x), repeat(body, { times: 3 })])),
    );
    const inside = (text) =>
      objects.find((each) => each.text === text).nodes.map((at) => objects[at].text);
    expect(inside("c0")).to.have.members(["scal → x", 'axpy → "y"', "nrm2"]);
    expect(inside("repeat 3 times")).to.have.members(['axpy → "y"', "nrm2"]);
    expect(inside("fused")).to.have.members(['axpy → "y"', "nrm2"]);
    expect(edges.map(({ text }) => text)).to.have.members(["x", '"y"']);
  });

  it("shows names literally", () => {
    const flow = awkwardFlow();
    const long = "a long line of a long name\n".repeat(700).trim();
    for (const name of [long, "nul \0, half \ud800"]) flow.task(name, nothing);
    const graph = render(flow);
    expect(graph.text).to.equal(flow.name);
    expect(graph.objects.map(({ text }) => text)).to.have.members([
      ...AWKWARD_NAMES.flatMap((name) => [name, `${name}\nmodule ${name}`]),
      long,
      "nul ␀, half \ufffd",
    ]);
  });
});
