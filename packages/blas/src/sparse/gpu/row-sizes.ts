import {
  type Dialect,
  isComplex,
  type ProductContext,
  realTypeOf,
  type View,
  WORKGROUP_SIZE,
} from "@flow/gpu/internal";
import { type SparseType, stepsOf, type Structure } from "../structure.js";
import { vectorReader } from "./values.js";

/** Raises `largest` to the magnitude of `entry`. A complex zero gives NaN, which raises nothing. */
function raising(dialect: Dialect, dtype: SparseType, entry: string, largest: string): string {
  const real = realTypeOf(dtype) as "f32" | "f64";
  const apply = (operator: Parameters<Dialect["apply"]>[0], ...operands: string[]): string =>
    dialect.apply(operator, real, operands);
  const size = isComplex(dtype)
    ? `let re = ${apply("abs", dialect.partOf(dtype, entry, 0))};
      let im = ${apply("abs", dialect.partOf(dtype, entry, 1))};
      let low = ${apply("min", "re", "im")};
      let high = ${apply("max", "re", "im")};
      let ratio = ${apply("div", "low", "high")};
      let excess = ${apply("mul", "low", "ratio")};
      let rest = ${apply("add", "high", "excess")};
      let restRoot = ${apply("sqrt", "rest")};
      let highRoot = ${apply("sqrt", "high")};
      let size = ${apply("mul", "highRoot", "restRoot")};`
    : `let size = ${apply("abs", entry)};`;
  return `${size}
      if ((${apply("lt", largest, "size")}) != 0) { ${largest} = size; }`;
}

/** A thread for each row. It runs once for a whole solve, so long rows are not shared out. */
export function rowSizesOnGpu(
  context: ProductContext,
  structure: Structure,
  views: Record<"rowPtr" | "colInd" | "values", View>,
): void {
  const { shape, block } = structure;
  const dtype = views.values.storage.dtype as SparseType;
  context.lastKernel((builder, epilogue) => {
    const rowPtr = builder.input("rowPtr", views.rowPtr.storage, "u32");
    const colInd = builder.input("colInd", views.colInd.storage, "u32");
    const [rows, columns, height, width, rowStep, columnStep] = [
      ...shape,
      ...block,
      ...stepsOf(structure),
    ].map((size) => builder.parameter("layout", size));
    const body = `let row = group * ${WORKGROUP_SIZE}u + local;
if (row < ${rows}) {
  var largest = ${builder.dialect.typeOf(realTypeOf(dtype))}();
  for (var at = ${rowPtr}[row / ${height}]; at < ${rowPtr}[row / ${height} + 1u]; at++) {
    let inside = min(${width}, ${columns} - ${colInd}[at] * ${width});
    for (var column = 0u; column < inside; column++) {
      let slot = at * ${height} * ${width} + (row % ${height}) * ${rowStep} + column * ${columnStep};
      let entry = ${vectorReader(builder, "values", views.values)("slot")};
      ${raising(builder.dialect, dtype, "entry", "largest")}
    }
  }
  ${epilogue.emit(["row"], "largest")}
}`;
    return { workgroupSize: WORKGROUP_SIZE, groups: Math.ceil(shape[0] / WORKGROUP_SIZE), body };
  });
}
