import { FlowError } from "@flow/core";
import {
  invalid,
  requireInteger,
  requireOneOf,
  requireOptional,
  requireOptions,
  warnOfExtras,
} from "../arguments.js";
import { defaultTypeOf, parseData, type TensorData } from "./data.js";
import {
  allocateHost,
  type Complex,
  type DType,
  DTYPES,
  type HostArray,
  isComplexNumber,
  partsOf,
} from "./dtype.js";
import { formatShape, packed, requireShape, type Shape, sizeOf } from "./layout.js";
import { Storage } from "./storage.js";
import { requireTensor, type Tensor, tensorOver } from "./tensor.js";

interface Options<T extends DType> {
  dtype?: T;
  /** Shown in errors and drawings. */
  name?: string;
}

/** What lies at the end of nested lists. `TensorData` itself nests without end. */
type LeafOf<Data> = TensorData extends Data
  ? number
  : Data extends readonly (infer Item)[]
    ? LeafOf<Item>
    : Data;

type TypeOf<Data> = Data extends Float64Array
  ? "f64"
  : Data extends Int32Array
    ? "i32"
    : Data extends Uint32Array
      ? "u32"
      : Data extends { readonly [Symbol.toStringTag]: "Float16Array" }
        ? "f16"
        : [LeafOf<Data>] extends [never]
          ? "f32"
          : LeafOf<Data> extends Complex
            ? "c64"
            : "f32";

function checkedType(caller: string, options: Options<DType>, fallback: DType): DType {
  const { dtype = fallback, name } = options;
  requireOneOf(caller, "dtype", dtype, DTYPES);
  requireOptional(caller, "name", name, "string");
  return dtype;
}

/** A tensor that takes `values` as its own, uncopied and unchecked. */
export function adopt<T extends DType>(
  dtype: DType,
  shape: Shape,
  values: HostArray | undefined,
  name?: string,
): Tensor<T> {
  return tensorOver(new Storage(dtype, sizeOf(shape), name, values), packed(shape));
}

/** A tensor with a copy of `data`. A typed array brings its type; anything else is f32. */
export function tensor<Data extends TensorData, T extends DType = TypeOf<Data>>(
  data: Data,
  options: Options<T> & { shape?: readonly number[] } = {},
): Tensor<NoInfer<T>> {
  warnOfExtras("tensor", arguments, 2);
  requireOptions("tensor", options, ["shape", "dtype", "name"]);
  const dtype = checkedType("tensor", options, defaultTypeOf(data));
  const parsed = parseData("tensor", data, dtype);
  const { shape = parsed.shape } = options;
  requireShape("tensor", shape);
  if (sizeOf(shape) !== sizeOf(parsed.shape)) {
    throw new FlowError(
      "SHAPE_MISMATCH",
      `tensor: data has ${sizeOf(parsed.shape)} ${dtype} elements but the shape ` +
        `${formatShape(shape)} has ${sizeOf(shape)}; they must match.`,
    );
  }
  let { values } = parsed;
  if (values === (data as unknown)) {
    values = allocateHost(dtype, sizeOf(shape));
    values.set(parsed.values);
  }
  return adopt(dtype, shape, values, options.name);
}

/** A tensor of zeros. It takes no memory until it is used. */
export function zeros<T extends DType = "f32">(
  shape: readonly number[],
  options: Options<T> = {},
): Tensor<NoInfer<T>> {
  warnOfExtras("zeros", arguments, 2);
  requireShape("zeros", shape);
  requireOptions("zeros", options, ["dtype", "name"]);
  return adopt(checkedType("zeros", options, "f32"), shape, undefined, options.name);
}

/** A tensor of zeros with the shape of `t`, and by default its type. */
export function zerosLike<Like extends DType, T extends DType = Like>(
  t: Tensor<Like>,
  options: Options<T> = {},
): Tensor<NoInfer<T>> {
  warnOfExtras("zerosLike", arguments, 2);
  requireTensor("zerosLike", "t", t);
  requireOptions("zerosLike", options, ["dtype", "name"]);
  return adopt(checkedType("zerosLike", options, t.dtype), t.shape, undefined, options.name);
}

/** The n × n identity matrix. */
export function eye<T extends DType = "f32">(
  n: number,
  options: Options<T> = {},
): Tensor<NoInfer<T>> {
  warnOfExtras("eye", arguments, 2);
  requireInteger("eye", "n", n, 0);
  requireShape("eye", [n, n]);
  requireOptions("eye", options, ["dtype", "name"]);
  const dtype = checkedType("eye", options, "f32");
  const values = allocateHost(dtype, n * n);
  for (let i = 0; i < n; i++) values[i * (n + 1) * partsOf(dtype)] = 1;
  return adopt(dtype, [n, n], values, options.name);
}

/** A tensor with one element and no axes. */
export function scalar<Value extends number | Complex = number, T extends DType = TypeOf<Value>>(
  value?: Value,
  options: Options<T> = {},
): Tensor<NoInfer<T>> {
  warnOfExtras("scalar", arguments, 2);
  if (value !== undefined && typeof value !== "number" && !isComplexNumber(value)) {
    throw invalid("scalar", "value", "a number or { re, im } (options come second)", value);
  }
  requireOptions("scalar", options, ["dtype", "name"]);
  const dtype = checkedType("scalar", options, defaultTypeOf(value));
  const values = value === undefined ? undefined : parseData("scalar", value, dtype).values;
  return adopt(dtype, [], values, options.name);
}
