import { axpy, csr, gebsrmv, gemm, gemv, ger, scal, setTensor } from "@flow/blas";
import { math, scalar, tensor, zeros } from "@flow/gpu";
import { expect } from "chai";
import { BOTH, describeOn } from "../../../test/support/devices.js";

const values = async (t) => [...(await t.read())];

describeOn(BOTH, "a formula as alpha or beta", (on) => {
  it("is evaluated at each run, and may have axes of length 1", async () => {
    const [top, bottom] = [tensor([6], { shape: [1, 1] }), scalar(3)];
    const ratio = math.div(top, bottom);
    const [x, y, z] = [tensor([1, 2]), tensor([10, 20]), scalar()];
    const capture = on.device.capture([axpy(ratio, x, y), scal(ratio, x), setTensor(z, ratio)]);
    await capture.run();
    void bottom.write(-2);
    await capture.run();
    expect(await Promise.all([x, y, z].map(values))).to.deep.equal([[-6, -12], [6, 12], [-3]]);
  });

  it("sees the old elements of the output", async () => {
    const [x, y] = [tensor(Array(600).fill(1)), tensor(Array(600).fill(2))];
    const [C, ones] = [tensor([1, 2, 3, 4], { shape: [2, 2] }), scalar(1).broadcastTo([2, 2])];
    await on.device.run([
      axpy(math.add(y.at(0), y.at(599)), x, y),
      gemm(math.neg(C.at(0, 0)), ones, ones, math.sub(C.at(1, 1), 1), C),
    ]);
    expect([...new Set(await y.read())]).to.deep.equal([6]);
    expect(await values(C)).to.deep.equal([1, 4, 7, 10]);
  });

  it("drops what it scales when it comes to 0", async () => {
    const none = math.sub(scalar(2), 2);
    const [one, bad] = [tensor([1]), tensor([NaN])];
    const [y, z, A] = [tensor([NaN]), tensor([5]), tensor([[7]])];
    const sparse = csr({ shape: [1, 1], rowPtr: [0, 1], colInd: [0], values: [NaN] });
    await on.device.run([
      gemv(1, tensor([[3]]), one, none, y),
      gebsrmv(none, sparse, one, 1, z),
      ger(none, bad, bad, A),
    ]);
    expect(await Promise.all([y, z, A].map(values))).to.deep.equal([[3], [5], [7]]);
  });

  it("takes the tensors' precision if it holds only numbers, and may be real beside complex ones", async () => {
    const [x, z] = [tensor([1], { dtype: "f64" }), tensor([{ re: 1, im: 2 }])];
    await on.device.run([scal(math.sqrt(2), x), scal(math.abs(scalar({ re: 3, im: 4 })), z)]);
    expect([await x.item(), await z.item()]).to.deep.equal([Math.SQRT2, { re: 5, im: 10 }]);
  });
});

describe("a formula as a factor is refused", () => {
  const x = zeros([2]);
  const cases = {
    "scal: alpha is [2] but must have one element": () => scal(math.neg(x), x),
    'scal: alpha is i32 but the tensors are f32. Convert it with math.cast(alpha, "f32")': () =>
      scal(math.lt(scalar(), 1), x),
    "scal: alpha is c64 but the tensors are f32": () => scal(math.neg({ re: 0, im: 1 }), x),
  };
  for (const [message, call] of Object.entries(cases))
    it(message, () => expect(call).to.throw(message));
});
