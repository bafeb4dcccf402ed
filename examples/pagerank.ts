// PageRank by power iteration, looped on the device. An entry (i, j) is a link from i to j, with its
// magnitude as its weight. Give a Matrix Market file as the argument, or none for a small graph.
import { readFile } from "node:fs/promises";
import { asum, copy, dot, gebsrmv } from "@flow/blas";
import { parseMatrixMarket } from "@flow/blas/io";
import { assign, math, openDevice, repeat, scalar, type Tensor, zeros } from "@flow/gpu";

const { abs, add, div, eq, le, mul, sub, where, cast } = math;

const DAMPING = 0.85;
// Page 6 links nowhere.
const SMALL_GRAPH = `%%MatrixMarket matrix coordinate pattern general
6 6 8\n1 2\n1 3\n2 3\n3 1\n4 3\n4 5\n5 3\n5 6`;

const file = process.argv[2];
const links = parseMatrixMarket(file ? await readFile(file) : SMALL_GRAPH, { dtype: "f64" });
const [pages, columns] = links.shape;
if (pages !== columns) throw new Error(`A graph's matrix is square, not ${pages}×${columns}.`);

const vector = (): Tensor<"f64"> => zeros([pages], { dtype: "f64" });
const [rank, next, share, outgoing, isDeadEnd] = Array.from({ length: 5 }, vector);
const [stranded, change] = [0, 0].map((value) => scalar(value, { dtype: "f64" }));
const [settled, count] = [0, 0].map((value) => scalar(value, { dtype: "i32" }));

const device = await openDevice({ backend: "fastest" });
await device.run(assign(links.values, abs(links.values)));
const backlinks = await links.transpose();

const iteration = [
  // A page with no links shares its rank with all pages.
  dot(rank, isDeadEnd, stranded),
  assign(share, where(isDeadEnd, 0, div(rank, outgoing))),
  assign(next, div(add(1 - DAMPING, mul(DAMPING, stranded)), pages)),
  gebsrmv(DAMPING, backlinks, share, 1, next),
  assign(rank, sub(next, rank)),
  asum(rank, change),
  copy(next, rank),
  assign(settled, le(change, 1e-10)),
];
await device.run([
  gebsrmv(1, links, scalar(1, { dtype: "f64" }).broadcastTo([pages]), 0, outgoing),
  assign(isDeadEnd, cast(eq(outgoing, 0), "f64")),
  assign(rank, 1 / pages),
  repeat(iteration, { until: settled, max: 1000, count }),
]);
if (!(await settled.item())) throw new Error("The ranks did not settle. Are the weights finite?");

const ranks = await rank.read();
const best = [...ranks.keys()].sort((a, b) => ranks[b] - ranks[a]).slice(0, 10);
console.log(`${pages} pages, ${await count.item()} iterations on ${device.info.name}`);
for (const page of best) console.log(`page ${page + 1}: ${ranks[page].toFixed(8)}`);
await device.close();
