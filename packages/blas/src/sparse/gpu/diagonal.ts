import { arithmeticOf, type ProductContext, type View, WORKGROUP_SIZE } from "@flow/gpu/internal";
import { vectorReader } from "./values.js";

/** A thread for each element adds up the values at its `slots`: one, but for repeated entries. */
export function diagonalOnGpu(
  context: ProductContext,
  indices: { starts: View; slots: View },
  values: View,
): void {
  const length = indices.starts.shape[0] - 1;
  context.lastKernel((builder, epilogue) => {
    const arithmetic = arithmeticOf(builder.dialect, values.storage.dtype);
    const starts = builder.input("starts", indices.starts.storage, "u32");
    const slots = builder.input("slots", indices.slots.storage, "u32");
    const body = `let i = group * ${WORKGROUP_SIZE}u + local;
if (i < ${builder.parameter("length", length)}) {
  var sum = ${arithmetic.zero};
  for (var at = ${starts}[i]; at < ${starts}[i + 1u]; at++) {
    let term = ${vectorReader(builder, "values", values)(`${slots}[at]`)};
    sum = ${arithmetic.add("sum", "term")};
  }
  ${epilogue.emit(["i"], "sum")}
}`;
    return { workgroupSize: WORKGROUP_SIZE, groups: Math.ceil(length / WORKGROUP_SIZE), body };
  });
}
