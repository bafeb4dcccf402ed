// The contract between the scheduler and a device. The scheduler knows a capture only through it.

import type { StopSignal } from "./abort.js";

export const queuedWork: unique symbol = Symbol.for("flow.queuedWork");

export const accessTo: unique symbol = Symbol.for("flow.accessTo");

/** What a task may list in `reads` and `writes`: a tensor. */
export interface Resource {
  /** Undefined if it has no elements. */
  readonly [accessTo]: (writes: boolean) => Access | undefined;
}

/** What `flow.task` takes in place of a function: a capture. */
export interface Queueable {
  readonly [queuedWork]: QueuedWork;
}

export interface QueuedWork {
  /** One object for each device. */
  readonly queue: Queue;
  /** What the work certainly touches whenever it runs. */
  readonly accesses: readonly Access[];
  /** The same, with what it touches only under a flag. */
  readonly possibleAccesses: readonly Access[];
  outline(): WorkOutline;
  /** If present, this work is empty, and gives what joins the batch in its place, for one use. */
  prepare?(context: unknown): QueuedWork;
}

/** Some elements of a resource, all between `first` and `last` inclusive. */
export interface Access {
  readonly resource: object;
  /** The resource's name, for messages. */
  readonly label: string;
  readonly writes: boolean;
  readonly first: number;
  readonly last: number;
  /** If known: each element is `first` plus, for each of these, a multiple of its stride. */
  readonly strides?: readonly Stride[];
  /** True only when it is proven that this and `other`, of the same resource, share an element. */
  overlaps(other: Access): boolean;
  /** False only when it is proven that they share none. */
  mayOverlap(other: Access): boolean;
}

/** `stride` times any count from 0 to `most`. */
export interface Stride {
  readonly stride: number;
  readonly most: number;
}

export interface Queue {
  readonly name: string;
  /** `signal` stops work that has not started, and loops. `profile` asks for spans. */
  openBatch(options: { signal?: StopSignal; profile?: boolean }): Batch;
}

/** Every opened batch must be submitted, after an abort too: its work holds a place in the order. */
export interface Batch {
  /** The work takes its place in its device's order now. Never throws. */
  add(work: QueuedWork): void;
  /** Resolves when all the work has ended, well or not. Never rejects. */
  submit(): Promise<BatchReport>;
}

export interface BatchReport {
  /** The first error, and the positions in the batch of the work that may have caused it. */
  readonly failure?: { readonly error: unknown; readonly positions: readonly number[] };
  /** Empty unless profiling. */
  readonly spans: readonly Span[];
  /** Spans left out to keep the report bounded. */
  readonly droppedSpans: number;
}

/** A kernel or a transfer, in milliseconds on the clock of `performance.now()`. */
export interface Span {
  readonly kind: "kernel" | "upload" | "download";
  readonly name: string;
  /** The position in the batch of the work that it belongs to. */
  readonly position: number;
  readonly start: number;
  /** Undefined for a kernel on an adapter without timestamp queries. */
  readonly duration: number | undefined;
  readonly bytes: number;
  readonly flops: number;
  /** The kernel runs under a flag, so it may have done nothing. */
  readonly conditional?: boolean;
}

/** The inside of a capture, for drawing. It is the same from run to run. */
export interface WorkOutline {
  readonly operations: readonly OutlineOperation[];
  /** Indices into `operations`; `label` names the tensors that make `to` wait for `from`. */
  readonly edges: readonly { readonly from: number; readonly to: number; readonly label: string }[];
  /** Loops and conditional parts, each after its parent. */
  readonly scopes: readonly OutlineScope[];
}

export interface OutlineOperation {
  readonly name: string;
  /** The innermost scope around it, as an index into `scopes`. */
  readonly scope: number | undefined;
  /** Operations with the same step were fused into one kernel. */
  readonly step: number;
  /** The tensors that it writes, of those that the user has named. */
  readonly writes: readonly string[];
}

export interface OutlineScope {
  readonly kind: "repeat" | "when";
  /** Such as "repeat until done, at most 100". */
  readonly label: string;
  readonly parent: number | undefined;
}
