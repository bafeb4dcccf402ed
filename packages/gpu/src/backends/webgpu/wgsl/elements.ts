// The ways in which elements lie in WGSL's arrays, where that is not one for one.
import type { Elements, Runs } from "../../../kernels/builder.js";
import { range, runOfHalves } from "../../../kernels/text.js";
import { BYTES, type DType } from "../../../tensor/dtype.js";
import { halfFromBits } from "../numbers/index.js";
import { wgsl } from "./dialect.js";

/** The one element that starts at word `at` of the arena. */
export function scalarAt(arena: string, at: string, dtype: DType): Elements {
  if (dtype === "f16") {
    return {
      load: () => wgsl.fromHalfBits(`${arena}[${at}]`),
      store: (_, element) => `${arena}[${at}] = ${wgsl.toHalfBits(element)};`,
    };
  }
  const words = range(BYTES[dtype] / 4).map((i) => `${arena}[${at} + ${i}u]`);
  const bits = words.length === 1 ? "u32" : `vec${words.length}u`;
  const write = (word: string, i: number): string =>
    `${word} = bits${words.length > 1 ? `[${i}]` : ""};`;
  return {
    load: () => `bitcast<${wgsl.typeOf(dtype)}>(${bits}(${words.join(", ")}))`,
    store: (_, element) =>
      `{ let bits = bitcast<${bits}>(${element}); ${words.map(write).join(" ")} }`,
  };
}

export function nativeHalves(array: string, bitcasts: boolean): Elements {
  return {
    load: (index) => `f32(${array}[${index}])`,
    // WGSL's own conversion may round either way.
    store: (index, element) =>
      `${array}[${index}] = ${halfFromBits(wgsl.toHalfBits(element), bitcasts)};`,
  };
}

/** With no 16-bit stores, neighbours share a word, and each changes its own half atomically. */
export function pairedHalves(array: string, writable: boolean): Elements {
  const pair = (index: string): string => `${array}[(${index}) >> 1u]`;
  const shift = (index: string): string => `(((${index}) & 1u) * 16u)`;
  const read = (index: string): string => (writable ? `atomicLoad(&${pair(index)})` : pair(index));
  return {
    load: (index) => wgsl.fromHalfBits(`${read(index)} >> ${shift(index)}`),
    store: (index, element) => `{
      let change = (${wgsl.toHalfBits(element)} ^ (${read(index)} >> ${shift(index)})) & 0xffffu;
      atomicXor(&${pair(index)}, change << ${shift(index)});
    }`,
  };
}

export function runLayoutOf(dtype: DType, width: number, asHalves: boolean): Omit<Runs, "load"> {
  const layout = (type: string, element: (run: string, i: number) => string) => ({
    type,
    elements: (run: string) => range(width).map((i) => element(run, i)),
  });
  if (dtype === "f32") return layout(`vec${width}f`, (run, i) => `${run}[${i}]`);
  if (dtype !== "f16") {
    return layout(dtype === "f64" ? "vec4u" : "vec4f", (run, i) => `${run}.${["xy", "zw"][i]}`);
  }
  if (asHalves) return layout("vec4<f16>", (run, i) => `f32(${run}[${i}])`);
  return layout(`vec${width / 2}u`, (run, i) =>
    wgsl.fromHalfBits(`${run}[${i >> 1}] >> ${16 * (i & 1)}u`),
  );
}

/** Runs that are put together from single loads. */
export function gatheredRuns(elements: Elements, dtype: DType, width: number): Runs {
  const staysHalf = dtype === "f16" && width === 8;
  const layout = runLayoutOf(dtype === "f16" && !staysHalf ? "f32" : dtype, width, false);
  return {
    ...layout,
    load(index) {
      const loads = range(width).map((i) => elements.load(`(${index}) * ${width}u + ${i}u`));
      if (!staysHalf) return `${layout.type}(${loads.join(", ")})`;
      return runOfHalves(loads.map((load) => wgsl.toHalfBits(load)));
    },
  };
}
