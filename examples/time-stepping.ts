// Heat leaves a square plate through its cold edges, by implicit steps: (I + dt·L)·u′ = u. Multigrid is
// set up once, and one capture makes every step. When dt changes, so do the matrix's values, and the
// preconditioner follows them in place.
import { copy, fromTriplets } from "@flow/blas";
import { amg, cg } from "@flow/blas/solvers";
import { assign, math, openDevice, reduce, repeat, scalar, zeros } from "@flow/gpu";

const [side, stepsEach] = [48, 10];
const [n, spacing] = [side * side, 1 / (side + 1)];
const TIME_STEPS = [1e-3, 1e-2];

const entries = Array.from({ length: n }, (_, i) => [
  [i, i, 4],
  ...(i % side > 0 ? [[i, i - 1, -1]] : []),
  ...(i % side < side - 1 ? [[i, i + 1, -1]] : []),
  ...[i - side, i + side].filter((j) => j >= 0 && j < n).map((j) => [i, j, -1]),
]).flat();
const valuesFor = (dt: number): number[] =>
  entries.map(([i, j, value]) => (i === j ? 1 : 0) + (dt * value) / spacing ** 2);

const values = zeros([entries.length], { dtype: "f64" });
await values.write(valuesFor(TIME_STEPS[0]));
const [rows, cols] = [0, 1].map((part) => entries.map((entry) => entry[part]));
const A = fromTriplets({ shape: [n, n], rows, cols, values });
const preconditioner = await amg(A);

const [u, before] = [0, 0].map(() => zeros([n], { dtype: "f64" }));
const [iterations, total] = [0, 0].map((value) => scalar(value, { dtype: "i32" }));
const hottest = scalar(0, { dtype: "f64" });

const step = [
  copy(u, before),
  // It starts from the last step's u, which is near the answer.
  cg(A, before, u, { preconditioner, iterations }),
  assign(total, math.add(total, iterations)),
];

const device = await openDevice({ backend: "fastest" });
const advance = device.capture([
  assign(total, 0),
  repeat(step, { times: stepsEach }),
  reduce(hottest, "max", u),
]);

console.log(`${n} unknowns on ${device.info.name}`);
await device.run(assign(u, 1));
for (const dt of TIME_STEPS) {
  if (dt !== TIME_STEPS[0]) {
    await values.write(valuesFor(dt));
    await preconditioner.update();
  }
  await advance.run();
  const work = `${stepsEach} steps of ${dt} in ${await total.item()} iterations`;
  console.log(`${work}; hottest: ${await hottest.item()}`);
}
await device.close();
