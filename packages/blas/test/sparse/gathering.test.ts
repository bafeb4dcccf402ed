// Values that products cannot read where they lie are gathered once for each change of them.
import { fromTriplets, gebsrmv, scal } from "@flow/blas";
import { Executor, Flow } from "@flow/core";
import { assign, math, openDevice, repeat, scalar, tensor, when, zeros } from "@flow/gpu";
import { viewOf } from "@flow/gpu/internal";
import { expect } from "chai";
import fc from "fast-check";
import { BOTH, describeOn, rejection } from "../../../../test/support/devices.js";
import { seeded } from "../../../../test/support/numbers.js";
import { storedOf } from "../../src/sparse/matrix.js";

/** [[1, 2], [0, 3]], out of order, and with the 3 in two parts. */
function system(values = tensor([1, 2, 1, 2])) {
  const A = fromTriplets({ shape: [2, 2], rows: [1, 0, 0, 1], cols: [1, 1, 0, 1], values });
  const [x, y] = [tensor([1, 10]), zeros([2])];
  const product = (options) => gebsrmv(1, A, x, 1, y, options);
  return { A, values, x, y, product, double: scal(2, values) };
}

const listOf = async (view) => [...(await view.read())];

describeOn(BOTH, "a sparse matrix over unsorted triplets", (on) => {
  async function dispatchesOf(operations) {
    const before = on.device.stats.dispatches;
    await on.device.run(operations);
    return on.device.stats.dispatches - before;
  }

  it("merges its repeats", () => {
    const { structure } = storedOf("test", system().A).arranged();
    expect([...structure.rowPtr, ...structure.colInd]).to.deep.equal([0, 2, 3, 0, 1, 1]);
  });

  it("is gathered once for all products, until its values change", async () => {
    const { values, y, product, double } = system();
    expect(await dispatchesOf([product(), product(), product()])).to.equal(3 + 1);
    expect(await dispatchesOf([product(), product()])).to.equal(2);
    await values.at(0).write([11]);
    expect(await dispatchesOf([product(), product()])).to.equal(2 + 1);
    await on.device.run(double);
    expect(await dispatchesOf(product())).to.equal(1 + 1);
    expect(await listOf(y)).to.deep.equal([21 * 9, 30 * 5 + 130 * 4]);
  });

  it("is gathered once for each change inside a capture, and not again after it", async () => {
    const { y, product, double } = system();
    expect(await dispatchesOf([double, product(), product(), double, product()])).to.equal(5 + 2);
    expect(await dispatchesOf([product(), double])).to.equal(2);
    expect(await dispatchesOf(product())).to.equal(1 + 1);
    expect(await listOf(y)).to.deep.equal([21 * 20, 30 * 20]);
  });

  it("is gathered before a loop that leaves its values, and in one that changes them", async () => {
    const { y, product, double } = system();
    const products = repeat(product(), { times: 5 });
    expect(await dispatchesOf([double, products])).to.equal(6 + 1);
    expect(await dispatchesOf(repeat([products, double], { times: 3 }))).to.equal(18 + 3);
    expect(await dispatchesOf([repeat(double, { times: 4 }), product()])).to.equal(5 + 1);
    expect(await listOf(y)).to.deep.equal([21 * 336, 30 * 336]);
  });

  it("ignores writes to other parts of the values' tensor", async () => {
    const whole = tensor([1, 2, 1, 2, 5, 5]);
    const { product } = system(whole.slice([0, 4]));
    const body = [product(), scal(2, whole.slice([4, 6]))];
    const passes = await dispatchesOf(repeat(body, { times: 4 }));
    expect(passes).to.equal(4 * ((await dispatchesOf(body)) - 1) + 1);
  });

  it("follows its values through random captures, loops and conditions", () => {
    const property = fc.asyncProperty(fc.noBias(fc.nat()), async (seed) => {
      const random = seeded(seed);
      const { values, y, product } = system();
      const flag = scalar(0, { dtype: "i32" });
      const state = { added: 0, flag: 0, y: [0, 0] };
      const multiply = (transpose) => () => {
        const [a, b, d] = [1 + state.added, 2 + state.added, 3 + 2 * state.added];
        state.y[0] += transpose ? a : a + 10 * b;
        state.y[1] += transpose ? b + 10 * d : 10 * d;
      };
      const leaves = [
        [product(), multiply(false)],
        [product({ transpose: true }), multiply(true)],
        [assign(values, math.add(values, 1)), () => state.added++],
        [assign(flag, math.sub(1, flag)), () => (state.flag = 1 - state.flag)],
      ];
      function block(depth) {
        const parts = Array.from({ length: random.integer(1, 4) }, () => item(depth));
        return [parts.map(([operation]) => operation), () => parts.forEach(([, run]) => run())];
      }
      function item(depth) {
        if (depth === 0 || random() < 0.6) return random.pick(leaves);
        const [body, run] = block(depth - 1);
        return random.pick([
          [when(flag, body), () => state.flag && run()],
          [repeat(body, { times: 2 }), () => [run(), run()]],
          [repeat(body, { until: flag, max: 2 }), () => [0, 1].map(() => state.flag || run())],
        ]);
      }
      const programs = [block(3), block(1)].map(([body, run]) => [on.device.capture(body), run]);
      for (let i = 0; i < 4; i++) {
        const [capture, run] = random.pick(programs);
        await capture.run();
        run();
      }
      for (const [capture] of programs) capture.dispose();
      expect(await listOf(y)).to.deep.equal(state.y);
    });
    return fc.assert(property, {
      numRuns: on.kind === "host" ? 60 : 4,
      seed: 1,
      endOnFailure: true,
    });
  });

  it("serves two devices, and outlives one", async () => {
    const { y, product, double } = system();
    const other = await openDevice({ backend: "host" });
    await Promise.all([
      on.device.run(product()),
      other.run([double, product()]),
      on.device.run(product()),
    ]);
    await other.run(product());
    await other.close();
    await on.device.run(product());
    expect(await listOf(y)).to.deep.equal([21 * 9, 30 * 9]);
  });

  it("lets unordered tasks share it, but not change its values", async () => {
    const { A, x, y, product, double } = system();
    const [flow, z] = [new Flow("two products"), zeros([2])];
    flow.task("y", on.device.capture(product()));
    flow.task("z", on.device.capture(gebsrmv(1, A, x, 0, z)));
    await new Executor().run(flow);
    expect([await listOf(y), await listOf(z)]).to.deep.equal(Array(2).fill([21, 30]));
    flow.task("change", on.device.capture(double));
    expect((await rejection(new Executor().run(flow))).code).to.equal("RACE");
  });

  it("refuses spoiled values, and recovers once they are overwritten", async () => {
    const { values, y, product, double } = system();
    await on.device.run([double, product()]);
    viewOf(values).storage.spoil(new Error("lost"));
    expect((await rejection(on.device.run(product()))).code).to.equal("SPOILED");
    await Promise.all([values.write([3, 6, 3, 6]), y.write([0, 0])]);
    await on.device.run(product());
    expect(await listOf(y)).to.deep.equal([63, 90]);
  });
});
