// One gemm, split over two devices. Tensors belong to no device: Flow moves each where it is needed.
import { copy, gemm, nrm2 } from "@flow/blas";
import { Executor, Flow } from "@flow/core";
import { listAdapters, openDevice, scalar, tensor, type Tensor, zeros } from "@flow/gpu";

const n = 256;
const matrix = (element: (i: number) => number): Tensor<"f32"> =>
  tensor(Float32Array.from(Array(n * n).keys(), element), { shape: [n, n] });
const A = matrix((i) => (i % 7) - 3);
const B = matrix((i) => (i % 5) - 2);

// The two best adapters. The host stands in for any that is missing.
const adapters = await listAdapters();
const devices = await Promise.all(
  [0, 1].map((i) => openDevice(adapters[i] ? { adapter: adapters[i].name } : { backend: "host" })),
);

// Data moves by whole tensors, so each device gets its own for its rows of the product.
const halves = devices.map(() => zeros([n / 2, n]));
const C = zeros([n, n]);
const norm = scalar();

const flow = new Flow("split gemm");
const products = devices.map((device, i) => {
  const rows = A.slice([(i * n) / 2, ((i + 1) * n) / 2]);
  return flow.task(`half ${i}`, device.capture(gemm(1, rows, B, 0, halves[i])));
});
const gather = halves.map((half, i) => copy(half, C.reshape([2, n / 2, n]).at(i)));
flow.task("gather", devices[0].capture([gather, nrm2(C, norm)]), { after: products });

await new Executor().run(flow);
console.log(`Multiplied on ${devices.map(({ info }) => info.name).join(" and ")}`);
console.log(`The first column starts ${(await C.slice([0, 3], [0, 1]).read()).join(", ")}`);
console.log(`and ends ${(await C.slice([-3, null], [0, 1]).read()).join(", ")}`);
console.log(`‖C‖ = ${await norm.item()}`);
for (const device of devices) await device.close();
