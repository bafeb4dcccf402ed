// A real GPUDevice behind a front that counts buffers, and can make any one call go wrong.
import { openDevice } from "@flow/gpu";
import {
  GPUBufferUsage,
  requestPlainGpu,
  skipWithoutAdapter,
} from "../../../../test/support/devices.js";

function throwing() {
  throw new TypeError("an exception from the binding");
}

/** For each fault: the method that it strikes, the code that it should get, and what it does. */
export const FAULTS = {
  "no memory for a buffer": {
    method: "createBuffer",
    code: "OUT_OF_MEMORY",
    lasts: true,
    strike(call, [descriptor], { scopes }) {
      // No device runs out on demand. Like a real failure, this leaves an invalid buffer.
      scopes.findLast(({ filter }) => filter === "out-of-memory").error = { message: "no room" };
      return call({ ...descriptor, usage: 0 });
    },
  },
  "a dropped submission": {
    method: "submit",
    code: "GPU_ERROR",
    strike(call, [commands], { real }) {
      const encoder = real.createCommandEncoder();
      encoder.popDebugGroup();
      return call([...commands, encoder.finish()]);
    },
  },
  "an invalid write": {
    method: "writeBuffer",
    code: "GPU_ERROR",
    strike: (call, [buffer, , data]) => call(buffer, buffer.size, data),
  },
  "an invalid bind group": {
    method: "createBindGroup",
    code: "GPU_ERROR",
    strike: (call, [{ layout }]) => call({ layout, entries: [] }),
  },
  "an invalid mapping": {
    method: "mapAsync",
    code: "GPU_ERROR",
    strike: (call, [mode]) => call(3 - mode),
  },
  "no memory for a mapping": {
    method: "mapAsync",
    code: "OUT_OF_MEMORY",
    strike: () => Promise.reject(new RangeError("Array buffer allocation failed")),
  },
  "a shader that does not compile": {
    method: "createShaderModule",
    code: "SHADER_ERROR",
    strike: (call, [{ code }]) => call({ code: `${code}\nnonsense` }),
  },
  "an exception from submit": { method: "submit", code: "GPU_ERROR", strike: throwing },
  "an exception from getMappedRange": {
    method: "getMappedRange",
    code: "GPU_ERROR",
    strike: throwing,
  },
  "an exception from createCommandEncoder": {
    method: "createCommandEncoder",
    code: "GPU_ERROR",
    strike: throwing,
  },
};

/** The device is destroyed just after a call of `method`. */
export function lossAfter(method) {
  return {
    method,
    code: "DEVICE_LOST",
    strike(call, parameters, { real }) {
      const result = call(...parameters);
      real.destroy();
      return result;
    },
  };
}

/** The next kernel goes on compiling until `finish` is called. */
export function slowCompiler() {
  let finish;
  const finished = new Promise((resolve) => (finish = resolve));
  const strike = (call, parameters) => finished.then(() => call(...parameters));
  return { method: "createComputePipelineAsync", strike, finish };
}

/** A plain copy, which a test may lower. */
function copyOf(limits) {
  const copy: Record<string, number> = {};
  for (const name in limits) copy[name] = limits[name];
  return copy;
}

export class WatchedGpu {
  /** Those made and not destroyed. */
  buffers = new Set<GPUBuffer>();
  /** How many buffers were made, and the most bytes that they took at once. */
  made = 0;
  peakBytes = 0;
  scopes = [];
  shaders = [];
  struck = false;
  real;
  front;
  #armed;

  constructor(real) {
    this.real = real;
    real.pushErrorScope("validation");
    const { queue, limits, features, lost, adapterInfo } = real;
    const wrap = (target, ...methods) =>
      Object.fromEntries(methods.map((method) => [method, this.#wrapped(target, method)]));
    const creators = ["BindGroup", "BindGroupLayout", "PipelineLayout", "ComputePipelineAsync"];
    const own = wrap(real, "createBuffer", "createShaderModule");
    this.front = {
      ...wrap(real, "createCommandEncoder", ...creators.map((kind) => `create${kind}`)),
      queue: wrap(queue, "submit", "writeBuffer", "onSubmittedWorkDone"),
      limits: copyOf(limits),
      features,
      lost,
      adapterInfo,
      createShaderModule: (descriptor) => {
        this.shaders.push(descriptor.code);
        return own.createShaderModule(descriptor);
      },
      createBuffer: (descriptor) => {
        const buffer = own.createBuffer(descriptor);
        const destroy = buffer.destroy.bind(buffer);
        this.made++;
        this.buffers.add(buffer);
        this.peakBytes = Math.max(this.peakBytes, this.bytes);
        return Object.assign(buffer, wrap(buffer, "mapAsync", "getMappedRange"), {
          destroy: () => (this.buffers.delete(buffer), destroy()),
        });
      },
      pushErrorScope: (filter) => (this.scopes.push({ filter }), real.pushErrorScope(filter)),
      popErrorScope: () => {
        const { error } = this.scopes.pop();
        return real.popErrorScope().then((own) => error ?? own);
      },
    };
  }

  /** Skips the test whose mocha context this is, if there is no adapter with the features. */
  static async request(context, features = []) {
    const real = await requestPlainGpu(features);
    if (!real) skipWithoutAdapter(context);
    if (!features.every((name) => real.features.has(name))) context.skip();
    return new WatchedGpu(real);
  }

  get bytes() {
    return [...this.buffers].reduce((sum, { size }) => sum + size, 0);
  }

  open() {
    return openDevice({ device: this.front });
  }

  /** Lets `fault` strike after `spared` calls: once, unless it `lasts`. With no fault, disarms. */
  arm(fault?, spared = 0) {
    this.#armed = fault && { ...fault, spared };
    this.struck &&= !fault;
  }

  /** A buffer that makes any submission that copies to it invalid. */
  destroyedBuffer() {
    const buffer = this.real.createBuffer({ size: 1024, usage: GPUBufferUsage.COPY_DST });
    buffer.destroy();
    return buffer;
  }

  /** The first error since the last call that Flow's scopes missed, which would have been printed. */
  async escapedError() {
    const error = this.real.popErrorScope();
    this.real.pushErrorScope("validation");
    return (await error)?.message;
  }

  #wrapped(target, method) {
    const call = target[method].bind(target);
    return (...parameters) => {
      const fault = this.#armed;
      if (fault?.method !== method || fault.spared-- > 0) return call(...parameters);
      if (!fault.lasts) this.#armed = undefined;
      this.struck = true;
      return fault.strike(call, parameters, this);
    };
  }
}
