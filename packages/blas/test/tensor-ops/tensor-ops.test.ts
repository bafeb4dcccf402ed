import { opTensor, scaleTensor, setTensor, transformTensor } from "@flow/blas";
import { scalar, tensor, zeros } from "@flow/gpu";
import { expect } from "chai";
import { BOTH, describeOn } from "../../../../test/support/devices.js";
import { awkwardView, randomElement, ROUNDOFF, seeded } from "../../../../test/support/numbers.js";

const OPS = { add: (a, b) => a + b, mul: (a, b) => a * b, min: Math.min, max: Math.max };
const SHAPES = [[2, 3, 2, 1, 2, 3, 2, 2], [2, 17, 5, 7], [37, 70], [0, 3], [1]];

async function checkAll(device, random, dtype, shape, op) {
  const operand = (own = shape) => awkwardView(random, dtype, own);
  const numbers = Array.from({ length: 3 }, () => randomElement(random, dtype)[0]);
  const [p, q, r] = numbers;
  const [alpha1, alpha2, beta] = numbers.map((value) =>
    random() < 0.5 ? value : scalar(value, { dtype }),
  );
  const bias = operand(shape.slice(1).map((length) => (random() < 0.5 ? 1 : length)));
  const biases = bias.mirror.valuesOf(bias.view.broadcastTo(shape));
  const [A, C, set, scaled, y] = Array.from({ length: 5 }, () => operand());
  const expectEach = ({ mirror, view, values }, compute) =>
    mirror.expect(
      view,
      values.map(([old], i) => [compute(old, i), 0]),
      8 * ROUNDOFF[dtype],
    );

  expectEach(C, (old, i) => OPS[op](p * A.values[i][0], q * biases[i][0]) + r * old);
  expectEach(set, () => p);
  expectEach(scaled, (old) => q * old);
  expectEach(y, (old, i) => p * A.values[i][0] + r * old);
  await device.run([
    opTensor(op, alpha1, A.view, alpha2, bias.view, beta, C.view),
    setTensor(set.view, alpha1),
    scaleTensor(scaled.view, alpha2),
    transformTensor(alpha1, A.view, beta, y.view),
  ]);
  for (const [name, { mirror }] of Object.entries({ A, bias, C, set, scaled, y })) {
    await mirror.verify(`${name} in ${dtype} ${shape.join("×")} ${op}`);
  }
}

describeOn(BOTH, "tensor operations", (on) => {
  for (const [t, dtype] of ["f16", "f32", "f64", "i32"].entries()) {
    it(`equal plain loops in ${dtype}, up to rank 8`, async () => {
      const random = seeded(t);
      const ops = Object.keys(OPS);
      for (let round = on.device.info.software ? 1 : 3; round > 0; round--) {
        await Promise.all(
          SHAPES.map((shape, i) =>
            checkAll(on.device, random, dtype, shape, ops[(i + t + round) % 4]),
          ),
        );
      }
    });
  }

  it("turn NCHW into NHWC", async () => {
    const shape = [2, 67, 5, 9];
    const [n, c, h, w] = shape;
    const x = tensor(
      Float32Array.from({ length: n * c * h * w }, (_, i) => i),
      { shape },
    );
    const y = zeros([n, h, w, c]);
    await on.device.run(transformTensor(1, x.transpose(0, 2, 3, 1), 0, y));
    const source = (i) =>
      Math.floor(i / (c * h * w)) * c * h * w + (i % c) * h * w + (Math.floor(i / c) % (h * w));
    expect((await y.read()).findIndex((value, i) => value !== source(i))).to.equal(-1);
  });

  it("blend, forget the old output when beta is 0, and really scale by 0", async () => {
    const [blend, fresh, summed, scaled] = [[5], [NaN], [NaN], [Infinity]].map((data) =>
      tensor(data),
    );
    const ten = tensor([10]);
    await on.device.run([
      transformTensor(0.7, ten, 0.4, blend),
      transformTensor(1, ten, scalar(0), fresh),
      opTensor("add", 1, ten, 1, ten, 0, summed),
      scaleTensor(scaled, 0),
    ]);
    expect(await blend.item()).to.be.closeTo(9, 1e-6);
    expect([await fresh.item(), await summed.item(), await scaled.item()]).to.deep.equal([
      10,
      20,
      NaN,
    ]);
  });
});

describe("tensor operations refuse", () => {
  const [x, whole] = [zeros([2, 3]), zeros([2], { dtype: "i32" })];
  const cases = {
    'opTensor: op must be one of "add"': () => opTensor("sum", 1, x, 1, x, 0, x),
    "opTensor: B is [2] and does not broadcast to C": () =>
      opTensor("add", 1, x, 1, zeros([2]), 0, x),
    "setTensor: alpha must be an integer": () => setTensor(whole, 0.5),
    "transformTensor: x is 2×3 but y is 3×2": () => transformTensor(1, x, 0, x.T),
  };
  for (const [message, call] of Object.entries(cases))
    it(message, () => expect(call).to.throw(message));
});
