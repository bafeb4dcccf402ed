// A user's own kernel.
import { FlowError } from "@flow/core";
import { f16round } from "@petamoriken/float16";
import {
  invalid,
  isRecord,
  messageOf,
  requireInteger,
  requireOneOf,
  requireOptional,
  requireOptions,
  warnOfExtras,
} from "../../arguments.js";
import type { Triple, UserKernel } from "../../compiler/kinds.js";
import type { RoutineOperand } from "../../compiler/statement.js";
import type { RoutineDefinition } from "../../kernels/definitions.js";
import { copied, inPieces, type Paced } from "../../pacing.js";
import {
  allocateHost,
  copyAdvice,
  type DataOf,
  type HostArray,
  isInteger,
} from "../../tensor/dtype.js";
import { overlapOf } from "../../tensor/overlap.js";
import type { Storage, View } from "../../tensor/storage.js";
import {
  isTensor,
  requireOutput,
  requireTensor,
  type Tensor,
  viewOf,
} from "../../tensor/tensor.js";
import { typeMismatch } from "../expression.js";
import { type Operation, operation } from "../operation.js";
import { remember } from "../recipe.js";

type Tensors = Record<string, Tensor<"f32" | "i32" | "u32">>;
type AnyTensors = Record<string, Tensor>;
type Arrays<T extends AnyTensors> = { [Name in keyof T]: DataOf<T[Name]["dtype"]> };
type Extent = number | readonly number[];

export interface AnyKernelOptions<Reads extends AnyTensors, Writes extends AnyTensors, Params> {
  name: string;
  /** Each appears as a packed array, whatever its strides. */
  reads?: Reads;
  /** Likewise. They keep their old values until the kernel changes them. */
  writes: Writes;
  /** Names of i32 or u32 `writes` that threads change atomically. WGSL sees an `array<atomic<T>>`. */
  atomics?: readonly NoInfer<keyof Writes & string>[];
  /** Each appears as an f32. */
  params?: Params;
  /** A number, or up to three. A kernel with only `host` needs neither. */
  workgroupSize?: Extent;
  workgroups?: Extent;
  /** Defines `__device__ void run(uint3 id, uint3 local, uint3 group)`. */
  cuda?: string;
  /** Does the whole of the work, on the host and where CUDA has no source. It must not change `reads`. */
  host?: (values: Arrays<Reads> & Arrays<Writes> & Params) => void;
}

export interface KernelOptions<
  Reads extends Tensors,
  Writes extends Tensors,
  Params,
> extends AnyKernelOptions<Reads, Writes, Params> {
  workgroupSize: Extent;
  workgroups: Extent;
  /** Defines `fn main(id: vec3u, local: vec3u, group: vec3u)`. */
  wgsl: string;
}

const OPTIONS = [
  "name",
  "reads",
  "writes",
  "atomics",
  "params",
  "workgroupSize",
  "workgroups",
  "wgsl",
  "cuda",
  "host",
];

/** WGSL lets a declaration hide these, and the code around `main` needs them. */
const NAMES_IN_USE: ReadonlySet<string> = /* @__PURE__ */ new Set([
  "storage",
  "uniform",
  "private",
  "workgroup",
  "read",
  "read_write",
  "array",
  "f32",
  "i32",
  "u32",
  "vec3u",
  "bitcast",
  "workgroupUniformLoad",
]);

function tripleOf(caller: string, name: string, extent: unknown, least: number): Triple {
  const lengths: unknown[] = Array.isArray(extent) ? extent : [extent];
  if (lengths.length < 1 || lengths.length > 3) {
    throw invalid(caller, name, "a number, or a list of one to three", extent);
  }
  for (const length of lengths) requireInteger(caller, name, length, least);
  const [x, y = 1, z = 1] = lengths as number[];
  return [x, y, z];
}

function entriesOf(
  caller: string,
  name: string,
  record: unknown,
  taken: Set<string>,
): [string, unknown][] {
  if (!isRecord(record) || isTensor(record)) {
    throw invalid(caller, name, "a record of names, such as { x }", record);
  }
  for (const key of Object.keys(record)) {
    if (!/^(?!flow_|main$)\p{XID_Start}\p{XID_Continue}*$/u.test(key)) {
      throw invalid(caller, `each name in ${name}`, "a WGSL name other than main and flow_…", key);
    }
    if (NAMES_IN_USE.has(key)) {
      throw invalid(caller, `each name in ${name}`, "one that WGSL's bindings do not need", key);
    }
    if (taken.has(key)) {
      throw invalid(caller, `each name in ${name}`, "used once (writes can be read too)", key);
    }
    taken.add(key);
  }
  return Object.entries(record);
}

