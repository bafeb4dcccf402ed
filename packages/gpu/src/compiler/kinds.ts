// The kinds of products and routines that a back end may recognise, and run in a way of its own.
import type { Product, Routine } from "./statement.js";

/** A·B for the inputs A and B, whose leading axes broadcast to the result's. */
export interface Gemm extends Product {
  readonly kind: "gemm";
  readonly conjA: boolean;
  readonly conjB: boolean;
  /** Whether the user allows `math: "fast"`. */
  readonly fast: boolean;
}

export type Triple = readonly [number, number, number];

export interface UserKernel extends Routine {
  readonly kind: "user kernel";
  /** How errors name it. */
  readonly caller: string;
  readonly wgsl: string;
  /** Of the operands. */
  readonly names: readonly string[];
  readonly params: readonly (readonly [name: string, value: number])[];
  readonly workgroupSize: Triple;
  readonly workgroups: Triple;
}

/** Copies its one operand to a page's own buffer if it reads it, and else from there. */
export interface BufferCopy extends Routine {
  readonly kind: "buffer copy";
  readonly buffer: GPUBuffer;
}

type Kinds = { [Work in Gemm | UserKernel | BufferCopy as Work["kind"]]: Work };

export function isKind<Kind extends keyof Kinds>(
  work: Product | Routine | undefined,
  kind: Kind,
): work is Kinds[Kind] {
  return work?.kind === kind;
}
