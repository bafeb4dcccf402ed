import { gemm } from "@flow/blas";
import { assign, math, openDevice, reduce, repeat, scalar, tensor, zeros } from "@flow/gpu";
import { expect } from "chai";
import { rejection } from "../../../../test/support/devices.js";

/** Views that repeat a few numbers, so that many seconds of work need little memory. */
const repeating = (...shape) =>
  tensor([1, 2, 3, 4]).view({ shape, strides: shape.map(() => 0), offset: 1 });

const ENDLESS = {
  gemm() {
    const out = zeros([512, 512]);
    return [out, gemm(1, repeating(512, 2 ** 21), repeating(2 ** 21, 512), 0, out)];
  },
  "a reduction"() {
    const [out, x] = [scalar(), zeros([2 ** 15])];
    const differences = math.sub(x.reshape([2 ** 15, 1]), x);
    return [out, reduce(out, "sum", math.sin(math.cos(math.exp(differences))))];
  },
};

function abortedAfterTurns(turns) {
  const controller = new AbortController();
  const turn = () => (turns-- > 0 ? setImmediate(turn) : controller.abort("enough"));
  turn();
  return controller.signal;
}

for (const threads of [1, 3]) {
  describe(`a long step on the host, with ${threads} threads,`, () => {
    let device;
    before(async () => (device = await openDevice({ backend: "host", threads })));
    after(() => device.close());

    for (const [title, make] of Object.entries(ENDLESS)) {
      it(`lets the event loop turn during ${title}, and an abort spoils only its output`, async () => {
        const [[out, operation], earlier] = [make(), zeros([8])];
        const capture = device.capture([assign(earlier, 5), operation], { fuse: false });
        expect(await rejection(capture.run({ signal: abortedAfterTurns(60) }))).to.equal("enough");
        expect((await rejection(out.read())).code).to.equal("SPOILED");
        expect(await earlier.at(7).item()).to.equal(5);
        await device.run(assign(out, 1));
        expect([...new Set(await out.read())]).to.deep.equal([1]);
      });
    }

    it("is finished if it is part of a loop's pass", async () => {
      const x = zeros([2 ** 22]);
      const capture = device.capture(repeat(assign(x, math.add(x, 1)), { times: 1e9 }));
      expect(await rejection(capture.run({ signal: abortedAfterTurns(10) }))).to.equal("enough");
      const values = await x.read();
      expect(values[0] > 0 && values.every((value) => value === values[0])).to.equal(true);
    });
  });
}
