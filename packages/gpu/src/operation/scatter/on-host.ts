import { f16round } from "@petamoriken/float16";
import { numberTypeOf } from "../../compiler/value.js";
import type { Scatter } from "../../kernels/scatter/scatter.js";
import { inStretches, type Paced } from "../../pacing.js";
import { allocateHost, type HostArray, partsOf } from "../../tensor/dtype.js";

/** `into` is laid out as the scatter's output is. */
function combineInto(into: HostArray, { combine, out, shape, keys, values }: Scatter): Paced {
  const parts = partsOf(out.dtype);
  const [outers, places, width] = [shape[0], shape[1], shape[2] * parts];
  const [outerStride, entryStride, innerStride] = values.strides.map((stride) => stride * parts);
  // Of a row's numbers, this leaves the part if one element stands for all.
  const mask = innerStride === 0 ? parts - 1 : -1;
  const [indices, numbers] = [keys.host, values.storage.host];
  return inStretches([outers, indices.length * width], (outer, from, to) => {
    for (let entry = Math.floor(from / width); entry * width < to; entry++) {
      const place = (outer * places + indices[entry]) * width;
      const source = outer * outerStride + entry * entryStride;
      const end = Math.min(width, to - entry * width);
      for (let i = Math.max(0, from - entry * width); i < end; i++) {
        const value = numbers[source + (i & mask)];
        if (combine === "add") into[place + i] += value;
        else if (combine === "assign") into[place + i] = value;
        else if (combine === "min") into[place + i] = Math.min(into[place + i], value);
        else into[place + i] = Math.max(into[place + i], value);
      }
    }
  });
}

/** Copies the places that the scatter touches, or all of them where those are fewer than its entries. */
function copyPlaces(from: HostArray, to: HostArray, { out, shape, keys }: Scatter): Paced {
  const [outers, places, width] = [shape[0], shape[1], shape[2] * partsOf(out.dtype)];
  const [indices, isHalf] = [keys.host, out.dtype === "f16"];
  const count = Math.min(places, indices.length);
  return inStretches([outers, count * width], (outer, first, last) => {
    for (let entry = Math.floor(first / width); entry * width < last; entry++) {
      const place = (outer * places + (count < places ? indices[entry] : entry)) * width;
      const end = place + Math.min(width, last - entry * width);
      for (let i = place + Math.max(0, first - entry * width); i < end; i++) {
        to[i] = isHalf ? f16round(from[i]) : from[i];
      }
    }
  });
}

/** Floats are summed in f64, as `reduce` sums them here. */
export function scatterOnHost(scatter: Scatter): () => Paced {
  const { combine, out } = scatter;
  if (combine !== "add" || numberTypeOf(out.dtype) !== "f32") {
    return () => combineInto(out.host, scatter);
  }
  let sums: HostArray | undefined;
  return function* () {
    sums ??= allocateHost("f64", out.host.length);
    yield* copyPlaces(out.host, sums, scatter);
    yield* combineInto(sums, scatter);
    yield* copyPlaces(sums, out.host, scatter);
  };
}
