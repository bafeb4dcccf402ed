import { assign, math, random, randomState, repeat, scalar, tensor, when, zeros } from "@flow/gpu";
import { expect } from "chai";
import { BOTH, describeOn } from "../../../../test/support/devices.js";
import {
  awkwardView,
  isComplex,
  realTypeOf,
  ROUNDOFF,
  seeded,
} from "../../../../test/support/numbers.js";
import { philox, uniformNumbers, wordsFor } from "../../../../test/support/philox.js";
import { requireSame } from "../../../../test/support/rows.js";

const THOROUGH = Number(process.env.FLOW_EFFORT ?? 1) > 1;
const STATE = [0xa4093822, 0x299f31d0, 0x13198a2e, 0x03707344];
const stateOf = (words) => tensor(words, { dtype: "u32" });

describeOn(BOTH, "random", (on) => {
  it("starts from seed 0 with Philox's published block", async () => {
    const out = zeros([4], { dtype: "u32" });
    await on.device.run(random(out, randomState(0)));
    expect([...(await out.read())]).to.deep.equal([0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8]);
  });

  for (const dtype of ["u32", "i32", "f16", "f32", "f64", "c64", "c128"]) {
    const parts = isComplex(dtype) ? 2 : 1;

    it(`gives uniform ${dtype} from the top bits`, async () => {
      for (const length of [1, 4099]) {
        const out = zeros([length], { dtype });
        await on.device.run(random(out, stateOf(STATE)));
        requireSame(dtype, await out.read(), uniformNumbers(dtype, STATE, length * parts));
      }
    });

    if (dtype === "i32" || dtype === "u32") continue;
    // A software adapter takes many seconds to compile f64's logarithm and sines.
    if (on.kind === "webgpu" && realTypeOf(dtype) === "f64" && !THOROUGH) continue;
    it(`gives normal ${dtype}, by Box and Muller's transform`, async () => {
      const count = 4002;
      const out = zeros([count / parts], { dtype });
      await on.device.run(random(out, stateOf(STATE), { distribution: "normal" }));
      const found = await out.read();
      const isDouble = realTypeOf(dtype) === "f64";
      const [words, u] = [
        wordsFor(STATE, count),
        uniformNumbers(isDouble ? "f64" : "f32", STATE, count),
      ];
      for (let i = 0; i < count; i += 2) {
        const tail = isDouble ? 1 - u[i] : Math.fround(words[i] + 1 - (words[i] % 2)) / 2 ** 32;
        const [radius, angle] = [Math.sqrt((-2 * Math.log(tail)) / parts), 2 * Math.PI * u[i + 1]];
        expect(found[i]).to.be.closeTo(radius * Math.cos(angle), 32 * ROUNDOFF[dtype] * radius);
        expect(found[i + 1]).to.be.closeTo(radius * Math.sin(angle), 32 * ROUNDOFF[dtype] * radius);
      }
      const moment = (power) => found.reduce((sum, x) => sum + x ** power, 0) / out.size;
      expect(moment(1)).to.be.closeTo(0, 0.06);
      expect(moment(2)).to.be.closeTo(1, 0.08);
    });
  }

  it("fills any view in row-major order, and writes nothing else", async () => {
    const { view, mirror } = awkwardView(seeded(3), "f32", [5, 3]);
    const states = tensor(
      STATE.map((word) => [7, word]),
      { dtype: "u32" },
    );
    await on.device.run(random(view, states.T.at(1)));
    mirror.expect(
      view,
      uniformNumbers("f32", STATE, 15).map((x) => [x, 0]),
      0,
    );
    await mirror.verify("the view");
    expect([...(await states.T.read())]).to.deep.equal([
      7,
      7,
      7,
      7,
      ...STATE.with(2, STATE[2] + 1),
    ]);
  });

  it("counts each call that runs, in 64 bits", async () => {
    const state = stateOf([5, 6, 2 ** 32 - 2, 0]);
    const [x, sum] = [scalar(0, { dtype: "u32" }), scalar(0, { dtype: "u32" })];
    await on.device.run([
      repeat([random(x, state), assign(sum, math.add(sum, x))], { times: 3 }),
      when(scalar(0, { dtype: "i32" }), random(x, state)),
      random(zeros([0]), state),
    ]);
    const counters = [[2 ** 32 - 2, 0], [2 ** 32 - 1, 0], [0, 1]]; // prettier-ignore
    const drawn = counters.map((counter) => wordsFor([5, 6, ...counter], 1)[0]);
    expect(await sum.item()).to.equal((drawn[0] + drawn[1] + drawn[2]) % 2 ** 32);
    expect([...(await state.read())]).to.deep.equal([5, 6, 2, 1]);
  });
});

describe("random", () => {
  it("is compared with a Philox that gives the published answers", () => {
    const ones = 0xffffffff;
    expect(philox([ones, ones, ones, ones], [ones, ones])).to.deep.equal([
      0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd,
    ]);
    expect(philox([0x243f6a88, 0x85a308d3, ...STATE.slice(2)], STATE.slice(0, 2))).to.deep.equal([
      0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1,
    ]);
  });

  it("keeps all 64 bits of a seed", async () => {
    expect([...(await randomState(2 ** 53 - 1).read())]).to.deep.equal([
      2 ** 32 - 1,
      2 ** 21 - 1,
      0,
      0,
    ]);
    expect([...(await randomState(-2).read())]).to.deep.equal([2 ** 32 - 2, 2 ** 32 - 1, 0, 0]);
  });

  it("has a state that errors call by name", () => {
    const state = randomState(1);
    state.dispose();
    expect(() => random(zeros([2]), state)).to.throw("random state");
  });

  it("says what is wrong with its arguments", () => {
    expect(() => random(zeros([2]), 42)).to.throw("as made by randomState(seed), but it is 42");
    const [x, state] = [zeros([3]), randomState(1)];
    for (const [make, message] of [
      [() => randomState(), /seed must be an integer/],
      [() => randomState(0.5), /seed must be an integer/],
      [() => randomState(2 ** 53), /seed must be an integer whose size is below 2⁵³/],
      [() => random(x, 42), /state must be a tensor/],
      [() => random(x, zeros([4])), /state is \[4\] of f32 but.*randomState\(seed\)/],
      [() => random(state, state), /out and state share elements/],
      [() => random(x, state, { distribution: "gaussian" }), /"uniform", "normal"/],
      [() => random(randomState(2), state, { distribution: "normal" }), /out is u32, but normal/],
    ]) {
      expect(make).to.throw(message);
    }
  });
});
