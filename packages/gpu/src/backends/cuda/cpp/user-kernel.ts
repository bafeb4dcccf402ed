// Wraps a user's `run` in an entry point. Its tensors and params are globals in shared memory, the one
// kind of global that each launch has to itself, so that the source may hold whatever a file may.
import { requireWithin, type UserKernel } from "../../../compiler/kinds.js";
import { wordsOfNumber } from "../../../kernels/builder.js";
import type { Traits } from "../../../kernels/traits.js";
import type { DType } from "../../../tensor/dtype.js";
import { sizeOf } from "../../../tensor/layout.js";
import type { Storage } from "../../../tensor/storage.js";
import { halves } from "../numbers/library.js";
import type { CudaSource } from "./builder.js";

const TYPES: Record<DType, string> = {
  f16: "flow_half",
  f32: "float",
  f64: "double",
  c64: "float2",
  c128: "double2",
  i32: "int",
  u32: "unsigned",
};

const HEADER = /* cuda */ `${halves}
struct flow_half {
  unsigned short bits;
  flow_half() = default;
  __device__ flow_half(float x) : bits(flow_half_bits(x)) {}
  __device__ operator float() const { return flow_from_half_bits(bits); }
};
`;

export function userKernel(
  kernel: UserKernel,
  guard: Storage | undefined,
  traits: Traits,
): CudaSource {
  requireWithin(kernel, traits.mostThreads);
  const { names, params, workgroupSize, workgroups } = kernel;
  const tensors = kernel.operands.map(({ view: { storage }, access }, i) => {
    const writable = access !== "read";
    return { storage, writable, type: `${writable ? "" : "const "}${TYPES[storage.dtype]}*`, i };
  });
  const words = [
    ...workgroups.slice(0, 2),
    ...tensors.map(({ storage }) => storage.length),
    ...params.map(([, value]) => wordsOfNumber("f32", value)[0]),
  ];
  const word = (index: number): string => `flow_given.words[${index}]`;
  const globals = [
    ...tensors.flatMap(({ type, i }) => [
      [type, names[i], `flow_tensor${i}`],
      ["unsigned", `${names[i]}_length`, word(2 + i)],
    ]),
    ...params.map(([name], i) => [
      "float",
      name,
      `__uint_as_float(${word(2 + tensors.length + i)})`,
    ]),
  ];
  const parameters = [
    ...tensors.map(({ type, i }) => `${type} flow_tensor${i}`),
    ...(guard ? ["const int* flow_guard"] : []),
    "const flow_Given flow_given",
  ];
  const split = (index: string, width: string | number, height: string | number): string =>
    `make_uint3(${index} % ${width}, ${index} / ${width} % ${height}, ${index} / ${width} / ${height})`;
  const id = ["x", "y", "z"].map(
    (a, i) => `flow_group.${a} * ${workgroupSize[i]} + flow_local.${a}`,
  );
  // A namespace lets a tensor have a name of CUDA's, such as norm or y0.
  const code = `namespace flow_user {
${globals.map(([type, name]) => `__shared__ ${type} ${name};`).join("\n")}
#line 1 "cuda"
${kernel.cuda}
#line 1 "the entry point"
}
struct flow_Given { unsigned words[${words.length}]; };
extern "C" __global__ void __launch_bounds__(${sizeOf(workgroupSize)}) flow_main(${parameters.join(", ")}) {
${guard ? "if (*flow_guard == 0) return;" : ""}
if (threadIdx.x == 0) { ${globals.map(([, name, value]) => `flow_user::${name} = ${value};`).join(" ")} }
__syncthreads();
const uint3 flow_group = ${split("blockIdx.x", word(0), word(1))};
const uint3 flow_local = ${split("threadIdx.x", workgroupSize[0], workgroupSize[1])};
flow_user::run(make_uint3(${id.join(", ")}), flow_local, flow_group);
}`;
  return {
    header: HEADER,
    code,
    options: ["--std=c++17"],
    bindings: [...tensors, ...(guard ? [{ storage: guard, writable: false }] : [])],
    words,
    workgroupSize: sizeOf(workgroupSize),
    groups: sizeOf(workgroups),
  };
}
