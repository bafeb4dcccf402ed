import { f16round } from "@petamoriken/float16";
import { emptyResultOf, numberTypeOf } from "../../compiler/value.js";
import type { Scan } from "../../kernels/scan.js";
import { inStretches, type Paced } from "../../pacing.js";
import { isInteger, partsOf } from "../../tensor/dtype.js";

/** Floats are summed in f64, as `reduce` sums them here. */
export function scanOnHost({ reducer, exclusive, rows, length, source, target }: Scan): Paced {
  const { dtype } = source;
  const [values, results] = [source.host, target.host];
  const empty = emptyResultOf(reducer, numberTypeOf(dtype));
  const [isSum, isMin, wraps] = [reducer === "sum", reducer === "min", isInteger(dtype)];
  const [parts, isHalf] = [partsOf(dtype), dtype === "f16"];
  // Read from a typed array, it lets the engine keep the running value unboxed.
  const carried = new Float64Array(parts);
  return inStretches([rows, length], (row, from, to) => {
    const end = (row * length + to) * parts;
    for (let part = 0; part < parts; part++) {
      if (from === 0) carried[part] = empty;
      let running = carried[part];
      for (let i = (row * length + from) * parts + part; i < end; i += parts) {
        const old = running;
        if (!isSum) running = isMin ? Math.min(old, values[i]) : Math.max(old, values[i]);
        else running = wraps ? (old + values[i]) | 0 : old + values[i];
        const result = exclusive ? old : running;
        results[i] = isHalf ? f16round(result) : result;
      }
      carried[part] = running;
    }
  });
}
