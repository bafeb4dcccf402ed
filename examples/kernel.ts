// A kernel of your own, between built-in operations: the Mandelbrot set, drawn in text.
import { kernel, listAdapters, math, openDevice, reduce, scalar, zeros } from "@flow/gpu";

const [width, height, limit] = [72, 24, 48];
const steps = zeros([height, width], { dtype: "i32" });
const inside = scalar(0, { dtype: "i32" });

// Flow writes the bindings: each tensor is a packed array, and each of params is an f32.
const mandelbrot = kernel({
  name: "mandelbrot",
  writes: { steps },
  params: { left: -2.25, top: -1.15, pixel: 0.05 },
  workgroupSize: [8, 8],
  workgroups: [width / 8, height / 8],
  wgsl: `
    fn main(id: vec3u, local: vec3u, group: vec3u) {
      let c = vec2f(left + pixel * f32(id.x), top + 2 * pixel * f32(id.y));
      var z = vec2f();
      var n = 0;
      for (; n < ${limit} && dot(z, z) <= 4; n++) {
        z = vec2f(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
      }
      steps[id.y * ${width} + id.x] = n;
    }`,
  // Optional: the same work in JavaScript, for machines without WebGPU.
  host({ steps, left, top, pixel }) {
    for (let i = 0; i < steps.length; i++) {
      const [re, im] = [left + pixel * (i % width), top + 2 * pixel * Math.floor(i / width)];
      let [x, y, n] = [0, 0, 0];
      for (; n < limit && x * x + y * y <= 4; n++) [x, y] = [x * x - y * y + re, 2 * x * y + im];
      steps[i] = n;
    }
  },
});

// Even a software adapter will do: the point is to run the WGSL.
const adapters = await listAdapters();
const device = await openDevice({ backend: adapters.length > 0 ? "webgpu" : "host" });
await device.run([mandelbrot, reduce(inside, "sum", math.eq(steps, limit))]);

const shade = (n: number): string => (n === limit ? "@" : " .:-=+*#"[Math.min(n >> 2, 7)]);
for (let row = 0; row < height; row++) {
  console.log(Array.from(await steps.at(row).read(), shade).join(""));
}
console.log(`${await inside.item()} of ${steps.size} points stay bounded, on ${device.info.name}`);
await device.close();
