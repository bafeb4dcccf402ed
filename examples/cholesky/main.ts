// Factorises a covariance matrix as a flow of tasks on its tiles, and prints its log-determinant.
// Given a folder, it also saves the flow's picture there, and a report with the run's timeline.
// After the folder may come the edge of a tile.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Executor } from "@flow/core";
import { record, toHtml, toSvg } from "@flow/core/report";
import { assign, math, openDevice, zeros } from "@flow/gpu";
import { tiledCholesky } from "./tiled.js";

const { abs, add, cast, div, iota, sub } = math;

const [folder, size = "128"] = process.argv.slice(2);
const [count, edge] = [4, Number(size)];

// Each tile is a tensor of its own, so that a device may work on several at once.
const A = Array.from({ length: count }, (_, i) =>
  Array.from({ length: i + 1 }, (_tile, j) => zeros([edge, edge], { name: `A${i}${j}` })),
);

/** The covariance of two samples falls with the distance between them. */
function covariances(i: number, j: number) {
  const distance = abs(add(sub(iota([edge, 1], 0), iota([edge])), (i - j) * edge));
  return div(1, add(1, cast(distance, "f32")));
}
const filling = A.map((row, i) => row.map((tile, j) => assign(tile, covariances(i, j))));

const device = await openDevice({ backend: "fastest" });
const flow = tiledCholesky(device, A);
const executor = new Executor();

async function recordedRun() {
  await device.run(filling);
  const recording = record(executor);
  await executor.run(flow);
  recording.stop();
  return recording;
}

// The first run compiles the kernels, so it is the second that is kept.
await recordedRun();
const recording = await recordedRun();

let logDeterminant = 0;
for (const [k, row] of A.entries()) {
  const L = await row[k].read();
  for (let i = 0; i < edge; i++) logDeterminant += 2 * Math.log(L[i * edge + i]);
}
console.log(`${count}×${count} tiles of ${edge}×${edge} on ${device.info.name}`);
console.log(`log det A = ${logDeterminant.toFixed(4)}`);

if (folder !== undefined) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "cholesky.svg"), toSvg(flow));
  writeFileSync(join(folder, "cholesky.html"), toHtml(recording));
  console.log(`Saved cholesky.svg and cholesky.html in ${folder}`);
}
await device.close();
