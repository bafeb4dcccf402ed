// Flow borrows the page's GPUDevice, so the temperatures reach the screen without leaving the GPU.
import { openDevice, repeat, toBuffer } from "@flow/gpu";
import { createPlate } from "./plate.js";
import { createRenderer } from "./renderer.js";

const [width, height, stepsPerFrame] = [320, 180, 8];
const canvas = document.querySelector("canvas")!;
const status = document.querySelector("output")!;

let pointer: number[] | undefined;
canvas.onpointerleave = () => (pointer = undefined);
canvas.onpointermove = ({ offsetX, offsetY }) =>
  (pointer = [offsetX / canvas.clientWidth, offsetY / canvas.clientHeight]);

async function simulate(): Promise<never> {
  const adapter = await navigator.gpu?.requestAdapter();
  if (!adapter) {
    throw new Error("This page needs WebGPU, and this browser has none, or has it turned off.");
  }
  const gpu = await adapter.requestDevice();
  const device = await openDevice({ device: gpu });
  const { temperature, flame, advance } = createPlate(width, height);
  const { buffer, draw } = createRenderer(gpu, canvas, temperature.shape);
  const frame = device.capture([
    repeat(advance, { times: stepsPerFrame / 2 }),
    toBuffer(temperature, buffer),
  ]);

  for (let n = 1; ; n++) {
    const [x, y] = pointer ?? [0.5 + 0.38 * Math.sin(n / 45), 0.5 + 0.32 * Math.sin(n / 19)];
    await flame.write([x * width, y * height]);
    await frame.run();
    draw();
    status.value = `Step ${n * stepsPerFrame} · ${width} × ${height} cells · ${device.info.name}`;
    await new Promise(requestAnimationFrame);
  }
}

simulate().catch((error: Error) => {
  document.querySelector("[role=alert]")!.textContent = error.message;
});
