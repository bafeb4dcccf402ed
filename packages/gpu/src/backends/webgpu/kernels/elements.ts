// Loads and stores whole elements of any type. An f16 is an f32 while it is held in a variable.
import { isWord } from "../../../compiler/statement.js";
import { BYTES, type DType } from "../../../tensor/dtype.js";
import type { Storage } from "../../../tensor/storage.js";
import type { KernelBuilder } from "./builder.js";

const ELEMENT_TYPES: Record<DType, string> = {
  f16: "f32",
  f32: "f32",
  f64: "vec2u",
  c64: "vec2f",
  c128: "vec4u",
  i32: "i32",
  u32: "u32",
};

/** The WGSL type of a loaded element. */
export function elementTypeOf(dtype: DType): string {
  return ELEMENT_TYPES[dtype];
}

/** The real (0) or imaginary (1) part of a named element. */
export function partOf(dtype: DType, element: string, part: number): string {
  if (dtype === "c64") return `${element}.${"xy"[part]}`;
  return dtype === "c128" ? `${element}.${part === 0 ? "xy" : "zw"}` : element;
}

export function elementFrom(dtype: DType, parts: readonly string[]): string {
  return parts.length === 1 ? parts[0] : `${ELEMENT_TYPES[dtype]}(${parts.join(", ")})`;
}

/** `index` is a u32 expression that counts elements of the storage. */
export interface Elements {
  load(index: string): string;
  store(index: string, element: string): string;
}

function wordElements(kernel: KernelBuilder, storage: Storage): Elements {
  const [words, at] = [kernel.words(), kernel.parameter("word", storage)];
  if (storage.dtype === "f16") {
    return {
      load: () => `flow_from_half_bits(${words}[${at}])`,
      store: (_, element) => `${words}[${at}] = flow_half_bits(${element});`,
    };
  }
  const cells = Array.from(
    { length: BYTES[storage.dtype] / 4 },
    (_, i) => `${words}[${at} + ${i}u]`,
  );
  const bits = cells.length === 1 ? "u32" : `vec${cells.length}u`;
  const write = (cell: string, i: number): string =>
    `${cell} = bits${cells.length > 1 ? `[${i}]` : ""};`;
  return {
    load: () => `bitcast<${ELEMENT_TYPES[storage.dtype]}>(${bits}(${cells.join(", ")}))`,
    store: (_, element) =>
      `{ let bits = bitcast<${bits}>(${element}); ${cells.map(write).join(" ")} }`,
  };
}

/** With no 16-bit stores, neighbours share a u32, and each changes its own half atomically. */
function pairedHalves(
  kernel: KernelBuilder,
  hint: string,
  storage: Storage,
  writable: boolean,
): Elements {
  const array = writable
    ? kernel.output(hint, storage, "atomic<u32>")
    : kernel.input(hint, storage, "u32");
  const pair = (index: string): string => `${array}[(${index}) >> 1u]`;
  const shift = (index: string): string => `(((${index}) & 1u) * 16u)`;
  const read = (index: string): string => (writable ? `atomicLoad(&${pair(index)})` : pair(index));
  return {
    load: (index) => `flow_from_half_bits(${read(index)} >> ${shift(index)})`,
    store: (index, element) => `{
      let change = (flow_half_bits(${element}) ^ (${read(index)} >> ${shift(index)})) & 0xffffu;
      atomicXor(&${pair(index)}, change << ${shift(index)});
    }`,
  };
}

/** Binds `storage`, once however often it is asked. */
export function elementsOf(
  kernel: KernelBuilder,
  hint: string,
  storage: Storage,
  { writable = false } = {},
): Elements {
  if (isWord(storage)) return wordElements(kernel, storage);
  const isHalf = storage.dtype === "f16";
  if (isHalf && !kernel.traits.features.has("shader-f16")) {
    return pairedHalves(kernel, hint, storage, writable);
  }
  const type = isHalf ? "f16" : ELEMENT_TYPES[storage.dtype];
  const array = writable ? kernel.output(hint, storage, type) : kernel.input(hint, storage, type);
  if (!isHalf) {
    return {
      load: (index) => `${array}[${index}]`,
      store: (index, element) => `${array}[${index}] = ${element};`,
    };
  }
  kernel.directive("enable f16;");
  return {
    load: (index) => `f32(${array}[${index}])`,
    // WGSL's own conversion may round either way.
    store: (index, element) =>
      `${array}[${index}] = bitcast<vec2<f16>>(flow_half_bits(${element})).x;`,
  };
}
