// k-means, with its whole loop on the device: label each point with its nearest centre, and move each
// centre to the mean of its points, until no label changes.
import {
  assign,
  check,
  math,
  openDevice,
  reduce,
  repeat,
  scalar,
  scatter,
  tensor,
  zeros,
  zerosLike,
} from "@flow/gpu";

const { div, eq, iota, mul, ne, sub, take, where } = math;

const [count, dimensions, k] = [2000, 2, 4];

/** Stands in for real data: a cloud around each corner of a square. */
function madeUp(point: number, axis: number): number {
  const corner = (point >> axis) & 1;
  return corner + 0.4 * Math.sin(point * point + axis) * Math.sin(point * (axis + 1));
}

const points = tensor(Array.from({ length: count }, (_, i) => [madeUp(i, 0), madeUp(i, 1)]));
const [centres, sums] = [zeros([k, dimensions]), zeros([k, dimensions])];
const [sizes, distances] = [zeros([k, 1]), zeros([count, k, 1])];
const labels = zeros([count], { dtype: "i32" });
const nearest = zerosLike(labels);
const [changed, passes] = [count, 0].map((value) => scalar(value, { dtype: "i32" }));

const difference = sub(points.reshape([count, 1, dimensions]), centres);
const pass = [
  reduce(distances, "sum", mul(difference, difference)),
  reduce(nearest.reshape([count, 1, 1]), "argmin", distances),
  reduce(changed, "sum", ne(nearest, labels)),
  assign(labels, nearest),
  assign(sums, 0),
  assign(sizes, 0),
  scatter(sums, labels, points, { combine: "add" }),
  scatter(sizes, labels, 1, { combine: "add" }),
  // A centre with no points stays where it is.
  assign(centres, where(sizes, div(sums, sizes), centres)),
];

const device = await openDevice({ backend: "fastest" });
const settled = eq(changed, 0);
await device.run([
  // A poor start, to give the loop some work: these points are all from one cloud.
  assign(centres, take(points, mul(4, iota([k])))),
  repeat(pass, { until: settled, max: 100, count: passes }),
  check(settled, "The labels did not settle in 100 passes."),
]);

console.log(`${count} points, ${await passes.item()} passes on ${device.info.name}`);
for (let i = 0; i < k; i++) {
  const [x, y] = await centres.at(i).read();
  console.log(`${await sizes.at(i, 0).item()} points around (${x.toFixed(5)}, ${y.toFixed(5)})`);
}
await device.close();
