// A block-sparse network, fed by a pipeline: while one batch is on the GPU, the next is being
// loaded and the last is being saved. Its files go to the folder given, or to a temporary one.
import { mkdir, mkdtemp, readFile, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gebsr, gebsrmm } from "@flow/blas";
import { parallel, pipeline, serial } from "@flow/core";
import { assign, math, openDevice, tensor, zeros } from "@flow/gpu";

const folder = process.argv[2] ?? (await mkdtemp(join(tmpdir(), "flow-mlp-")));
await mkdir(folder, { recursive: true });

const [features, block, samples, lines] = [128, 16, 64, 3];
const blockRows = [...Array(features / block).keys()];

/** Stands in for trained weights, and for real data. */
const madeUp = (length: number, seed: number): Float32Array =>
  Float32Array.from({ length }, (_, i) => Math.sin(seed + i * i) / 2);

// A butterfly: with two blocks in each block row, three layers join every input to every output.
const layers = [1, 2, 4].map((stride) => ({
  weights: gebsr({
    shape: [features, features],
    block: [block, block],
    rowPtr: [...blockRows, blockRows.length].map((row) => 2 * row),
    colInd: blockRows.flatMap((row) => [row, row ^ stride]),
    values: madeUp(2 * features * block, stride),
  }),
  bias: tensor(madeUp(features, -stride), { shape: [features, 1] }),
}));

// Each line has its own activations and its own capture. All of them share the weights.
const device = await openDevice({ backend: "fastest" });
const networks = Array.from({ length: lines }, () => {
  const x = Array.from({ length: layers.length + 1 }, () => zeros([features, samples]));
  const forward = layers.map(({ weights, bias }, i) => [
    gebsrmm(1, weights, x[i], 0, x[i + 1]),
    assign(x[i + 1], math.max(math.add(x[i + 1], bias), 0)),
  ]);
  return { input: x[0], output: x[layers.length], forward: device.capture(forward) };
});

const files = Array.from({ length: 8 }, (_, i) => join(folder, `batch-${i}.f32`));
for (const [i, file] of files.entries()) await writeFile(file, madeUp(features * samples, i));

const load = parallel(async (file: string, { line }) => {
  const bytes = Uint8Array.from(await readFile(file));
  await networks[line].input.write(new Float32Array(bytes.buffer));
  return file;
});
const infer = serial(async (file: string, { line, signal }) => {
  await networks[line].forward.run({ signal });
  return file;
});
const save = parallel(async (file: string, { line }) => {
  await writeFile(`${file}.out`, await networks[line].output.read());
  return `${file}.out`;
});

await pipeline(files, { lines }, load, infer, save).forEach((file) => console.log(`Saved ${file}`));
console.log(`${files.length * samples} samples on ${device.info.name}`);
await device.close();
