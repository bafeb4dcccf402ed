import { kernel, tensor, zeros } from "@flow/gpu";
import { expect } from "chai";
import { BOTH, describeOn } from "../../../../test/support/devices.js";

function histogram(x, counts, least, overrides = {}) {
  return kernel({
    name: "histogram",
    reads: { x },
    writes: { counts, least },
    atomics: ["counts", "least"],
    workgroupSize: 64,
    workgroups: x.size / 64,
    wgsl: `fn main(id: vec3u, local: vec3u, group: vec3u) {
      atomicAdd(&counts[x[id.x] & 3], 1u);
      atomicMin(&least[0], x[id.x]);
    }`,
    cuda: `__device__ void run(uint3 id, uint3 local, uint3 group) {
      atomicAdd(&counts[x[id.x] & 3], 1u);
      atomicMin(&least[0], x[id.x]);
    }`,
    host(given) {
      for (const value of given.x) given.counts[value & 3]++;
      given.least[0] = Math.min(given.least[0], ...given.x);
    },
    ...overrides,
  });
}

describeOn(BOTH, "a user's kernel with atomics", (on) => {
  it("loses no update, in a view or in a single element", async () => {
    const x = tensor(Int32Array.from({ length: 6400 }, (_, i) => i * i - 8));
    const counts = tensor([1, 2, 3, 4, 5, 6, 7, 8], { dtype: "u32" });
    const least = zeros([], { dtype: "i32" });
    await on.device.run(histogram(x, counts.slice([0, null, 2]), least));
    expect([...(await counts.read())]).to.deep.equal([3201, 2, 3203, 4, 5, 6, 7, 8]);
    expect(await least.item()).to.equal(-8);
  });
});

describe("a user's kernel with atomics", () => {
  it("takes only a list of its integer writes", () => {
    const [x, counts, least] = [64, 4, 1].map((length) => zeros([length], { dtype: "i32" }));
    const naming = (atomics) => () => histogram(x, counts, least, { atomics });
    expect(naming("counts")).to.throw(/atomics must be a list of names in writes/);
    expect(naming(["x"])).to.throw(/each name in atomics must be one of "counts", "least"/);
    expect(() => histogram(x, zeros([4]), least)).to.throw(/writes.counts is f32, but only i32/);
  });
});
