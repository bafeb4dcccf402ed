import { gemv } from "@flow/blas";
import { assign, math, tensor, zeros } from "@flow/gpu";
import { expect } from "chai";
import { BOTH, describeOn, rejection } from "../../../../test/support/devices.js";

const { add, take } = math;
const integers = (data) => tensor(data, { dtype: "i32" });

describeOn(BOTH, "math.take beside gemv", (on) => {
  it("gives a product its factor, and follows one", async () => {
    const [factors, i, order] = [tensor([2, 3]), integers([-1]), integers([1, 0])];
    const [y, z] = [zeros([2]), zeros([2])];
    const capture = on.device.capture([
      gemv(take(factors, i.at(0)), tensor([1, 2, 3, 4]).reshape([2, 2]), tensor([1, 1]), 0, y),
      assign(z, add(y, take(factors, order))),
    ]);
    await capture.run();
    expect([...(await z.read())]).to.deep.equal([12, 23]);
    await i.write([2]);
    expect((await rejection(capture.run())).message).to.include("the index 2 is out of range");
  });
});
