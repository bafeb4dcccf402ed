import { expect } from "chai";
import { BOTH, describeOn, PLAIN_GPU } from "../support/devices.js";
import { RandomProgram } from "./generator.js";

/** Multiplies the number of programs, for a longer search. */
const EFFORT = Number(process.env.FLOW_EFFORT ?? 1);

describeOn([...BOTH, ...PLAIN_GPU], "random programs equal an in-order interpreter", (on) => {
  const firstSeed = { host: 0, webgpu: 100_000 }[on.kind] ?? 200_000;
  for (const [dtype, onGpu] of [
    ["f32", 4],
    ["i32", 3],
    ["f64", 1],
  ]) {
    it(`in ${dtype}, fused and unfused, run twice`, async function () {
      this.timeout(60_000 * EFFORT);
      const programs = (on.kind === "host" ? 120 : onGpu) * EFFORT;
      for (let seed = firstSeed; seed < firstSeed + programs; seed++) {
        await Promise.all([true, false].map((fuse) => check(on.device, seed, dtype, fuse)));
      }
    });
  }
});

async function check(device, seed, dtype, fuse) {
  const program = new RandomProgram(seed, dtype);
  const capture = device.capture(program.operations, { fuse });
  for (let run = 0; run < 2; run++) {
    await capture.run();
    program.interpret();
  }
  for (const [name, tensor] of Object.entries(program.tensors)) {
    const actual = Array.from(await tensor.read(), (value) => value + 0);
    const expected = program.arrays[name].map((value) => value + 0);
    expect(actual, `${name}, with seed ${seed} and fuse ${fuse}`).to.deep.equal(expected);
    tensor.dispose();
  }
  capture.dispose();
}
