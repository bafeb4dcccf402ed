import { assign, kernel, math, repeat, scalar, tensor, when, zeros } from "@flow/gpu";
import { expect } from "chai";
import { describeCuda, increment, largeProduct, listOf } from "./on-cuda.js";
import { watchEach } from "./watched-driver.js";

/** The kinds of all nodes, each with those of the nodes that it lies in. */
function kindsIn(nodes, outer = "") {
  const all = nodes.flatMap(({ kind, body }) =>
    body ? kindsIn(body, `${outer}${kind} `) : outer + kind,
  );
  return [...new Set(all)];
}

/** The nodes of a replay, which must be one launch and no copy. */
async function graphOf({ device, driver }, operations, options = {}) {
  const capture = device.capture(operations, options);
  await capture.run();
  const { calls, launches } = await driver.during(() => capture.run());
  expect(calls.filter((name) => !name.startsWith("cuEvent"))).to.deep.equal(["cuGraphLaunch"]);
  return launches[0].nodes;
}

describeCuda("a capture's graph", () => {
  const on = watchEach();
  const edgesOf = async (operations) =>
    (await graphOf(on, operations, { fuse: false })).map(({ after }) => after);
  const next = (to, from) => assign(to, math.add(from, 1));
  const vectors = (count) => Array.from({ length: count }, () => zeros([8]));

  it("has no edge between steps that share only what they read", async () => {
    const [x, ...outputs] = vectors(4);
    expect(await edgesOf(outputs.map((y) => next(y, x)))).to.deep.equal([[], [], []]);
  });

  it("has an edge for a read after a write, a write after a read, and two writes", async () => {
    const [a, b, c, d] = vectors(4);
    expect(await edgesOf([next(b, a), next(c, b)])).to.deep.equal([[], [0]]);
    expect(await edgesOf([next(b, a), next(c, a), next(a, d)])).to.deep.equal([[], [], [0, 1]]);
    expect(await edgesOf([next(b, a), next(b, c)])).to.deep.equal([[], [0]]);
  });

  it("has none that others imply", async () => {
    const [a, b, c, d] = vectors(4);
    const diamond = [increment(a), next(b, a), next(c, a), assign(d, math.add(a, b, c))];
    expect(await edgesOf(diamond)).to.deep.equal([[], [0], [0], [1, 2]]);
    expect(await d.at(7).item()).to.equal(8);
  });

  it("tells the parts of a tensor apart", async () => {
    const x = zeros([24]);
    const parts = [
      [0, 8],
      [8, 16],
      [16, 24],
      [4, 12],
    ].map((range) => increment(x.slice(range as never)));
    expect(await edgesOf(parts)).to.deep.equal([[], [], [], [0, 1]]);
  });

  it("orders a write after each of hundreds of reads", async () => {
    const [x, ...outputs] = vectors(201);
    await edgesOf([outputs.map((y) => next(y, x)), increment(x)]);
    const firsts = await Promise.all(outputs.map((y) => y.at(0).item()));
    expect([...new Set(firsts)]).to.deep.equal([2]);
  });

  it("holds a loop with its test, and a when", async () => {
    const [x, y, done, count] = [
      zeros([8]),
      zeros([8]),
      scalar(0, { dtype: "i32" }),
      scalar(0, { dtype: "i32" }),
    ];
    const pass = [
      increment(x),
      when(math.gt(x.at(0), 990), increment(y)),
      assign(done, math.ge(x.at(0), 1000)),
    ];
    const nodes = await graphOf(on, [
      assign(x, 0),
      assign(done, 0),
      repeat(pass, { until: done, max: 1e6, count }),
    ]);
    expect(kindsIn(nodes)).to.deep.equal(["kernel", "while kernel"]);
    expect([await count.item(), await y.at(0).item()]).to.deep.equal([1000, 20]);
  });

  it("holds loops in loops", async () => {
    const x = zeros([8]);
    const nodes = await graphOf(on, repeat(repeat(increment(x), { times: 301 }), { times: 7 }));
    expect(kindsIn(nodes)).to.include("while while kernel");
    expect(await x.at(0).item()).to.equal(2 * 7 * 301);
  });

  it("is cut in two by a kernel that has only a host function", async () => {
    const x = tensor([1, 2]);
    const host = (arrays) => void arrays.x.reverse();
    const capture = on.device.capture([
      increment(x),
      kernel({ name: "turn", writes: { x }, host } as never),
      increment(x),
    ]);
    expect((await on.driver.during(() => capture.run())).launches).to.have.length(2);
    expect(await listOf(x)).to.deep.equal([4, 3]);
  });
});

for (const cublas of [true, false]) {
  describeCuda(`a large product, ${cublas ? "with" : "without"} cuBLAS,`, () => {
    const on = watchEach({ cublas });

    it(`is left to ${cublas ? "it" : "our own kernels"}`, async () => {
      const { step, values } = largeProduct();
      expect(kindsIn(await graphOf(on, step))).to.deep.equal([cublas ? "cuBLAS" : "kernel"]);
      expect(await values()).to.deep.equal([2]);
    });

    it("obeys a when on the device", async () => {
      const [{ step, values }, flag] = [largeProduct(), scalar(0, { dtype: "i32" })];
      // Of the two runs, only the second multiplies.
      const nodes = await graphOf(on, [when(flag, step), assign(flag, 1)]);
      expect(kindsIn(nodes).includes("if cuBLAS")).to.equal(cublas);
      expect(await values()).to.deep.equal([1]);
    });

    it("loops on the device until its result is large enough", async () => {
      const [{ C, step, values }, done] = [largeProduct(), scalar(0, { dtype: "i32" })];
      const pass = [step, assign(done, math.ge(C.at(0, 0), 45))];
      const nodes = await graphOf(on, repeat(pass, { until: done, max: 1000 }));
      expect(kindsIn(nodes).includes("while if cuBLAS")).to.equal(cublas);
      expect(await values()).to.deep.equal([45]);
    });

    it("need not wait for an independent one", async () => {
      const products = [largeProduct(), largeProduct()];
      const nodes = await graphOf(
        on,
        products.map(({ step }) => step),
      );
      expect(nodes.filter(({ after }) => after.length === 0)).to.have.length(2);
      for (const { values } of products) expect(await values()).to.deep.equal([2]);
    });
  });
}
