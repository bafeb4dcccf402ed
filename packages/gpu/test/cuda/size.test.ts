import { amax } from "@flow/blas";
import { assign, math, reduce, scalar, tensor, zeros } from "@flow/gpu";
import { expect } from "chai";
import { rejection } from "../../../../test/support/devices.js";
import { describeCuda, increment, IS_STAND_IN, listOf } from "./on-cuda.js";
import { watchEach } from "./watched-driver.js";

describeCuda("on a real GPU only, tensors past 2 GiB", () => {
  before(function () {
    if (IS_STAND_IN) this.skip();
  });
  const on = watchEach();
  const position = () => scalar(0, { dtype: "i32" });

  it("are swept and reduced to their last element, past 4 GiB too", async () => {
    const length = 2 ** 30 + 1001;
    const [x, tail, largest, at] = [
      zeros([length], { dtype: "i32" }),
      zeros([3], { dtype: "i32" }),
      position(),
      position(),
    ];
    await on.device.run([assign(x, math.iota([length])), increment(x)]);
    await on.device.run([
      assign(tail, x.slice([-3, null])),
      reduce(largest, "max", x),
      amax(x, at),
    ]);
    x.dispose();
    expect(await listOf(tail)).to.deep.equal([length - 2, length - 1, length]);
    expect([await largest.item(), await at.item()]).to.deep.equal([length, length - 1]);
  });

  it("are transposed", async () => {
    const [rows, columns] = [2 ** 15 + 1, 2 ** 14 + 3];
    const [A, B] = [
      zeros([rows, columns], { dtype: "i32" }),
      zeros([columns, rows], { dtype: "i32" }),
    ];
    const [wrong, expected] = [
      position(),
      math.add(math.mul(math.iota([columns, rows], 1), columns), math.iota([columns, rows], 0)),
    ];
    await on.device.run(assign(A.reshape([rows * columns]), math.iota([rows * columns])));
    await on.device.run(assign(B, A.T));
    const corner = position();
    await on.device.run([
      reduce(wrong, "sum", math.not(math.eq(B, expected))),
      assign(corner, B.at(-1, -1)),
    ]);
    for (const each of [A, B]) each.dispose();
    expect([await wrong.item(), await corner.item()]).to.deep.equal([0, rows * columns - 1]);
  });

  it("go up and come back whole", async () => {
    const values = new Float64Array(2 ** 28 + 77);
    for (let i = 0; i < values.length; i++) values[i] = i;
    const x = tensor(values);
    await on.device.run(increment(x));
    await x.read({ into: values });
    x.dispose();
    let right = 0;
    while (values[right] === right + 1) right++;
    expect(right).to.equal(values.length);
  });

  it("run the GPU out of memory, which then carries on", async () => {
    const giants = Array.from({ length: 40 }, () => zeros([2 ** 30], { dtype: "f64" }));
    expect((await rejection(on.device.run(giants.map(increment)))).code).to.equal("OUT_OF_MEMORY");
    const x = tensor([1, 2]);
    await on.device.run(increment(x));
    expect(await listOf(x)).to.deep.equal([2, 3]);
  });
});
