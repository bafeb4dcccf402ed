// The page's own renderer: plain WebGPU, which knows nothing of Flow.

const shader = (width: number, height: number): string => `
  @group(0) @binding(0) var<storage> cells: array<f32>;

  const palette = array(
    vec3f(0.02, 0.02, 0.07), vec3f(0.20, 0.06, 0.40), vec3f(0.56, 0.13, 0.44),
    vec3f(0.88, 0.30, 0.25), vec3f(0.99, 0.65, 0.13), vec3f(1.00, 0.98, 0.80));

  struct Point { @builtin(position) position: vec4f, @location(0) cell: vec2f }

  // One triangle that covers the canvas.
  @vertex fn vertex(@builtin(vertex_index) i: u32) -> Point {
    let uv = vec2f(vec2u(i & 1, i >> 1) * 2);
    return Point(vec4f(2 * uv.x - 1, 1 - 2 * uv.y, 0, 1), uv * vec2f(${width - 1}, ${height - 1}));
  }

  @fragment fn fragment(point: Point) -> @location(0) vec4f {
    let i = u32(point.cell.y) * ${width} + u32(point.cell.x);
    let within = fract(point.cell);
    let upper = mix(cells[i], cells[i + 1], within.x);
    let lower = mix(cells[i + ${width}], cells[i + ${width + 1}], within.x);
    let temperature = mix(upper, lower, within.y);
    let level = 4.999 * sqrt(saturate(1 - exp(-0.6 * temperature)));
    let colour = mix(palette[u32(level)], palette[u32(level) + 1], fract(level));
    let isotherm = 1 - saturate(abs(fract(3 * level) - 0.5) / max(3 * fwidth(level), 1e-6));
    return vec4f(colour + 0.12 * isotherm, 1);
  }`;

/** `draw` shows the temperatures that are in `buffer`, row by row. */
export function createRenderer(
  gpu: GPUDevice,
  canvas: HTMLCanvasElement,
  [height, width]: readonly number[],
): { buffer: GPUBuffer; draw: () => void } {
  const format = navigator.gpu.getPreferredCanvasFormat();
  const context = canvas.getContext("webgpu")!;
  context.configure({ device: gpu, format });

  const module = gpu.createShaderModule({ code: shader(width, height) });
  const pipeline = gpu.createRenderPipeline({
    layout: "auto",
    vertex: { module },
    fragment: { module, targets: [{ format }] },
  });
  const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST;
  const buffer = gpu.createBuffer({ size: 4 * width * height, usage });
  const entries = [{ binding: 0, resource: { buffer } }];
  const bindings = gpu.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });

  function draw(): void {
    const view = context.getCurrentTexture().createView();
    const encoder = gpu.createCommandEncoder();
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view, loadOp: "clear", storeOp: "store" }],
    });
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, bindings);
    pass.draw(3);
    pass.end();
    gpu.queue.submit([encoder.finish()]);
  }
  return { buffer, draw };
}
