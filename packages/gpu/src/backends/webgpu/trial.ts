// Runs a small kernel on a device that is yet to be admitted.
import { type Gpu, STORAGE_USAGE } from "./runtime/gpu.js";
import { Transfers } from "./runtime/transfers.js";

/** Runs one workgroup of `code`, whose one binding holds `words`, and reads that back into them. */
export async function runTrial(gpu: Gpu, code: string, words: Uint32Array): Promise<void> {
  const { device, queue } = gpu;
  const pipeline = await gpu.checked(() => {
    const module = device.createShaderModule({ code });
    return device.createComputePipelineAsync({ layout: "auto", compute: { module } });
  });
  const buffer = await gpu.createBuffer(words.byteLength, STORAGE_USAGE);
  const transfers = new Transfers(gpu);
  try {
    await gpu.checked(() => {
      queue.writeBuffer(buffer, 0, words);
      const entries = [{ binding: 0, resource: { buffer } }];
      const encoder = device.createCommandEncoder();
      const pass = encoder.beginComputePass();
      pass.setPipeline(pipeline);
      pass.setBindGroup(
        0,
        device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }),
      );
      pass.dispatchWorkgroups(1);
      pass.end();
      queue.submit([encoder.finish()]);
    });
    await transfers.download("u32", words, () => ({ buffer, offset: 0 }), 0);
  } finally {
    transfers.destroy();
    buffer.destroy();
  }
}
