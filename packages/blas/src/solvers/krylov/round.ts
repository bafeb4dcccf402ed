// The methods work in rounds. Each round solves A·x = r for a correction to the answer, from x = 0,
// where r is the true residual so far. Whoever starts a round scales r, so that no product of two
// vectors leaves the range of the type, whatever the units of A and b.
import {
  assign,
  type DType,
  math,
  type Operand,
  type Operation,
  type Operations,
  reduce,
  type Tensor,
} from "@flow/gpu";
import { realTypeOf, type Workspace } from "@flow/gpu/internal";
import type { SparseType } from "../../sparse/structure.js";
import { applied, multiply, type Operator } from "../operator.js";
import type { Preconditioner } from "../preconditioner.js";

const { add, and, conj, ge, gt, mul, not, or, re } = math;

/** Why a round ended early. The negative ones are what `info` gives. */
export const FAULT = {
  /** The recurrence cannot go on, but a new round can. */
  restart: 1,
  indefinite: -1,
  indefinitePreconditioner: -2,
  /** It would divide by zero, and so would a new round. */
  stuck: -3,
  notFinite: -4,
} as const;

/** The most that one round is asked to reduce the residual by. Its claims mean little beyond that. */
export const DEEPEST_REDUCTION = { f32: 1e-7, c64: 1e-7, f64: 1e-15, c128: 1e-15 };

export interface Recurrence {
  readonly start: Operations;
  /** It counts its iterations, and keeps the round's `x`, `estimate` and `fault` up to date. */
  readonly step: Operations;
}

export interface Setting {
  readonly A: Operator;
  readonly dtype: SparseType;
  readonly preconditioner: Preconditioner | undefined;
  /** Whether each row has a weight of its own. */
  readonly weighsRows: boolean;
  /** For `cg`: A, the preconditioner and `unit` are negative definite. */
  readonly isNegative?: boolean;
}

export class Round {
  readonly size: number;
  readonly dtype: SparseType;
  readonly realType: DType;
  /** The right-hand side, which the method overwrites with its residual. */
  readonly r: Tensor;
  readonly x: Tensor;
  /** Real, and such that ‖weights·r‖ starts at about 1. */
  readonly weights: Tensor;
  /** About 1 / ‖A‖. Where there is no preconditioner, this is M⁻¹. */
  readonly unit: Tensor;
  /** ‖weights·r‖², as the recurrence has it, and the value at which to stop. */
  readonly estimate: Tensor;
  readonly goal: Tensor;
  /** The iterations of all rounds so far, and the most that are allowed. */
  readonly count: Tensor;
  readonly limit: Tensor;
  readonly fault: Tensor;
  readonly isOver: Operand;

  constructor(
    readonly setting: Setting,
    readonly workspace: Workspace,
  ) {
    this.size = setting.A.shape[0];
    this.dtype = setting.dtype;
    this.realType = realTypeOf(setting.dtype);
    [this.r, this.x] = this.vectors(2);
    this.weights = workspace(this.realType, setting.weighsRows ? [this.size] : []);
    [this.unit, this.estimate, this.goal] = this.reals(3);
    [this.count, this.limit, this.fault] = this.#several(3, "i32", []);
    const isOnItsWay = and(gt(this.estimate, this.goal), not(this.fault));
    this.isOver = or(not(isOnItsWay), ge(this.count, this.limit));
  }

  vectors(count: number): Tensor[] {
    return this.#several(count, this.dtype, [this.size]);
  }

  scalars(count: number): Tensor[] {
    return this.#several(count, this.dtype, []);
  }

  reals(count: number): Tensor[] {
    return this.#several(count, this.realType, []);
  }

  /** y ← A·x */
  multiply(x: Tensor, y: Tensor): Operations {
    return multiply(this.setting.A, x, y);
  }

  /** z ← M⁻¹·r */
  precondition(r: Tensor, z: Tensor): Operations {
    const M = this.setting.preconditioner;
    return M ? applied("preconditioner", "r, z", M.apply(r, z)) : assign(z, mul(this.unit, r));
  }

  /** Sets `estimate` from `r`. */
  measure(): Operation {
    const weighted = mul(this.weights, this.r);
    return realDot(weighted, weighted, this.estimate);
  }

  /** One that broke down is not counted. */
  countIteration(): Operation {
    return assign(this.count, add(this.count, ge(this.fault, 0)));
  }

  #several(count: number, dtype: DType, shape: number[]): Tensor[] {
    return Array.from({ length: count }, () => this.workspace(dtype, shape));
  }
}

/** out ← the real part of xᴴ·y */
export function realDot(x: Operand, y: Operand, out: Tensor): Operation {
  return reduce(out, "sum", re(mul(conj(x), y)));
}
