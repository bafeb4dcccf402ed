// A thread for each element of the result.
import { arithmeticOf, elementsOf, type ProductContext, type View } from "@flow/gpu/internal";
import { stepsOf, type Structure } from "../structure.js";
import type { ValueSource } from "../values.js";
import { valueVector, vectorReader } from "./values.js";

export interface Operands {
  readonly structure: Structure;
  readonly rowPtr: View;
  readonly colInd: View;
  readonly source: ValueSource;
  readonly B: View;
  readonly rank: number;
}

export function multiplyOnGpu(context: ProductContext, operands: Operands): void {
  const { structure, B, rank } = operands;
  const [height, width] = structure.block;
  const [rowStep, columnStep] = stepsOf(structure);
  const values = valueVector(context, operands.source);
  const { zero, multiplyAdd } = arithmeticOf(B.storage.dtype);
  const size = structure.shape[0] * B.shape[1];
  context.lastKernel((builder, { emit, maxGroups }) => {
    const rowPtr = builder.input("rowPtr", operands.rowPtr.storage, "u32");
    const colInd = builder.input("colInd", operands.colInd.storage, "u32");
    const [columns, inner, offset, down, across] = [
      B.shape[1],
      B.shape[0],
      B.offset,
      ...B.strides,
    ].map((value) => builder.parameter("dense", value));
    const body = `for (var i = group * 256u + local; i < ${builder.parameter("size", size)}; i += groupCount * 256u) {
  let row = i / ${columns};
  let column = i % ${columns};
  var sum = ${zero};
  for (var at = ${rowPtr}[row / ${height}u]; at < ${rowPtr}[row / ${height}u + 1u]; at++) {
    let first = ${colInd}[at] * ${width}u;
    for (var j = 0u; j < min(${width}u, ${inner} - first); j++) {
      let a = ${vectorReader(builder, "values", values)(`at * ${height * width}u + row % ${height}u * ${rowStep}u + j * ${columnStep}u`)};
      let b = ${elementsOf(builder, "dense", B.storage).load(`${offset} + (first + j) * ${down} + column * ${across}`)};
      sum = ${multiplyAdd("a", "b", "sum")};
    }
  }
  ${emit(["row", "column"].slice(0, rank), "sum")}
}`;
    return { workgroupSize: 256, groups: Math.min(maxGroups, Math.ceil(size / 256)), body };
  });
}
