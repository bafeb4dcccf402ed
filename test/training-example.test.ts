// The training example: its steps against plain loops, and how its checkpoints overlap its epochs.
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseNpy } from "@flow/blas/io";
import { Executor } from "@flow/core";
import { tensor } from "@flow/gpu";
import { expect } from "chai";
import { trainingFlow } from "../examples/training/flow.js";
import { network } from "../examples/training/network.js";
import { BOTH, describeOn } from "./support/devices.js";
import { outputOf } from "./support/project.js";

const range = (length) => [...Array(length).keys()];
const sumOf = (items, term) => items.reduce((sum, item, i) => sum + term(item, i), 0);

/** The weights have a row for each of three features, and then one for the output. */
function forward(weights, sample) {
  const hidden = weights.length / 4;
  const h = range(hidden).map((j) =>
    Math.tanh(sumOf(sample, (x, i) => x * weights[i * hidden + j])),
  );
  return { h, p: 1 / (1 + Math.exp(-sumOf(h, (value, j) => value * weights[3 * hidden + j]))) };
}

describeOn(BOTH, "the training example", (on) => {
  const [hidden, batch, rate] = [5, 4, 0.3];
  const SAMPLES = range(12).map((i) => [Math.sin(i * i), Math.cos(3 * i), 1]);
  const LABELS = SAMPLES.map(([x, y]) => Number(x > y));

  async function untrained() {
    const model = network(tensor(SAMPLES), tensor(LABELS), { hidden, batch, rate });
    await on.device.run(model.initialise);
    return model;
  }

  function plainStep(weights, picked) {
    const next = [...weights];
    for (const sample of picked) {
      const { h, p } = forward(weights, SAMPLES[sample]);
      const change = (rate / batch) * (p - LABELS[sample]);
      for (let j = 0; j < hidden; j++) {
        next[3 * hidden + j] -= change * h[j];
        const back = change * weights[3 * hidden + j] * (1 - h[j] ** 2);
        for (const [i, x] of SAMPLES[sample].entries()) next[i * hidden + j] -= back * x;
      }
    }
    return next;
  }

  it("descends as plain loops do, on batches that each epoch shuffles anew", async () => {
    const [model, orders] = [await untrained(), new Set()];
    let expected = [...(await model.weights.read())];
    for (let epoch = 0; epoch < 3; epoch++) {
      await on.device.run(model.epoch);
      const order = [...(await model.order.read())];
      expect(order).to.have.members(range(12));
      orders.add(order.join());
      expected = [0, 4, 8].map((at) => order.slice(at, at + batch)).reduce(plainStep, expected);
      for (const [i, weight] of (await model.weights.read()).entries()) {
        expect(weight).to.be.closeTo(expected[i], 1e-4);
      }
    }
    expect(orders.size).to.equal(3);
  });

  it("saves each epoch's own weights while the next one runs, and retries a failed save", async () => {
    const [alone, expected] = [await untrained(), []];
    for (let epoch = 1; epoch <= 3; epoch++) {
      await on.device.run(alone.epoch);
      expected.push([await alone.weights.read(), await alone.loss.item()]);
    }

    const [executor, saved, log] = [new Executor(), [], []];
    executor.events.subscribe(({ type, task }) => task && log.push(`${type} ${task.name}`));
    let failures = 1;
    async function save(epoch, npy, loss) {
      // If the next epoch waited for this save, neither would ever end.
      while (epoch < 3 && !log.includes(`task-end train ${epoch + 1}`))
        await new Promise(setImmediate);
      if (epoch === 2 && failures-- > 0) throw new Error("The disk is busy.");
      saved.push([await parseNpy(npy).read(), loss]);
    }
    await executor.run(trainingFlow(on.device, await untrained(), 3, save));
    expect(saved).to.eql(expected);
    expect(log.indexOf("task-start save 1")).to.be.below(log.indexOf("task-end train 2"));
    expect(log.filter((line) => line === "attempt-start save 2")).to.have.length(2);
  });
});

describe("npm run example training", () => {
  let folder;
  before(() => void (folder = fs.mkdtempSync(join(tmpdir(), "flow-training-"))));
  after(() => fs.rmSync(folder, { recursive: true }));

  it("leaves checkpoints, of which the last knows the circle on new points", async () => {
    await outputOf("npm", ["run", "--silent", "example", "training", folder]);
    expect(fs.readdirSync(folder)).to.have.members(range(10).map((i) => `epoch-${i + 1}.npy`));
    const weights = await parseNpy(fs.readFileSync(join(folder, "epoch-10.npy"))).read();
    const points = range(400).map((i) => [(i % 20) / 5 - 1.9, Math.floor(i / 20) / 5 - 1.9, 1]);
    const isRight = (point) =>
      forward(weights, point).p > 0.5 === Math.hypot(point[0], point[1]) < Math.SQRT2;
    expect(points.filter(isRight).length).to.be.above(360);
  });
});
