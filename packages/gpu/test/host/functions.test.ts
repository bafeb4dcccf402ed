// The functions that the host computes in f32 lanes, against JavaScript's in f64.
import { assign, math, tensor, zeros } from "@flow/gpu";
import { expect } from "chai";
import { describeOn } from "../../../../test/support/devices.js";

const COUNT = 2 ** 18 * Number(process.env.FLOW_EFFORT ?? 1);
const BOUNDS = { exp: 1, log: 1.5, tanh: 2.5 };

function ulpsOff(actual, exact) {
  if (Object.is(actual, Math.fround(exact))) return 0;
  return (
    Math.abs(actual - exact) / 2 ** (Math.max(-126, Math.floor(Math.log2(Math.abs(exact)))) - 23)
  );
}

describeOn(["host"], "an f32 function", (on) => {
  for (const [name, bound] of Object.entries(BOUNDS)) {
    it(`such as ${name} is within ${bound} ulp across all bit patterns, subnormals included`, async () => {
      const x = new Float32Array(
        Uint32Array.from({ length: COUNT }, (_, i) => Math.imul(i, 0x9e3779b1)).buffer,
      );
      x.set([0, -0, 1, -1, Infinity, -Infinity, NaN, 2 ** -149, 2 ** -126, 3.4028234e38]);
      const y = zeros([COUNT]);
      await on.device.run(assign(y, math[name](tensor(x))));
      const wrong = (await y.read()).findIndex(
        (value, i) => !(ulpsOff(value, Math[name](x[i])) <= bound),
      );
      expect(wrong, `${name}(${x[wrong]})`).to.equal(-1);
    });
  }
});
