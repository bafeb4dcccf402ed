import { isComplex, type View, wasm } from "@flow/gpu/internal";
import type { Structure } from "../structure.js";
import { inWindows } from "./windows.js";

const { at, f64x2, i32 } = wasm;

/** Only for real 1×1 blocks. */
export function rowSizesInWasm(
  structure: Structure,
  rowPtr: View,
  values: View,
  result: wasm.Place,
): wasm.Job | undefined {
  const [{ dtype }, [height, width]] = [values.storage, structure.block];
  if (isComplex(dtype) || height * width > 1) return undefined;
  const numbers = new wasm.Doubles(dtype);
  return inWindows(structure, rowPtr, {
    key: `row sizes ${dtype}`,
    parameters: { values, result },
    tiles: 1,
    terms: 1,
    kernel(code, given) {
      const largest = code.variable("v128");
      return {
        sums: [largest],
        add: (_, entry, end) =>
          code.while(i32.lt_u(entry, end), () => {
            const size = f64x2.abs(numbers.gather([at(given.values, entry, numbers.size)]));
            // It passes over NaN.
            code.set(largest, f64x2.pmax(largest, size));
            code.advance(entry, 1);
          }),
        store: (row) => code.emit(numbers.store(1, at(given.result, row, numbers.size), largest)),
      };
    },
  });
}
