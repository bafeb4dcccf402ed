// The kinds of products and routines that a back end may recognise, and run in a way of its own.
import { FlowError } from "@flow/core";
import type { Complex } from "../tensor/dtype.js";
import { sizeOf } from "../tensor/layout.js";
import type { Product, Routine } from "./statement.js";

/** A·B for the inputs A and B, whose leading axes broadcast to the result's. */
export interface Gemm extends Product {
  readonly kind: "gemm";
  readonly conjA: boolean;
  readonly conjB: boolean;
  /** Whether the user allows `math: "fast"`. */
  readonly fast: boolean;
}

/** B ← A⁻¹·B for the operands A and B, which do not overlap. */
export interface TriangularSolve extends Routine {
  readonly kind: "trsm";
  readonly upper: boolean;
  readonly unit: boolean;
  readonly conjA: boolean;
}

/** syrk for the operands A and C, or syr2k for A, B and C. None overlaps C. */
export interface RankUpdate extends Routine {
  readonly kind: "syrk";
  readonly upper: boolean;
  readonly hermitian: boolean;
  /** With `hermitian`, the conjugates of A and B stand in their places. */
  readonly conjugated: boolean;
  readonly factors: Record<"alpha" | "beta", Complex>;
}

/**
 * LAPACK's routine of that name, for matrices with elements. The operands are A, then the pivots (from 0)
 * or tau, then `info`, as far as it has them. `potrf` takes the lower triangle.
 */
export interface Factorisation extends Routine {
  readonly kind: "potrf" | "getrf" | "geqrf";
}

export type Triple = readonly [number, number, number];

export interface UserKernel extends Routine {
  readonly kind: "user kernel";
  /** How errors name it. */
  readonly caller: string;
  readonly wgsl: string | undefined;
  readonly cuda: string | undefined;
  /** Of the operands. */
  readonly names: readonly string[];
  /** The names of the writes whose elements are atomic. */
  readonly atomics: readonly string[];
  readonly params: readonly (readonly [name: string, value: number])[];
  readonly workgroupSize: Triple;
  readonly workgroups: Triple;
}

type Demand = readonly [what: string, count: number, limit: number];

/** @param own what else the back end limits */
export function requireWithin(
  kernel: UserKernel,
  mostThreads: number,
  own: readonly Demand[] = [],
): void {
  const { workgroupSize, workgroups } = kernel;
  const demands: Demand[] = [
    ...own,
    ["threads in workgroupSize", sizeOf(workgroupSize), mostThreads],
    ["workgroups", sizeOf(workgroups), 2 ** 31 - 1],
    ["threads along an axis", Math.max(...workgroups.map((n, i) => n * workgroupSize[i])), 2 ** 32],
  ];
  for (const [what, count, limit] of demands) {
    if (count <= limit) continue;
    throw new FlowError(
      "LIMIT_EXCEEDED",
      `${kernel.caller}: it has ${count} ${what}, and this device's limit is ${limit}. Use fewer.`,
    );
  }
}

/** Copies its one operand to a page's own buffer if it reads it, and else from there. */
export interface BufferCopy extends Routine {
  readonly kind: "buffer copy";
  readonly buffer: GPUBuffer;
}

/** The routines that an operation may offer, before it does the work with others. */
export type Offer = TriangularSolve | RankUpdate | Factorisation;

type Kinds = { [Work in Gemm | Offer | UserKernel | BufferCopy as Work["kind"]]: Work };

export function isKind<Kind extends keyof Kinds>(
  work: Product | Routine | undefined,
  kind: Kind,
): work is Kinds[Kind] {
  return work?.kind === kind;
}
