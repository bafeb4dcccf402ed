// A WGSL compiler may reassociate f32 arithmetic, and no adapter here does. So these tests read the
// kernels too: what must be rounded first has to be used only through `flow_pin`.
import { gemv, nrm2 } from "@flow/blas";
import { assign, math, reduce, scalar, tensor, zeros } from "@flow/gpu";
import { expect } from "chai";
import { WatchedGpu } from "../packages/gpu/test/device/watched-gpu.js";

/** What surrounds each use of the values whose names match `name`, in the kernels' own code. */
function usesOf(shaders, name) {
  const use = new RegExp(`(flow_pin\\(|.)\\b${name}\\b(?! =|:)`, "g");
  return shaders.flatMap((code) => [...code.matchAll(use)].map((match) => match[1]));
}

describe("arithmetic that a compiler might rearrange", () => {
  let gpu, device;
  before(async function () {
    gpu = await WatchedGpu.request(this);
    device = await gpu.open();
  });
  after(() => device?.close());

  async function expectPinned(operations, name) {
    gpu.shaders.length = 0;
    await device.run(operations);
    expect([...new Set(usesOf(gpu.shaders, name))]).to.deep.equal(["flow_pin("]);
  }

  const [a, b] = [tensor([1e8, 1, 1e8, 1]), tensor([1e8, 0, 1e8, 0])];

  it("is pinned in the terms of a sum", async () => {
    const [all, rows] = [scalar(), zeros([2, 1])];
    await expectPinned(reduce(all, "sum", math.sub(a, b)), "sub_\\d+");
    const [A, B] = [a.reshape([2, 2]), b.reshape([2, 2])];
    await expectPinned(reduce(rows, "sum", math.sub(A, B)), "sub_\\d+");
    expect([await all.item(), ...(await rows.read())]).to.deep.equal([2, 1, 1]);
  });

  it("is pinned in the terms of a norm", async () => {
    const [x, norm] = [zeros([4]), scalar()];
    gpu.shaders.length = 0;
    await device.run([assign(x, math.sub(a, b)), nrm2(x, norm)]);
    const terms = gpu.shaders.join("").match(/(?<== flow_f32_norm_add\(\w+, )[a-z]+/g);
    expect([...new Set(terms)]).to.deep.equal(["pinned"]);
    expect(await norm.item()).to.equal(Math.fround(Math.SQRT2));
  });

  it("is pinned between a total and what uses it", async () => {
    const [sum, rest] = [scalar(), scalar()];
    gpu.shaders.length = 0;
    await device.run([reduce(sum, "sum", a), assign(rest, math.sub(sum, 2e8))]);
    expect(gpu.shaders.at(-1)).to.match(/let sub_0 = \(?pinned_\d+ - /);
    expect(await rest.item()).to.equal(0);
  });

  for (const dtype of ["f32", "c64"]) {
    it(`is pinned between a product of ${dtype} and its epilogue`, async () => {
      const [A, x] = [zeros([1, 2], { dtype }), zeros([2], { dtype })];
      const y = zeros([1], { dtype });
      await device.run([
        assign(A, math.cast(a.slice([0, 2]), dtype)),
        assign(x, 1),
        assign(y, -1e8),
      ]);
      gpu.shaders.length = 0;
      await device.run(gemv(1, A, x, 1, y));
      const emit = gpu.shaders.at(-1).match(/fn emit\([^]*?\n}/)[0];
      expect([...new Set(usesOf([emit], "value"))]).to.deep.equal(["flow_pin("]);
      expect((await y.read())[0]).to.equal(0);
    });
  }
});
