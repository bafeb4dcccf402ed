// Runs the number library's WGSL straight on an adapter, with nothing of the back end in between.

import { create, globals } from "webgpu";
import {
  applyOperator,
  fromWords,
  linkLibrary,
  toWords,
  wordsOf,
} from "../../src/backends/webgpu/numbers/index.js";

export const arrayOf = { f32: Float32Array, f64: Float64Array, i32: Int32Array, u32: Uint32Array };

const { GPUBufferUsage: usage, GPUMapMode } = globals;
let device;

async function open() {
  // The binding crashes once this object is collected.
  const gpu = (globalThis[Symbol("gpu")] = create([]));
  const adapter = await gpu.requestAdapter({ powerPreference: "high-performance" });
  device = await adapter?.requestDevice();
}

let opened;

/** Like `describe`, but skipped where there is no adapter. */
export function describeOnAdapter(title, body) {
  describe(title, () => {
    before(async function () {
      await (opened ??= open());
      if (device) return;
      if (process.env.CI === "true") throw new Error("CI needs a WebGPU adapter.");
      console.warn(`\nSKIPPED, as there is no WebGPU adapter: ${title}`);
      this.skip();
    });
    body();
  });
}

function storage(data) {
  const size = Math.max(data.byteLength, 4);
  const buffer = device.createBuffer({ size, usage: usage.STORAGE | usage.COPY_DST });
  device.queue.writeBuffer(buffer, 0, data);
  return buffer;
}

/** Runs `body` in workgroups of 64. It sees `inputs` by name and `output`, all as arrays of u32. */
export async function runShader({ declarations = "", body, inputs, outputWords, groups }) {
  const bindings = Object.keys(inputs).map(
    (name, at) => `@group(0) @binding(${at + 2}) var<storage> ${name}: array<u32>;`,
  );
  const kernel = `
    @group(0) @binding(0) var<uniform> zero: u32;
    @group(0) @binding(1) var<storage, read_write> output: array<u32>;
    ${bindings.join("\n")}
    var<private> flow_zero: u32;
    ${declarations}
    @compute @workgroup_size(64)
    fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
      flow_zero = zero;
      ${body}
    }`;

  device.pushErrorScope("validation");
  const module = device.createShaderModule({ code: linkLibrary(kernel) });
  const pipeline = device.createComputePipeline({ layout: "auto", compute: { module } });
  const size = 4 * outputWords;
  const output = device.createBuffer({ size, usage: usage.STORAGE | usage.COPY_SRC });
  const staging = device.createBuffer({ size, usage: usage.MAP_READ | usage.COPY_DST });
  const zero = device.createBuffer({ size: 4, usage: usage.UNIFORM });
  const buffers = [zero, output, ...Object.values(inputs).map(storage)];
  const entries = buffers.map((buffer, binding) => ({ binding, resource: { buffer } }));
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(groups);
  pass.end();
  encoder.copyBufferToBuffer(output, 0, staging, 0, size);
  device.queue.submit([encoder.finish()]);
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message);

  await staging.mapAsync(GPUMapMode.READ);
  const result = staging.getMappedRange().slice(0);
  for (const buffer of [...buffers, staging]) buffer.destroy();
  return result;
}

export function typeOf(array) {
  return Object.keys(arrayOf).find((type) => array instanceof arrayOf[type]);
}

export function load(type, buffer, index) {
  const count = wordsOf(type);
  const words = Array.from(
    { length: count },
    (_, word) => `${buffer}[${index} * ${count} + ${word}]`,
  );
  return fromWords(type, words);
}

export function store(type, value, index) {
  const count = wordsOf(type);
  return toWords(type, value)
    .map((bits, word) => `output[${index} * ${count} + ${word}] = ${bits};`)
    .join("\n");
}

/** Evaluates an expression for each element of the typed arrays in `operands`, which it names. */
export async function map(expression, resultType, operands) {
  const named = Object.entries(operands);
  const { length } = named[0][1];
  const loads = named.map(
    ([name, data]) => `let ${name} = ${load(typeOf(data), `${name}_bits`, "i")};`,
  );
  const result = await runShader({
    body: `
      let i = group.x * 64 + thread;
      if i >= ${length} { return; }
      ${loads.join("\n")}
      let result = ${expression};
      ${store(resultType, "result", "i")}`,
    inputs: Object.fromEntries(named.map(([name, data]) => [`${name}_bits`, data])),
    outputWords: length * wordsOf(resultType),
    groups: Math.ceil(length / 64),
  });
  return new arrayOf[resultType](result);
}

const comparisons = { lt: "i32", le: "i32", eq: "i32" };
const casts = { toF16: "f32", toF32: "f32", toF64: "f64", toI32: "i32", toU32: "u32" };

export function apply(operator, operands) {
  const type = typeOf(operands.at(-1));
  const names = ["a", "b", "c"].slice(0, operands.length);
  return map(
    applyOperator(operator, type, names),
    comparisons[operator] ?? casts[operator] ?? type,
    Object.fromEntries(names.map((name, at) => [name, operands[at]])),
  );
}
