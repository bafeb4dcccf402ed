// ∂u/∂t = ∇·(k(u) ∇u) on an insulated plate, by finite elements on triangles. The conductivity k
// follows the temperature, so each step takes the nodes' values to the triangles, and scatters the
// triangles' flows back. The mesh stays, so the device orders those indices only once.
import {
  assign,
  check,
  math,
  openDevice,
  reduce,
  repeat,
  scatter,
  type Tensor,
  tensor,
  zeros,
} from "@flow/gpu";

const { add, cast, div, ge, lt, mul, sub, take } = math;

const [cells, steps] = [16, 100];
const timeStep = 1 / (8 * cells ** 2);

// Any mesh will do. This one is the unit square, with each cell cut in two.
const side = cells + 1;
const grid = Array.from({ length: side ** 2 }, (_, node) => [node % side, Math.floor(node / side)]);
const corners = grid.flatMap(([x, y], node) =>
  x < cells && y < cells
    ? [node, node + 1, node + side, node + side + 1, node + side, node + 1]
    : [],
);
const [nodes, count] = [grid.length, corners.length / 3];
const positions = tensor(
  grid.map(([x, y]) => [x / cells, y / cells]),
  { dtype: "f64" },
);
const triangles = tensor(corners, { shape: [count, 3], dtype: "i32" });

const numbers = (...shape: number[]): Tensor<"f64"> => zeros(shape, { dtype: "f64" });
const [u, mass, loss] = [numbers(nodes), numbers(nodes), numbers(nodes)];
const [edges, area, stiffness] = [numbers(count, 3, 2), numbers(count), numbers(count, 3, 3, 1)];
const [mean, flow] = [numbers(count, 1), numbers(count, 3, 1)];
const [coldest, hottest, heat] = [numbers(), numbers(), numbers()];

const cornersAt = (...order: number[]) =>
  take(positions, take(triangles, tensor(order, { dtype: "i32" }), { axis: 1 }));
const edge = (corner: number, axis: number): Tensor => edges.at(null, corner, axis);
const setUp = [
  // Each corner has the edge that lies opposite it.
  assign(edges, sub(cornersAt(2, 0, 1), cornersAt(1, 2, 0))),
  assign(area, div(sub(mul(edge(0, 0), edge(1, 1)), mul(edge(0, 1), edge(1, 0))), 2)),
  reduce(stiffness, "sum", mul(edges.reshape([count, 3, 1, 2]), edges.reshape([count, 1, 3, 2]))),
  assign(stiffness, div(stiffness, mul(4, area.reshape([count, 1, 1, 1])))),
  scatter(mass, triangles, div(area.reshape([count, 1]), 3), { combine: "add" }),
  // One corner of the plate starts hot.
  assign(u, cast(lt(add(positions.at(null, 0), mul(2, positions.at(null, 1))), 0.7), "f64")),
];

const conductivity = add(0.1, mul(mean, mean));
const step = [
  reduce(mean, "mean", take(u, triangles)),
  reduce(
    flow,
    "sum",
    mul(stiffness.at(null, null, null, 0), take(u, triangles.reshape([count, 1, 3]))),
  ),
  assign(loss, 0),
  scatter(loss, triangles, mul(conductivity, flow.at(null, null, 0)), { combine: "add" }),
  assign(u, sub(u, div(mul(timeStep, loss), mass))),
  reduce(coldest, "min", u),
  check(ge(coldest, 0), "The steps are unstable. Make timeStep smaller."),
];

const device = await openDevice({ backend: "fastest" });
await device.run([
  setUp,
  repeat(step, { times: steps }),
  reduce(hottest, "max", u),
  reduce(heat, "sum", mul(mass, u)),
]);
console.log(`${count} triangles, ${steps} steps on ${device.info.name}`);
console.log(`heat: ${await heat.item()}\nhottest: ${await hottest.item()}`);
console.log(`along the edge: ${(await u.slice([0, side]).read()).join(" ")}`);
await device.close();
