import {
  assign,
  kernel,
  math,
  openDevice,
  repeat,
  scalar,
  tensor,
  toBuffer,
  when,
  zeros,
} from "@flow/gpu";
import { expect } from "chai";
import { BOTH, describeOn, rejection } from "../../../../test/support/devices.js";
import { positionsOf, seeded } from "../../../../test/support/numbers.js";
import { WatchedGpu } from "./watched-gpu.js";

const listOf = async (t) => [...(await t.read())];
const codeOf = async (promise) => (await rejection(promise)).code;

async function spoil(device, x) {
  const host = () => void JSON.parse("not JSON");
  const broken = {
    name: "broken",
    writes: { x },
    workgroupSize: 1,
    workgroups: 1,
    wgsl: "fn main() { not WGSL }",
    host,
  };
  await rejection(device.run(kernel(broken)));
  return x;
}

describeOn(BOTH, "a spoiled tensor", (on) => {
  it("is mended by running the aborted capture again", async () => {
    const [x, out, stop] = [scalar(), zeros([2]), scalar()];
    const capture = on.device.capture([
      repeat(assign(x, math.add(x, 1)), { until: stop, max: 1e12 }),
      assign(out.at(0), 3),
      assign(out.at(1), math.add(out.at(0), 1)),
    ]);
    const [controller, before] = [new AbortController(), on.device.stats.dispatches];
    const watch = setInterval(() => on.device.stats.dispatches > before && controller.abort(), 1);
    await rejection(capture.run({ signal: controller.signal }));
    clearInterval(watch);
    expect(await codeOf(out.read())).to.equal("SPOILED");
    await stop.write([1]);
    await capture.run();
    expect(await listOf(out)).to.deep.equal([3, 4]);
  });

  const piecesOf = {
    rows: (A) => [0, 1, 2, 3].map((i) => A.at(i)),
    columns: (A) => [0, 1, 2, 3].map((i) => A.T.at(i)),
    "strided halves": (A) => [0, 1].map((i) => A.reshape([16]).slice([i, null, 2])),
    "pieces that overlap": (A) => [A.slice([0, 3]), A.T.slice([2, null, -1]), A.at(3).at(3)],
  };
  const ways = {
    "one capture": (pieces) => on.device.run(pieces.map((piece) => assign(piece, 7))),
    "a run each": (pieces) => Promise.all(pieces.map((piece) => on.device.run(assign(piece, 7)))),
    "a write each": (pieces) =>
      Promise.all(pieces.map((piece) => piece.write(new Float32Array(piece.size).fill(7)))),
  };
  for (const [kind, cut] of Object.entries(piecesOf)) {
    for (const [way, overwrite] of Object.entries(ways)) {
      it(`is mended by ${kind} in ${way}, but not by all but one`, async () => {
        const A = await spoil(on.device, zeros([4, 4]));
        await overwrite(cut(A).slice(1));
        expect(await codeOf(A.read())).to.equal("SPOILED");
        await overwrite(cut(A).slice(0, 1));
        expect(await listOf(A)).to.deep.equal(Array(16).fill(7));
      });
    }
  }

  it("is not mended by a write that may not take place, or that reads what it replaces", async () => {
    const x = await spoil(on.device, zeros([2]));
    await on.device.run([assign(x.at(0), 1), when(scalar(0), assign(x.at(1), 2))]);
    expect([await x.at(0).item(), await codeOf(x.at(1).item())]).to.deep.equal([1, "SPOILED"]);
    expect(await codeOf(on.device.run(assign(x.at(1), math.add(x.at(1), 1))))).to.equal("SPOILED");
  });

  it("gives the pieces of a large one that are mended, and no others", async () => {
    const x = await spoil(on.device, zeros([2 ** 19]));
    await on.device.run(assign(x.slice([0, 2]), 5));
    expect(await listOf(x.slice([0, 2]))).to.deep.equal([5, 5]);
    expect(await codeOf(x.slice([1, 3]).read())).to.equal("SPOILED");
  });
});

describe("a tensor whose failure the device finds late", () => {
  it("gives exactly the elements overwritten since, whoever wrote them and without a wait", async function () {
    const gpu = await WatchedGpu.request(this);
    const devices = [await gpu.open(), await openDevice({ backend: "host" })];
    const endings = new Set();
    for (let seed = 0; seed < 40; seed++) {
      const random = seeded(seed);
      const x = zeros([6]);
      const model = Array(6).fill(undefined);
      const got: Promise<unknown>[] = [];
      const wanted = [];
      const note = (promise, value) => {
        got.push(
          promise.then(
            (values) => (values ? [...values] : "done"),
            ({ code }) => code,
          ),
        );
        wanted.push(value);
      };
      note(devices[0].run([assign(x, -1), toBuffer(x, gpu.destroyedBuffer())]), "GPU_ERROR");
      for (let call = 0; call < 14; call++) {
        const piece = x.slice(
          random.pick([
            [0, 3],
            [3, 6],
            [0, 6, 2],
            [1, 6, 2],
            [4, 1, -1],
          ]),
        );
        const [positions, device] = [positionsOf(piece), devices[Number(random() < 0.2)]];
        const values = positions.map((position) => model[position]);
        const seen = values.includes(undefined) ? "SPOILED" : values;
        const action = random.pick(["read", "copy", "copy", "write", "assign"]);
        if (action === "read") note(piece.read(), seen);
        else if (action === "copy") {
          const copy = tensor([0, 0, 0]);
          note(device.run(assign(copy, piece)), seen === "SPOILED" ? seen : "done");
          note(copy.read(), seen);
        } else {
          const data = Array(3).fill(call);
          note(action === "write" ? piece.write(data) : device.run(assign(piece, call)), "done");
          for (const position of positions) model[position] = call;
        }
      }
      expect(await Promise.all(got), `seed ${seed}`).to.deep.equal(wanted);
      for (const ending of wanted) endings.add(Array.isArray(ending) ? "values" : ending);
    }
    expect(endings).to.have.all.keys("GPU_ERROR", "SPOILED", "done", "values");
    await Promise.all(devices.map((device) => device.close()));
    gpu.real.destroy();
  });
});
