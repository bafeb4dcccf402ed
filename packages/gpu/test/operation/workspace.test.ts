import { assign, repeat, tensor, zeros } from "@flow/gpu";
import { expect } from "chai";
import { BOTH, describeOn } from "../../../../test/support/devices.js";
import { apply } from "../../src/compiler/value.js";
import { lowerAll, structure } from "../../src/operation/operation.js";
import { viewOf } from "../../src/tensor/tensor.js";

/** Lowers `lower(into)` where it stands in a list. */
const step = (lower) => structure("step", lower);

describeOn(BOTH, "an operation's workspace", (on) => {
  for (const fuse of [true, false]) {
    it(`lasts through a loop's passes beside other scratch arrays, with fuse: ${fuse}`, async () => {
      const [x, out, rolled] = [tensor([1, 2, 3, 4]), zeros([4]), tensor([10, 20, 30, 40])];
      const sums = structure("sums", (into) => {
        const total = into.array("f32", [4]);
        const addX = (load) => [[apply("add", load(total)[0], load(viewOf(x))[0])]];
        into.copy(viewOf(x), total);
        const body = [
          step(() => into.assign([total], addX)),
          step(() => into.copy(total, viewOf(out))),
          // This needs a temporary after the workspace's last use, and must not be given its memory.
          assign(rolled, rolled.slice([null, null, -1])),
        ];
        lowerAll([repeat(body, { times: 3 })], into);
      });
      await on.device.capture(sums, { fuse }).run();
      expect([...(await out.read())]).to.deep.equal([4, 8, 12, 16]);
      expect([...(await rolled.read())]).to.deep.equal([40, 30, 20, 10]);
    });
  }
});
