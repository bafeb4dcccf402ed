// Choosing CUDA, threads, and the end of a process. Each test is a process of its own.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "chai";
import { describeCuda, outputOf, WITHOUT_VULKAN } from "./on-cuda.js";

const LIBRARIES = new URL("../../src/backends/cuda/libraries.ts", import.meta.url);

/** What each choice of back end gives, where WebGPU has no adapter. */
async function choices(setUp = "", environment = {}) {
  const program = `${setUp}
    const found = { listed: await flow.listAdapters({ backend: "cuda" }) };
    for (const backend of ["cuda", "fastest", "auto"]) {
      const [device, x] = [await openDevice({ backend }).catch((error) => error), zeros([2])];
      found[backend] = device.info ?? { code: device.code, reason: device.message };
      if (!device.info) continue;
      await device.run(increment(x));
      await device.close();
      if ((await x.at(1).item()) !== 1) throw new Error(backend + " gave a wrong result");
    }
    console.log(JSON.stringify(found));`;
  return JSON.parse(await outputOf(program, { ...WITHOUT_VULKAN, ...environment }));
}

function expectFallback({ listed, cuda, fastest }, advice) {
  expect([listed, cuda.code, fastest.backend]).to.deep.equal([[], "NO_ADAPTER", "host"]);
  for (const { reason } of [cuda, fastest]) expect(reason).to.match(advice);
}

describeCuda("openDevice", () => {
  before(function () {
    // Elsewhere WebGPU does not go through Vulkan, and the libraries have other names.
    if (process.platform !== "linux") this.skip();
  });

  it('takes CUDA for "fastest", and for "auto" only suggests it', async () => {
    const { listed, cuda, fastest, auto } = await choices();
    expect(cuda).to.deep.equal({ backend: "cuda", name: listed[0].name, software: false });
    expect(fastest).to.deep.equal(cuda);
    expect(auto.backend).to.equal("host");
    expect(auto.reason).to.include('backend: "fastest"');
  });

  it("says what to install without NVRTC", async () => {
    const hide = `import fs from "node:fs";
      const { existsSync } = fs;
      fs.existsSync = (path) => !String(path).includes("libnvrtc") && existsSync(path);
      (await import("node:module")).syncBuiltinESMExports();`;
    expectFallback(await choices(hide), /NVRTC was not found: run "pip install nvidia-cuda-nvrtc/);
  });

  it("says what to install without a driver that loads", async () => {
    const folder = mkdtempSync(join(tmpdir(), "flow-driver-"));
    writeFileSync(join(folder, "libcuda.so.1"), "");
    const found = await choices("", { LD_LIBRARY_PATH: folder }).finally(() =>
      rmSync(folder, { recursive: true }),
    );
    expectFallback(found, /driver does not load .*install NVIDIA's driver/);
  });

  it("says what to install if the driver is too old", async () => {
    const age = `const { Libraries } = await import("${LIBRARIES}");
      Libraries.prototype.load = () => ({ func: () => (cell) => ((cell[0] = 12020n), 0) });`;
    expectFallback(await choices(age), /is for CUDA 12\.2: install one for CUDA 12\.4 or newer/);
  });

  it("says so if the driver sees no GPU", async () => {
    expectFallback(await choices("", { CUDA_VISIBLE_DEVICES: "" }), /CUDA_ERROR_NO_DEVICE/);
  });
});

describeCuda("a process", () => {
  const open = `const [device, x] = [await openDevice({ backend: "cuda" }), zeros([9])];`;
  const loop = `const endless = device.capture(repeat(increment(x), { times: 1e12 }));
    await endless.ready;`;

  it("ends unaided and in silence, with devices open, closed and dropped", async () => {
    const program = `${open}
      await (await openDevice({ backend: "cuda" })).run(increment(zeros([9])));
      gc();
      const closed = await openDevice({ backend: "cuda" });
      closed.capture(assign(x, math.sin(x)));
      await closed.close();
      device.run(repeat(increment(x), { times: 500 }));
      x.at(8).item().then(console.log);
      device.capture(assign(x, math.cos(x)));`;
    expect(await outputOf(program)).to.equal("500\n");
  });

  it("exits at its own call in the middle of an endless loop", async () => {
    const program = `${open} ${loop}
      setTimeout(() => { console.log("leaving"); process.exit(0); }, 100);
      await endless.run();`;
    expect(await outputOf(program)).to.equal("leaving\n");
  });

  it("ends at an uncaught error in the middle of an endless loop", async () => {
    const program = `${open} ${loop}
      setTimeout(() => { throw new Error("thrown"); }, 100);
      await endless.run();`;
    const error = await outputOf(program).catch((failure) => failure);
    expect([error.code, error.stderr]).to.match(/^1,.*Error: thrown/s);
  });

  // Some of a real driver's calls wait for the whole GPU, and would keep the abort from ever coming.
  it("can abort an endless loop after it has compiled, read and disposed of other things", async () => {
    const program = `${open} ${loop}
      const [y, controller] = [zeros([2 ** 22]), new AbortController()];
      const earlier = device.capture(increment(y));
      await earlier.run();
      const running = endless.run({ signal: controller.signal }).catch((reason) => reason);
      await new Promise((resolve) => setTimeout(resolve, 100));
      await device.capture(assign(y, math.tanh(y))).ready;
      const last = (await y.read()).at(-1);
      earlier.dispose();
      y.dispose();
      controller.abort("stopped");
      console.log(await running, last);`;
    expect(await outputOf(program)).to.equal("stopped 1\n");
  });

  /** Source for a worker that runs `body`, with a device and a tensor. */
  function worker(body) {
    const source = `(async () => {
      (await import("tsx/esm/api")).register();
      const { parentPort } = await import("node:worker_threads");
      const { assign, math, openDevice, repeat, zeros } = await import("@flow/gpu");
      const increment = (x) => assign(x, math.add(x, 1));
      ${open} ${body}
    })();`;
    return `new Worker(${JSON.stringify(source)}, { eval: true, execArgv: [] })`;
  }
  const imports = `import { once } from "node:events"; import { Worker } from "node:worker_threads";`;

  it("has devices in two workers and its main thread at once", async () => {
    const count =
      "for (let i = 0; i < 20; i++) await device.run(repeat(increment(x), { times: 200 }));";
    const start = worker(
      `${count} await device.close(); parentPort.postMessage(await x.at(0).item());`,
    );
    const program = `${imports} ${open}
      const answers = Promise.all([${start}, ${start}].map((each) => once(each, "message")));
      ${count}
      console.log((await answers).join());
      await device.run(increment(x));
      await device.close();
      console.log(await x.at(0).item());`;
    expect(await outputOf(program)).to.equal("4000,4000\n4001\n");
  });

  it("carries on after one worker has exited in an endless loop, and another was terminated", async () => {
    const start = worker(`${loop} setTimeout(() => process.exit(3), 100); await endless.run();`);
    const idle = worker(
      `await device.run(increment(x)); parentPort.postMessage(0); setInterval(() => {}, 1000);`,
    );
    const program = `${imports} ${open}
      const [looping, idle] = [${start}, ${idle}];
      const [[code]] = await Promise.all([once(looping, "exit"), once(idle, "message")]);
      await idle.terminate();
      await device.run(increment(x));
      console.log(code, await x.at(0).item());`;
    expect(await outputOf(program)).to.equal("3 1\n");
  });
});
