import { assign, math, tensor, zeros } from "@flow/gpu";
import { expect } from "chai";
import { BOTH, describeOn } from "../../../../test/support/devices.js";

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
    it(`in a chain of 500 of ${name}`, async () => {
      let formula = x;
      for (let i = 0; i < 500; i++) formula = link(formula);
      const out = zeros([4], { dtype });
      await on.device.run(assign(out, formula));
      expect([...(await out.read())]).to.deep.equal(wanted);
      expect(() => link(formula)).to.throw(/501 functions deep/);
    });
  }
});