function operandOf(caller: string, name: string, value: unknown, writes: boolean): RoutineOperand {
  requireTensor(caller, name, value);
  if (writes) requireOutput(caller, name, value);
  return { view: viewOf(value), access: writes ? "update" : "read" };
}

function requireWgslTypes({ caller, names, operands }: UserKernel): void {
  for (const [i, { view, access }] of operands.entries()) {
    const [{ dtype }, writes] = [view.storage, access !== "read"];
    if (["f32", "i32", "u32"].includes(dtype)) continue;
    const name = `${writes ? "writes" : "reads"}.${names[i]}`;
    const fix = writes ? 'Make it with { dtype: "f32" }.' : copyAdvice(name, dtype, "f32");
    throw typeMismatch(caller, `${name} is ${dtype}, but WGSL gets only f32, i32 and u32. ${fix}`);
  }
}

function requireSources(caller: string, { wgsl, cuda, host }: Record<string, unknown>): void {
  const defines = (source: unknown, head: RegExp): boolean =>
    typeof source === "string" && head.test(source);
  if (wgsl !== undefined && !defines(wgsl, /\bfn\s+main\b/)) {
    throw invalid(caller, "wgsl", "code with fn main(id: vec3u, local: vec3u, group: vec3u)", wgsl);
  }
  if (cuda !== undefined && !defines(cuda, /\brun\s*\(/)) {
    throw invalid(
      caller,
      "cuda",
      "code with __device__ void run(uint3 id, uint3 local, uint3 group)",
      cuda,
    );
  }
  requireOptional(caller, "host", host, "function");
  if ((wgsl ?? cuda ?? host) === undefined) {
    throw invalid(caller, "wgsl, cuda or host", "given, as the kernel's code", undefined);
  }
}

function atomicsOf(caller: string, atomics: unknown, writes: AnyTensors): string[] {
  if (!Array.isArray(atomics)) {
    throw invalid(caller, "atomics", 'a list of names in writes, such as ["counts"]', atomics);
  }
  return Array.from(atomics, (name: string) => {
    requireOneOf(caller, "each name in atomics", name, Object.keys(writes));
    if (isInteger(writes[name].dtype)) return name;
    throw typeMismatch(
      caller,
      `writes.${name} is ${writes[name].dtype}, but only i32 and u32 can be atomic. ` +
        'To add floats into shared places, use scatter with { combine: "add" }.',
    );
  });
}

function parameterOf(caller: string, name: string, value: unknown): number {
  if (typeof value !== "number") throw invalid(caller, name, "a number", value);
  if (Number.isInteger(value) && Math.abs(value) <= 2 ** 32 && Math.fround(value) !== value) {
    throw invalid(
      caller,
      name,
      `exact as an f32 (pass a large integer in reads, as scalar(n, { dtype: "${value < 0 ? "i32" : "u32"}" }))`,
      value,
    );
  }
  return Math.fround(value);
}

function requireDisjoint(
  caller: string,
  names: readonly string[],
  operands: readonly RoutineOperand[],
): void {
  for (const [i, { view, access }] of operands.entries()) {
    const other = operands.findIndex(
      (each, j) =>
        j > i &&
        access !== "read" &&
        each.view.storage === view.storage &&
        overlapOf(each.view, view) === "yes",
    );
    if (other < 0) continue;
    throw new FlowError(
      "OVERLAPPING_OUTPUT",
      `${caller}: writes.${names[i]} and writes.${names[other]} share elements. Give each its own.`,
    );
  }
}

/** A user's function may keep an array or use its `buffer`, so it never sees the memory that tensors share. */
function* ownArrayOf({ host, dtype, length }: Storage): Paced<HostArray> {
  return host.buffer instanceof ArrayBuffer
    ? host
    : yield* copied(allocateHost(dtype, length), host);
}

function roundToHalves(numbers: HostArray): Paced {
  return inPieces(numbers.length, (from, to) => {
    for (let i = from; i < to; i++) numbers[i] = f16round(numbers[i]);
  });
}

function onHost(checked: UserKernel, host: unknown, operands: readonly View[]): () => Paced {
  const { caller, names, params } = checked;
  if (typeof host !== "function") {
    throw new FlowError(
      "UNSUPPORTED",
      checked.cuda === undefined
        ? `${caller}: this back end cannot run WGSL. Give the kernel a host function, or use a GPU with backend: "webgpu".`
        : `${caller}: the host back end cannot run CUDA. Give the kernel a host function, or use backend: "cuda".`,
    );
  }
  const written = operands.filter((_, i) => checked.operands[i].access !== "read");
  function call(arrays: readonly HostArray[]): void {
    try {
      const named = arrays.map((array, i) => [names[i], array]);
      const result: unknown = (host as Function)(Object.fromEntries([...named, ...params]));
      if (!(result instanceof Promise)) return;
      result.catch(() => {});
      throw new Error("it returned a promise, but it must finish its work before it returns");
    } catch (cause) {
      throw new FlowError("KERNEL_FAILED", `${caller}: host failed: ${messageOf(cause)}`, {
        cause,
      });
    }
  }
  return function* () {
    const arrays = new Map<Storage, HostArray>();
    for (const { storage } of operands) {
      if (!arrays.has(storage)) arrays.set(storage, yield* ownArrayOf(storage));
    }
    call(operands.map(({ storage }) => arrays.get(storage)!));
    for (const { storage } of written) {
      const array = arrays.get(storage)!;
      if (storage.dtype === "f16") yield* roundToHalves(array);
      if (array !== storage.host) yield* copied(storage.host, array);
    }
  };
}

/** An operation from your own CUDA or JavaScript, on tensors of any type. */
export function kernel<
  Writes extends AnyTensors,
  Reads extends AnyTensors = Record<never, never>,
  Params extends Record<string, number> = Record<never, never>,
>(options: AnyKernelOptions<Reads, Writes, Params> & { wgsl?: undefined }): Operation;
/** An operation from your own WGSL. Flow writes the bindings and the entry point. */
export function kernel<
  Writes extends Tensors,
  Reads extends Tensors = Record<never, never>,
  Params extends Record<string, number> = Record<never, never>,
>(options: KernelOptions<Reads, Writes, Params>): Operation;
export function kernel(
  options: AnyKernelOptions<AnyTensors, AnyTensors, object> & { wgsl?: string },
): Operation {
  warnOfExtras("kernel", arguments, 1);
  requireOptions("kernel", options, OPTIONS);
  const { name, wgsl, cuda, host } = options;
  if (typeof name !== "string") throw invalid("kernel", "name", "a string", name);
  const caller = `kernel "${name}"`;
  requireSources(caller, { wgsl, cuda, host });
  const unused = (wgsl ?? cuda) === undefined ? 1 : undefined;
  const taken = new Set<string>();
  const reads = entriesOf(caller, "reads", options.reads ?? {}, taken);
  const writes = entriesOf(caller, "writes", options.writes, taken);
  const operands = [
    ...reads.map(([key, value]) => operandOf(caller, `reads.${key}`, value, false)),
    ...writes.map(([key, value]) => operandOf(caller, `writes.${key}`, value, true)),
  ];
  const checked: UserKernel & RoutineDefinition = {
    kind: "user kernel",
    operands,
    host: (views) => onHost(checked, host, views),
    caller,
    wgsl,
    cuda,
    names: [...taken],
    atomics: atomicsOf(caller, options.atomics ?? [], options.writes),
    params: entriesOf(caller, "params", options.params ?? {}, taken).map(([key, value]) => [
      key,
      parameterOf(caller, `params.${key}`, value),
    ]),
    workgroupSize: tripleOf(caller, "workgroupSize", options.workgroupSize ?? unused, 1),
    workgroups: tripleOf(caller, "workgroups", options.workgroups ?? unused, 0),
  };
  if (wgsl !== undefined) requireWgslTypes(checked);
  requireDisjoint(caller, checked.names, operands);
  const made = operation(name, (into) => {
    if (!checked.workgroups.includes(0)) into.routine(checked);
  });
  return remember(made, kernel, arguments);
}
