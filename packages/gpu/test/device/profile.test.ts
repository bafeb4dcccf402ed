import { queuedWork } from "@flow/core/internal";
import { assign, math, openDevice, scalar, tensor } from "@flow/gpu";
import { expect } from "chai";
import { describeOn, GPU } from "../../../../test/support/devices.js";

async function spansOf(capture, kind) {
  const batch = capture[queuedWork].queue.openBatch({ profile: true });
  batch.add(capture[queuedWork]);
  return (await batch.submit()).spans.filter((span) => span.kind === kind);
}

function expectApart(spans) {
  expect(spans.map(({ name }) => name)).to.have.members(["alpha", "x", "y"]);
  for (const [i, { start }] of spans.slice(1).entries())
    expect(start).to.be.at.least(spans[i].start + spans[i].duration - 1e-6);
}

describeOn(GPU, "the spans of a scalar and two large vectors", (on) => {
  function operands() {
    const [x, y] = ["x", "y"].map((name) => tensor(new Float32Array(2 ** 19).fill(1), { name }));
    const alpha = scalar(2, { name: "alpha" });
    return {
      all: [alpha, x, y],
      axpy: assign(y.at(0), math.add(math.mul(alpha, x.at(0)), y.at(0))),
    };
  }

  it("share no time as they are uploaded", async () => {
    expectApart(await spansOf(on.device.capture(operands().axpy), "upload"));
  });

  it("share no time as they are fetched from another device", async () => {
    const [{ all, axpy }, host] = [operands(), await openDevice({ backend: "host" })];
    await on.device.run(all.map((t) => assign(t, 3)));
    expectApart(await spansOf(host.capture(axpy), "download"));
  });
});
