// Hands large matrix products to cuBLAS, where it is installed.
import { FlowError } from "@flow/core";
import { type Gemm, isKind } from "../../compiler/kinds.js";
import type { Factors, Lowering, TakeOver } from "../../compiler/lowering.js";
import type { Routine } from "../../compiler/statement.js";
import { BYTES, type DType, isComplex, realTypeOf } from "../../tensor/dtype.js";
import { broadcast, mergeAxes } from "../../tensor/layout.js";
import type { Storage, View } from "../../tensor/storage.js";
import type { NativeFunction } from "./libraries.js";
import { attempt } from "./system.js";
import { usableVersion } from "./nvrtc.js";
import type { Context } from "./runtime/context.js";
import { resultOf } from "./runtime/driver.js";
import type { Access, Graph } from "./runtime/graph.js";
import { Stream } from "./runtime/stream.js";
import { type Workspace, Workspaces } from "./runtime/workspaces.js";

/** Its operands are A, B and, last, C. Each has three axes, and the first is the batch. */
export interface CublasGemm extends Routine {
  readonly kind: "cuBLAS gemm";
  readonly conjugates: readonly boolean[];
  readonly factors: Factors;
  readonly workspace: Workspace;
}

/** Below this our own kernel is as quick, fuses with what follows, and spares loading cuBLAS. */
const LEAST_FLOPS = 2 ** 22;
/** Deeper sums of singles lose digits, unless they are split as our own kernels do. */
const DEEPEST_IN_SINGLE = 2 ** 17;
/** From this size on, `math: "fast"` on our own kernels beats cuBLAS's f32. */
const LEAST_FAST_EDGE = 2048;

const DATA_TYPES: Partial<Record<DType, number>> = { f32: 0, f64: 1, f16: 2, c64: 4, c128: 5 };
const [COMPUTE_F32, COMPUTE_F64, DEFAULT_ALGORITHM] = [68, 70, -1];
const [PLAIN, TRANSPOSED, ADJOINT] = [0, 1, 2];
/** Otherwise the parts of a split sum of halves may be added in f16. */
const NO_REDUCED_PRECISION = 16;

const MATRIX = "uint64_t, int, int, int64_t";
const DECLARATIONS = {
  create: "cublasCreate_v2(void *)",
  destroy: "cublasDestroy_v2(uint64_t)",
  setStream: "cublasSetStream_v2(uint64_t, uint64_t)",
  setWorkspace: "cublasSetWorkspace_v2(uint64_t, uint64_t, size_t)",
  setMathMode: "cublasSetMathMode(uint64_t, int)",
  gemm: `cublasGemmEx(uint64_t, int, int, int, int, int, void *, uint64_t, int, int, uint64_t, int, int, void *, uint64_t, int, int, int, int)`,
  batchedGemm: `cublasGemmStridedBatchedEx(uint64_t, int, int, int, int, int, void *, ${MATRIX}, ${MATRIX}, void *, ${MATRIX}, int, int, int)`,
};

interface Session extends Record<keyof typeof DECLARATIONS, NativeFunction> {
  readonly handle: bigint;
  readonly stream: Stream;
}

function transposed(view: View): View {
  const swapped = ([batch, a, b]: readonly number[]): number[] => [batch, b, a];
  return { ...view, shape: swapped(view.shape), strides: swapped(view.strides) };
}

/** What cuBLAS takes: packed columns that do not overlap. */
function isColumnMajor({ shape, strides }: View): boolean {
  return strides[1] === 1 && strides[2] >= shape[1];
}

/** The views with one batch axis, if theirs merge into one that runs forwards. */
function withOneBatchAxis(views: readonly View[]): View[] | undefined {
  const batch = views.at(-1)!.shape.slice(0, -2);
  const whole = views.map((view) => broadcast(view, [...batch, ...view.shape.slice(-2)]));
  const { shape, strides } = mergeAxes(batch, whole);
  if (shape.length > 1 || strides.some(([stride]) => stride < 0)) return undefined;
  return views.map((view, i) => ({
    ...view,
    shape: [shape[0], ...view.shape.slice(-2)],
    strides: [strides[i][0], ...view.strides.slice(-2)],
  }));
}

/** The factor, or a copy by rows. cuBLAS conjugates only what it transposes. */
function fitted(into: Lowering, factor: View, conjugate: boolean): View {
  if (isColumnMajor(transposed(factor)) || (isColumnMajor(factor) && !conjugate)) return factor;
  const shape = factor.strides[0] === 0 ? factor.shape.with(0, 1) : factor.shape;
  const copy = into.temporary(factor.storage.dtype, shape);
  into.copy({ ...factor, shape }, copy);
  return { ...copy, ...broadcast(copy, factor.shape) };
}

export class Cublas {
  /** Null once it has turned out to be missing. */
  #session: Session | null | undefined;
  readonly #workspaces: Workspaces;

  constructor(
    readonly context: Context,
    readonly hasMatrixUnits: boolean,
  ) {
    this.#workspaces = new Workspaces(context);
  }

