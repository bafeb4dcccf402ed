import { assign, math, scatter, tensor, zeros } from "@flow/gpu";
import { expect } from "chai";
import { BOTH, describeOn } from "../../../../test/support/devices.js";

/** The deepest of these formulas take seconds to compile. */
const THOROUGH = Number(process.env.FLOW_EFFORT ?? 1) > 1;
const x = tensor([0, 2, 0, 3]);
const flag = tensor([0, 0, 1, 1], { dtype: "i32" });
const LINKS = {
  and: [(f) => math.and(f, flag), "i32", [0, 0, 0, 1]],
  or: [(f) => math.or(flag, f), "i32", [0, 1, 1, 1]],
  not: [(f) => math.not(f), "i32", [0, 1, 0, 1]],
  "where, through a branch": [(f) => math.where(flag, f, 7), "f32", [7, 7, 0, 3]],
  "where, through the condition": [(f) => math.where(f, x, 0), "f32", [0, 2, 0, 3]],
};

describeOn(BOTH, "a formula's depth counts the user's functions", (on) => {
  for (const [name, [link, dtype, wanted]] of Object.entries(LINKS)) {
    const isSlow = on.kind !== "host" && name !== "or";
    it(`in a chain of 500 of ${name}${isSlow ? " (set FLOW_EFFORT)" : ""}`, async function () {
      if (isSlow && !THOROUGH) this.skip();
      let formula = x;
      for (let i = 0; i < 500; i++) formula = link(formula);
      const out = zeros([4], { dtype });
      await on.device.run(assign(out, formula));
      expect([...(await out.read())]).to.deep.equal(wanted);
      expect(() => link(formula)).to.throw(/501 functions deep/);
    });
  }
});

describeOn(["host"], "a formula's depth leaves out the checks of indices", (on) => {
  const next = tensor([1, 2, 0], { dtype: "i32" });
  const start = math.iota([3]);
  const chain = (length) => Array.from({ length }).reduce((f) => math.take(next, f), start);

  // Either way the three indices end two places on.
  const links = THOROUGH ? 500 : 50;

  it("in a chain of take", async () => {
    const out = zeros([3], { dtype: "i32" });
    expect(() => assign(out, chain(500))).not.to.throw();
    await on.device.run(assign(out, chain(links)));
    expect([...(await out.read())]).to.deep.equal([2, 0, 1]);
    expect(() => chain(501)).to.throw(/501 functions deep/);
  });

  it("in a scatter", async () => {
    const out = zeros([3]);
    expect(() => scatter(out, chain(500), 1)).not.to.throw();
    await on.device.run(scatter(out, chain(links), tensor([1, 2, 3])));
    expect([...(await out.read())]).to.deep.equal([2, 3, 1]);
  });
});
