// Compiled, never run.

import { axpy, csr, fromTriplets, gemm, opTensor, type SparseMatrix } from "@flow/blas";
import { parseMatrixMarket } from "@flow/blas/io";
import { Flow, type Task } from "@flow/core";
import {
  assign,
  type Complex,
  type Device,
  type DType,
  eye,
  kernel,
  math,
  type PerRun,
  reduce,
  repeat,
  scalar,
  type Tensor,
  tensor,
  when,
  zeros,
  zerosLike,
} from "@flow/gpu";

type Same<A, B> =
  (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
declare function typeOf<Actual>(value: Actual): {
  is<Expected>(proof: Same<Actual, Expected>): void;
};
declare const device: Device;
declare const dtype: DType;
declare const numbers: number[];
const i = { re: 0, im: 1 };

// Making tensors
typeOf(tensor([1, 2])).is<Tensor<"f32">>(true);
typeOf(tensor([])).is<Tensor<"f32">>(true);
typeOf(tensor([[numbers]], { name: "deep" })).is<Tensor<"f32">>(true);
typeOf(tensor(new Uint8Array(2))).is<Tensor<"f32">>(true);
typeOf(tensor(new Float64Array(2), { shape: [1, 2] })).is<Tensor<"f64">>(true);
typeOf(tensor(new Int32Array(2))).is<Tensor<"i32">>(true);
typeOf(tensor(new Uint32Array(2))).is<Tensor<"u32">>(true);
typeOf(tensor([new Float64Array(2), new Float64Array(2)])).is<Tensor<"f32">>(true);
typeOf(tensor([i, i])).is<Tensor<"c64">>(true);
typeOf(tensor([[], []])).is<Tensor<"f32">>(true);
typeOf(tensor([[[i]]])).is<Tensor<"c64">>(true);
typeOf(tensor(new Float64Array(2), { dtype: "c128" })).is<Tensor<"c128">>(true);
typeOf(tensor(numbers, { dtype })).is<Tensor>(true);
typeOf(zeros([2])).is<Tensor<"f32">>(true);
typeOf(zeros([2], { dtype: "f16" })).is<Tensor<"f16">>(true);
typeOf(scalar()).is<Tensor<"f32">>(true);
typeOf(scalar(i)).is<Tensor<"c64">>(true);
typeOf(scalar(0, { dtype: "i32" })).is<Tensor<"i32">>(true);
typeOf(scalar(undefined, { dtype: "f64" })).is<Tensor<"f64">>(true);
// @ts-expect-error: the wanted type does not choose the tensor's
zeros([2]) satisfies Tensor<"f64">;
// @ts-expect-error: there is no such type
zeros([2], { dtype: "float32" });

// Views and reading
const x = zeros([2, 2]);
const z = zeros([2, 2], { dtype: "c128" });
const counts = zeros([2], { dtype: "u32" });
typeOf(z.T.slice(null, [0, null, -1]).at(0).reshape([-1])).is<Tensor<"c128">>(true);
typeOf(await z.read()).is<Float64Array>(true);
typeOf(await counts.read()).is<Uint32Array>(true);
typeOf(await zeros([2], { dtype: "f16" }).read()).is<Float32Array>(true);
typeOf(await x.item()).is<number>(true);
typeOf(await z.item()).is<Complex>(true);
typeOf(await zeros([], { dtype }).item()).is<number | Complex>(true);
typeOf(z.at(null, 1)).is<Tensor<"c128">>(true);
typeOf(zerosLike(z)).is<Tensor<"c128">>(true);
typeOf(zerosLike(z, { dtype: "i32" })).is<Tensor<"i32">>(true);
typeOf(eye(2)).is<Tensor<"f32">>(true);
typeOf(eye(2, { dtype: "f64" })).is<Tensor<"f64">>(true);
z satisfies Tensor;
// @ts-expect-error: f32 is read into a Float32Array
await x.read({ into: new Float64Array(4) });

// Operations
const flag = scalar(0, { dtype: "i32" });
const step = [axpy(i, z, z), [assign(x, math.add(x, 1, x)), []], gemm(scalar(), x, x.T, 0, x)];
await device.run([repeat(step, { times: 2 }), when(flag, repeat(step, { until: flag, max: 9 }))]);
when(math.lt(flag, 1), repeat(axpy(math.neg(scalar()), x, x), { until: math.not(flag), max: 9 }));
// @ts-expect-error: a count is written, so it is a tensor
repeat(step, { until: flag, max: 9, count: math.neg(flag) });
// @ts-expect-error: until needs max
repeat(step, { until: flag });
// @ts-expect-error: times or until
repeat(step, { times: 2, until: flag, max: 9 });
// @ts-expect-error: only a loop with a flag has a count
repeat(step, { times: 2, count: flag });
assign(x, math.where(math.isNaN(x), math.atan2(x, 1), math.mod(math.round(x), 3)));
// @ts-expect-error: a shift needs its count
math.shiftLeft(counts);
// @ts-expect-error: a formula is no operation
device.capture([math.add(x, 1)]);
// @ts-expect-error: a formula is no tensor
axpy(1, math.neg(x), x);
// @ts-expect-error: there is no such reducer
reduce(scalar(), "median", x);
reduce(scalar(), "mean", x);
reduce(scalar(), "norm", x);
// @ts-expect-error: there is no such op
opTensor("sub", 1, x, 1, x, 0, x);

// A user's kernel
const launch = { name: "mine", workgroupSize: [8, 8], workgroups: 1, wgsl: "" };
kernel({
  ...launch,
  reads: { x, flag, made: zeros([2]) },
  writes: { counts },
  params: { scale: 2 },
  host(values) {
    typeOf(values.x).is<Float32Array>(true);
    typeOf(values.made).is<Float32Array>(true);
    typeOf(values.flag).is<Int32Array>(true);
    typeOf(values.counts).is<Uint32Array>(true);
    values.scale satisfies number;
  },
});
// @ts-expect-error: no tensor has that name
kernel({ ...launch, writes: { x }, host: ({ y }) => y.fill(0) });
// @ts-expect-error: WGSL gets only f32, i32 and u32
kernel({ ...launch, writes: { z } });

// Sparse matrices
const structure = { shape: [1, 1], rowPtr: [0, 1], colInd: [0] } as const;
typeOf(csr({ ...structure, values: [1] })).is<SparseMatrix<"f32">>(true);
typeOf(csr({ ...structure, values: new Float64Array(1) })).is<SparseMatrix<"f64">>(true);
typeOf(csr({ ...structure, values: z.at(0) }).values).is<Tensor<"c128">>(true);
const A = fromTriplets({ shape: [1, 1], rows: [0], cols: [0], values: [i] });
typeOf(await (await A.transpose()).toDense()).is<Tensor<"c64">>(true);
typeOf((await A.astype("c128")).values).is<Tensor<"c128">>(true);
typeOf((await A.toCsr()).values).is<Float32Array>(true);
typeOf(parseMatrixMarket("", { as: "vector", dtype: "i32" })).is<Tensor<"i32">>(true);
typeOf(parseMatrixMarket("", { dtype: "f32" })).is<SparseMatrix<"f32">>(true);
typeOf(parseMatrixMarket("", { as: "dense", dtype: "f64" })).is<Tensor<"f64">>(true);

// Work for each run
const service = new Flow<{ size: number }>("service");
const own = service.task("own", ({ input, use }) => use(zeros([input.size], { dtype: "f64" })));
typeOf(own).is<Task<Tensor<"f64">>>(true);
service.task(
  "takes the flow's input",
  device.perRun(({ input, get }) => {
    typeOf(input).is<{ size: number }>(true);
    return assign(get(own), input.size);
  }),
  { reads: [zeros([1])] },
);
const forAnyInput = device.perRun(({ get }) => assign(get(own), 0));
typeOf(service.task("made apart", forAnyInput)).is<Task<void>>(true);
new Flow("no input").task("made apart", forAnyInput);
const forNumbers: PerRun<number> = device.perRun(({ input }) => assign(scalar(), input));
// @ts-expect-error: it is for another input
service.task("wrong", forNumbers);
// @ts-expect-error: it must give its operations at once
device.perRun(async () => []);
// @ts-expect-error: it has no attempts
service.task("retry", forAnyInput, { retry: 1 });