  readonly takeOver: TakeOver = (into, product, out, factors) => {
    if (!isKind(product, "gemm") || !this.#isBetter(product, out)) return false;
    const views = withOneBatchAxis([...product.inputs, out]);
    if (!views) return false;
    // A result by rows is the transposed product of the transposes, by columns.
    const byColumns = isColumnMajor(views[2]);
    const [A, B, C] = byColumns ? views : [views[1], views[0], views[2]].map(transposed);
    if (!isColumnMajor(C) || !this.#open()) return false;
    const [conjA, conjB] = [product.conjA, product.conjB].map(
      (is) => is && isComplex(C.storage.dtype),
    );
    const conjugates = byColumns ? [conjA, conjB] : [conjB, conjA];
    const inputs = [A, B].map((view, i) => ({
      view: fitted(into, view, conjugates[i]),
      access: "read" as const,
    }));
    const access = factors.beta.re === 0 && factors.beta.im === 0 ? "overwrite" : "update";
    const operands = [...inputs, { view: C, access } as const];
    const routine: CublasGemm = {
      kind: "cuBLAS gemm",
      operands,
      flops: product.flops,
      conjugates,
      factors,
      workspace: this.#workspaces.nextFor(into),
    };
    into.add([], { kind: "routine", routine });
    return true;
  };

  record(
    gemm: CublasGemm,
    graph: Graph,
    accesses: readonly Access[],
    addressOf: (storage: Storage) => bigint,
  ): void {
    const session = this.#session!;
    const { address, bytes } = gemm.workspace;
    const isHalf = gemm.operands[0].view.storage.dtype === "f16";
    this.#check(session.setWorkspace(session.handle, address, bytes));
    this.#check(session.setMathMode(session.handle, isHalf ? NO_REDUCED_PRECISION : 0));
    graph.addCaptured(accesses, session.stream, () =>
      this.#check(this.#multiply(session, gemm, addressOf)),
    );
  }

  destroy(): void {
    this.#workspaces.destroy();
    this.#session?.stream.destroy();
    this.#session?.destroy(this.#session.handle);
  }

  #isBetter({ inputs: [A], flops, fast }: Gemm, out: View): boolean {
    const [{ dtype }, depth] = [A.storage, A.shape.at(-1)!];
    const edge = Math.min(...out.shape.slice(-2));
    if (edge === 1 || flops < LEAST_FLOPS) return false;
    if (realTypeOf(dtype) !== "f64" && depth > DEEPEST_IN_SINGLE) return false;
    return !(
      fast &&
      dtype === "f32" &&
      this.hasMatrixUnits &&
      Math.min(edge, depth) >= LEAST_FAST_EDGE
    );
  }

  #multiply(
    session: Session,
    { operands, conjugates, factors }: CublasGemm,
    addressOf: (storage: Storage) => bigint,
  ): number {
    const views = operands.map(({ view }) => view);
    const [count, rows, columns] = views[2].shape;
    const forms = views.map((view, i) =>
      conjugates[i] ? ADJOINT : isColumnMajor(view) ? PLAIN : TRANSPOSED,
    );
    const [A, B, C] = views.map(({ storage, offset, strides }, i) => [
      addressOf(storage) + BigInt(offset * BYTES[storage.dtype]),
      DATA_TYPES[storage.dtype],
      strides[forms[i] === PLAIN ? 2 : 1],
      ...(count > 1 ? [strides[0]] : []),
    ]);
    const isDouble = realTypeOf(views[0].storage.dtype) === "f64";
    const [alpha, beta] = [factors.alpha, factors.beta].map(({ re, im }) =>
      (isDouble ? Float64Array : Float32Array).of(re, im),
    );
    const sizes = [forms[0], forms[1], rows, columns, views[0].shape[2]];
    const product = [session.handle, ...sizes, alpha, ...A, ...B, beta, ...C];
    const how = [isDouble ? COMPUTE_F64 : COMPUTE_F32, DEFAULT_ALGORITHM];
    return count > 1
      ? session.batchedGemm(...product, count, ...how)
      : session.gemm(...product, ...how);
  }

  /** A cuBLAS that is missing or does not start only costs speed. */
  #open(): boolean {
    if (this.#session === undefined) this.#session = attempt(() => this.#start()) ?? null;
    return this.#session !== null;
  }

  #start(): Session {
    const { context } = this;
    const { libraries, version, computeCapability } = context.adapter;
    const library = libraries.load("cublas", usableVersion(version, computeCapability));
    const entries = Object.entries(DECLARATIONS).map(([key, c]) => [key, library.func(`int ${c}`)]);
    const functions: Session = Object.fromEntries(entries);
    context.call("cuCtxSetCurrent", context.handle);
    const handle = resultOf((result) => this.#check(functions.create(result)));
    const stream = new Stream(context);
    this.#check(functions.setStream(handle, stream.handle));
    return { ...functions, handle, stream };
  }

  #check(status: number): void {
    if (status === 0) return;
    this.context.requireNotLost();
    throw new FlowError("GPU_ERROR", `cuBLAS refused the product, with status ${status}.`);
  }
}
