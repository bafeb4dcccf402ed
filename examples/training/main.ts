// Teaches a small network which points lie inside a circle. Its checkpoints are NumPy files, in the
// folder given or in a temporary one.
import { mkdir, mkdtemp, rename, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Executor } from "@flow/core";
import { assign, math, openDevice, random, randomState, zeros } from "@flow/gpu";
import { trainingFlow } from "./flow.js";
import { network } from "./network.js";

const { add, cast, lt, mul, sub } = math;

const folder = process.argv[2] ?? (await mkdtemp(join(tmpdir(), "flow-training-")));
await mkdir(folder, { recursive: true });

const [samples, labels] = [zeros([1024, 3]), zeros([1024])];
const [x, y, one] = [0, 1, 2].map((feature) => samples.at(null, feature));
const model = network(samples, labels, { hidden: 16, batch: 32, rate: 0.5 });

const device = await openDevice({ backend: "fastest" });
await device.run([
  random(samples, randomState(2)),
  assign(samples, sub(mul(4, samples), 2)),
  assign(one, 1),
  assign(labels, cast(lt(add(mul(x, x), mul(y, y)), 2), "f32")),
  model.initialise,
]);

async function save(epoch: number, npy: Uint8Array, loss: number): Promise<void> {
  const file = join(folder, `epoch-${epoch}.npy`);
  // A crash then leaves no half of a checkpoint under a whole one's name.
  await writeFile(`${file}.part`, npy);
  await rename(`${file}.part`, file);
  console.log(`Loss ${loss.toFixed(4)}; saved ${file}`);
}

await new Executor().run(trainingFlow(device, model, 10, save));
console.log(`Trained on ${device.info.name}`);
await device.close();
