// How a product finds a matrix's values: mostly by one stride, or else by gathering them first.
import {
  allocateHost,
  type HostArray,
  mergeAxes,
  partsOf,
  sizeOf,
  type View,
  viewOf,
} from "@flow/gpu/internal";
import type { Stored } from "./stored.js";

/** Slot `i` is element `order[i]` of `view`, counted in row-major order; without `order`, element `i`. */
export interface ValueSource {
  readonly view: View;
  readonly order: View | undefined;
}

/** The last of a product's inputs. */
export function valueInputsOf(stored: Stored): View[] {
  return [viewOf(stored.values), ...(stored.order ? [stored.viewOf(stored.order)] : [])];
}

/** Reads back what `valueInputsOf` listed, with as few axes as will do. */
export function valueSourceOf([values, order]: readonly View[]): ValueSource {
  const { shape, strides } = mergeAxes(values.shape, [values]);
  return { view: { ...values, shape, strides: strides[0] }, order };
}

/** A function that gives the values packed, in the structure's order, as they are when it is called. */
export function hostValues({ view, order }: ValueSource): () => HostArray {
  const { storage, shape, strides, offset } = view;
  const [count, parts] = [sizeOf(shape), partsOf(storage.dtype)];
  if (!order && shape.length === 1 && strides[0] === 1) {
    return () => storage.host.subarray(offset * parts, (offset + count) * parts);
  }
  const packed = allocateHost(storage.dtype, count);
  return () => {
    const [from, places] = [storage.host, order?.storage.host];
    for (let slot = 0; slot < count; slot++) {
      let at = offset;
      for (let axis = shape.length - 1, rest = places ? places[slot] : slot; axis >= 0; axis--) {
        at += (rest % shape[axis]) * strides[axis];
        rest = Math.floor(rest / shape[axis]);
      }
      for (let part = 0; part < parts; part++)
        packed[slot * parts + part] = from[at * parts + part];
    }
    return packed;
  };
}
