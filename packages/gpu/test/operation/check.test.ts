import { Executor, Flow } from "@flow/core";
import { assign, check, math, repeat, scalar, tensor, when, zeros } from "@flow/gpu";
import { failWhere } from "@flow/gpu/internal";
import { expect } from "chai";
import { BOTH, describeOn, rejection } from "../../../../test/support/devices.js";

const { add, lt, take } = math;
const integer = (value) => scalar(value, { dtype: "i32" });
const valueOf = async (t) => (await t.read())[0];

describeOn(BOTH, "failing on data", (on) => {
  it("follows the flag from run to run, also when runs overlap", async () => {
    const x = scalar(0);
    const capture = on.device.capture(check(lt(x, 1), "x is too large"));
    const outcomes = [0, 2, 0, NaN, 0].map((value) => {
      void x.write([value]);
      return capture.run().catch(({ code, message }) => `${code}: ${message}`);
    });
    const failure = "CHECK_FAILED: x is too large";
    expect(await Promise.all(outcomes)).to.deep.equal([
      undefined,
      failure,
      undefined,
      failure,
      undefined,
    ]);
  });

  it("reports the first operation that fails", async () => {
    const outOfRange = assign(zeros([2]), take(tensor([1, 2]), tensor([0, 2], { dtype: "i32" })));
    const [passes, fails] = [check(integer(1), "passes"), check(integer(0), "fails")];
    const codeOf = async (operations) => (await rejection(on.device.run(operations))).code;
    expect(await codeOf([passes, outOfRange, fails])).to.equal("INDEX_OUT_OF_RANGE");
    expect(await codeOf([passes, fails, outOfRange])).to.equal("CHECK_FAILED");
  });

  it("does not fail on what a condition or a loop skips", async () => {
    const x = tensor([1, 2]);
    const failing = [check(0, "never"), assign(x, take(x, tensor([5, 5], { dtype: "i32" })))];
    await on.device.run([
      when(integer(0), [failing, when(take(x, 5), [])]),
      repeat(failing, { times: 0 }),
      repeat(failing, { until: integer(1), max: 3 }),
    ]);
    expect([...(await x.read())]).to.deep.equal([1, 2]);
  });

  for (const [kind, options] of [
    ["a counted", { times: 1e9 }],
    ["an open", { until: integer(0), max: 1e9 }],
  ]) {
    it(`stops ${kind} loop, and those around and after it`, async () => {
      const i = integer(0);
      const [step, x] = [assign(i, add(i, 1)), scalar(0)];
      const inner = repeat([step, assign(x, take(zeros([20]), i))], options);
      const error = await rejection(on.device.run([repeat(inner, options), repeat(step, options)]));
      expect(error.message).to.include("the index 20 is out of range");
    });
  }

  it("spoils what the capture writes and what is made from that, and no other capture's work", async () => {
    const [input, written, derived, other] = [7, 0, 0, 0].map((value) => scalar(value));
    const flow = new Flow("batch");
    const task = (name, operations) => flow.task(name, on.device.capture(operations));
    const failing = task("failing", [assign(written, input), check(lt(input, 0), "negative")]);
    failing.precede(task("derived", assign(derived, written)));
    task("other", assign(other, input));
    const error = await rejection(new Executor().run(flow));
    expect(error.message).to.include("failing");
    expect(error.cause.code).to.equal("CHECK_FAILED");
    for (const t of [written, derived])
      expect((await rejection(t.read())).code).to.equal("SPOILED");
    expect([await valueOf(input), await valueOf(other)]).to.deep.equal([7, 7]);
    await on.device.run(assign(written, input));
    expect(await valueOf(written)).to.equal(7);
  });

  it("words a message from the numbers as they were at the failure", async () => {
    const [pass, residual] = [integer(0), scalar(1, { dtype: "f64" })];
    const status = math.where(lt(tensor([9, 2, 2], { dtype: "i32" }), pass), -5, integer(0));
    const explain = (finding) => ({ code: "BREAKDOWN", message: JSON.stringify(finding) });
    const body = [
      assign(pass, add(pass, 1)),
      assign(residual, math.mul(residual, 0.1)),
      failWhere("solver", status, explain, [pass, residual]),
    ];
    const error = await rejection(on.device.run(repeat(body, { times: 50 })));
    expect(error.code).to.equal("BREAKDOWN");
    const notes = [3, 0.1 * 0.1 * 0.1];
    expect(JSON.parse(error.message)).to.deep.equal({ position: 1, detail: -5, notes });
  });

  it("reads one word back, and none for a capture that cannot fail", async () => {
    const x = scalar(1);
    const downloadsOf = async (operations) => {
      const before = on.device.stats.downloads;
      await on.device.run(operations);
      return on.device.stats.downloads - before;
    };
    expect(await downloadsOf(assign(x, add(x, 1)))).to.equal(0);
    expect(await downloadsOf(check(x, "x is 0"))).to.equal(on.kind === "host" ? 0 : 1);
  });
});

describe("the arguments of check", () => {
  for (const [call, message] of [
    [() => check(lt(zeros([2]), 1), "m"), "such as those that reduce gives"],
    [() => check(zeros([], { dtype: "c64" }), "m"), "must be one real number"],
    [() => check(1), "message must be a string"],
  ]) {
    it(`are refused with "${message}"`, () => expect(call).to.throw(message));
  }
});
