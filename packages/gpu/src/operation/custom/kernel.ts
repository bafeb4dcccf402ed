// A user's own kernel.
import { FlowError } from "@flow/core";
import {
  invalid,
  isRecord,
  messageOf,
  requireInteger,
  requireOptional,
  requireOptions,
  warnOfExtras,
} from "../../arguments.js";
import type { Triple, UserKernel } from "../../compiler/kinds.js";
import type { RoutineOperand } from "../../compiler/statement.js";
import type { RoutineDefinition } from "../../kernels/definitions.js";
import { copyAdvice, type DataOf } from "../../tensor/dtype.js";
import { overlapOf } from "../../tensor/overlap.js";
import type { View } from "../../tensor/storage.js";
import {
  isTensor,
  requireOutput,
  requireTensor,
  type Tensor,
  viewOf,
} from "../../tensor/tensor.js";
import { typeMismatch } from "../expression.js";
import { type Operation, operation } from "../operation.js";

type Tensors = Record<string, Tensor<"f32" | "i32" | "u32">>;
type Arrays<T extends Tensors> = { [Name in keyof T]: DataOf<T[Name]["dtype"]> };
type Extent = number | readonly number[];

export interface KernelOptions<Reads extends Tensors, Writes extends Tensors, Params> {
  name: string;
  /** Each appears as a packed `array<T>`, whatever its strides. */
  reads?: Reads;
  /** Likewise. They keep their old values until the kernel changes them. */
  writes: Writes;
  /** Each appears as an f32. */
  params?: Params;
  /** A number, or up to three. */
  workgroupSize: Extent;
  workgroups: Extent;
  /** Defines `fn main(id: vec3u, local: vec3u, group: vec3u)`. */
  wgsl: string;
  /** Does the whole of the work on the host back end. It must not change `reads`. */
  host?: (values: Arrays<Reads> & Arrays<Writes> & Params) => void;
}

const OPTIONS = [
  "name",
  "reads",
  "writes",
  "params",
  "workgroupSize",
  "workgroups",
  "wgsl",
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
  if (!["f32", "i32", "u32"].includes(value.dtype)) {
    const fix = writes ? 'Make it with { dtype: "f32" }.' : copyAdvice(name, value.dtype, "f32");
    throw typeMismatch(
      caller,
      `${name} is ${value.dtype}, but WGSL gets only f32, i32 and u32. ${fix}`,
    );
  }
  return { view: viewOf(value), access: writes ? "update" : "read" };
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

function onHost(checked: UserKernel, host: unknown, operands: readonly View[]): () => void {
  const { caller, names, params } = checked;
  if (typeof host !== "function") {
    throw new FlowError(
      "UNSUPPORTED",
      `${caller}: the host back end cannot run WGSL. Give the kernel a host function, or use a GPU.`,
    );
  }
  return () => {
    const arrays = operands.map(({ storage }, i) => [names[i], storage.host]);
    try {
      const result: unknown = host(Object.fromEntries([...arrays, ...params]));
      if (!(result instanceof Promise)) return;
      result.catch(() => {});
      throw new Error("it returned a promise, but it must finish its work before it returns");
    } catch (cause) {
      throw new FlowError("KERNEL_FAILED", `${caller}: host failed: ${messageOf(cause)}`, {
        cause,
      });
    }
  };
}

/** An operation from your own WGSL. Flow writes the bindings and the entry point. */
export function kernel<
  Writes extends Tensors,
  Reads extends Tensors = Record<never, never>,
  Params extends Record<string, number> = Record<never, never>,
>(options: KernelOptions<Reads, Writes, Params>): Operation {
  warnOfExtras("kernel", arguments, 1);
  requireOptions("kernel", options, OPTIONS);
  const { name, wgsl, host } = options;
  if (typeof name !== "string") throw invalid("kernel", "name", "a string", name);
  const caller = `kernel "${name}"`;
  if (typeof wgsl !== "string" || !/\bfn\s+main\b/.test(wgsl)) {
    throw invalid(caller, "wgsl", "code with fn main(id: vec3u, local: vec3u, group: vec3u)", wgsl);
  }
  requireOptional(caller, "host", host, "function");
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
    names: [...taken],
    params: entriesOf(caller, "params", options.params ?? {}, taken).map(([key, value]) => [
      key,
      parameterOf(caller, `params.${key}`, value),
    ]),
    workgroupSize: tripleOf(caller, "workgroupSize", options.workgroupSize, 1),
    workgroups: tripleOf(caller, "workgroups", options.workgroups, 0),
  };
  requireDisjoint(caller, checked.names, operands);
  return operation(name, (into) => {
    if (!checked.workgroups.includes(0)) into.routine(checked);
  });
}
