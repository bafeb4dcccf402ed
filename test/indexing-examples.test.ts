// Starts the examples of indexing as the README says, and checks their answers against plain loops.
import { expect } from "chai";
import { outputOf } from "./support/project.js";

const example = (name) => outputOf("npm", ["run", "--silent", "example", name]);
const range = (length) => [...Array(length).keys()];
const sum = (values) => values.reduce((a, b) => a + b, 0);

function plainKmeans(points, start) {
  let [centres, labels] = [start, []];
  for (let passes = 1; ; passes++) {
    const nearest = points.map(([x, y]) => {
      const distances = centres.map(([a, b]) => Math.hypot(x - a, y - b));
      return distances.indexOf(Math.min(...distances));
    });
    const clusters = centres.map((_, label) => points.filter((_point, i) => nearest[i] === label));
    centres = clusters.map((own) =>
      [0, 1].map((axis) => sum(own.map((p) => p[axis])) / own.length),
    );
    if (nearest.every((label, i) => label === labels[i])) return { passes, centres, clusters };
    labels = nearest;
  }
}

/** On a right triangle, heat flows along the two short sides alone. */
function plainHeat(cells, steps) {
  const side = cells + 1;
  const triangles = range(cells ** 2).flatMap((cell) => {
    const node = cell + Math.floor(cell / cells);
    return [node, node + side + 1].map((right) => [right, node + 1, node + side]);
  });
  const mass = Array(side ** 2).fill(0);
  for (const [a, b, c] of triangles) for (const node of [a, b, c]) mass[node] += 1 / cells ** 2 / 6;
  let u = mass.map((_, node) => +(((node % side) + 2 * Math.floor(node / side)) / cells < 0.7));
  const heat = sum(u.map((value, node) => value * mass[node]));
  for (let step = 0; step < steps; step++) {
    const next = [...u];
    for (const [right, b, c] of triangles) {
      const conductivity = 0.1 + ((u[right] + u[b] + u[c]) / 3) ** 2;
      for (const other of [b, c]) {
        const moved = (conductivity * (u[right] - u[other])) / 2 / (8 * cells ** 2);
        next[right] -= moved / mass[right];
        next[other] += moved / mass[other];
      }
    }
    u = next;
  }
  return { u, heat };
}

describe("npm run example", () => {
  it("kmeans", async () => {
    const points = range(2000).map((i) =>
      [0, 1].map(
        (axis) => ((i >> axis) & 1) + 0.4 * Math.sin(i * i + axis) * Math.sin(i * (axis + 1)),
      ),
    );
    const { passes, centres, clusters } = plainKmeans(
      points,
      [0, 4, 8, 12].map((i) => points[i]),
    );
    const output = await example("kmeans");
    expect(passes).to.be.above(3);
    expect(output).to.contain(`2000 points, ${passes} passes`);
    const printed = [...output.matchAll(/^(\d+) points around \((.*), (.*)\)$/gm)];
    expect(printed.map(([, size]) => +size)).to.deep.equal(clusters.map(({ length }) => length));
    for (const [i, [, , x, y]] of printed.entries())
      expect(Math.hypot(x - centres[i][0], y - centres[i][1])).to.be.below(2e-5);
  });

  it("nonlinear-heat", async () => {
    const output = await example("nonlinear-heat");
    const printed = (name) => output.match(`${name}: (.*)`)[1].split(" ").map(Number);
    const { u, heat } = plainHeat(16, 100);
    expect(printed("heat")[0]).to.be.closeTo(heat, 1e-13);
    expect(printed("hottest")[0])
      .to.be.closeTo(Math.max(...u), 1e-12)
      .and.below(0.9);
    expect(printed("along the edge")).to.have.length(17);
    for (const [i, value] of printed("along the edge").entries())
      expect(value).to.be.closeTo(u[i], 1e-12);
  });
});
