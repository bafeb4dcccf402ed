import { openDevice } from "@flow/gpu";
import { BOTH, CUDA, describeOn } from "../../support/devices.js";
import { FLOAT_TYPES, seeded } from "../../support/numbers.js";
import { range } from "./balls.js";
import { checkProgram, kindsFor } from "./program.js";

const EFFORT = Number(process.env.FLOW_EFFORT ?? 1);

/** Past 64, triangles and panels are cut in two. */
const LONGEST = EFFORT > 1 ? [1, 2, 3, 5, 9, 17, 35, 70] : [1, 2, 3, 5];

/** Programs that together hold each kind of step once. */
async function checkEveryKind(devices, dtype, seed) {
  const random = seeded(seed);
  const kinds = kindsFor(dtype);
  for (let n = 0; kinds.length > 0; n++) {
    const drawn = range(5).flatMap(() => kinds.splice(random.integer(0, kinds.length - 1), 1));
    const longest = random.pick(LONGEST);
    await checkProgram(devices, { seed: 10 * seed + n, dtype, kinds: drawn, longest });
  }
}

describeOn(BOTH, "random programs on inexact numbers, NaN and infinity", (on) => {
  const rounds = on.kind === "host" ? 4 * EFFORT : Math.floor(EFFORT / 10);
  const note = rounds === 0 ? " (on a GPU, set FLOW_EFFORT to 10 or more)" : "";
  for (const [index, dtype] of FLOAT_TYPES.entries()) {
    it(`stay within a model's bounds in ${dtype}${note}`, async function () {
      if (rounds === 0) this.skip();
      this.timeout(600_000 * rounds);
      for (const round of range(rounds))
        await checkEveryKind([on.device], dtype, 5 * round + index);
    });
  }
});

describeOn(["webgpu"], `tensors that move among ${BOTH.join(", ")}`, (on) => {
  it("stay within the model's bounds", async function () {
    this.timeout(120_000 * EFFORT);
    const others = await Promise.all(["host", ...CUDA].map((backend) => openDevice({ backend })));
    const devices = [on.device, ...others];
    try {
      const kinds = ["formula", "scan", "sparse", "ger", "take", "trsm", "random", "rot", "reduce"];
      await checkProgram(devices, { seed: 1, dtype: "f32", kinds, longest: 5 });
      for (const round of range(Math.floor(EFFORT / 5))) {
        await checkEveryKind(devices, FLOAT_TYPES[round % 5], 1000 + round);
      }
    } finally {
      for (const device of others) await device.close();
    }
  });
});
