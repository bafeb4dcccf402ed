// What Cholesky, LU and QR share: halving the columns leaves nearly all of the work to gemm.
import { assign, type Operation, type Operations, type Tensor } from "@flow/gpu";
import {
  isComplex,
  offered,
  roundUp,
  routineOnViews,
  type View,
  viewOf,
  type Workspace,
  type Paced,
} from "@flow/gpu/internal";
import { asColumn } from "../level2/vectors.js";
import { factorOf } from "../level3/multiplication.js";
import { blockOf, type Span, transposeOf } from "../triangular/blocks.js";
import { batchOf } from "./checks.js";
import { type PanelCode, panelKernel } from "./gpu/panel.js";
import { factorOnHost, type HostPanel } from "./host/panel.js";
import { type Panel, WIDEST_PANEL } from "./panel.js";

/** Of the arithmetic. */
const SHARE_OF_LU = { potrf: 1 / 2, getrf: 1, geqrf: 2 };

export interface Blocked {
  /** How many columns `factor` takes, from this one on. */
  readonly widthAt: (column: number) => number;
  readonly factor: (columns: Span) => Operations;
  /** Brings the columns `right` up to date with the factorised ones just `left` of them. */
  readonly update: (left: Span, right: Span) => Operations;
}

export function byHalves(A: Tensor, { widthAt, factor, update }: Blocked): Operations {
  function within([start, end]: Span): Operations {
    const width = widthAt(start);
    if (end - start <= width) return factor([start, end]);
    const middle = start + roundUp((end - start) / 2, width);
    return [within([start, middle]), update([start, middle], [middle, end]), within([middle, end])];
  }
  const [rows, columns] = A.shape.slice(-2);
  if (columns <= rows) return within([0, columns]);
  return [within([0, rows]), update([0, rows], [rows, columns])];
}

/** A workgroup's time grows with its panel's area, so tall panels are narrow. */
export function widthFor(rows: number): number {
  if (rows <= WIDEST_PANEL) return WIDEST_PANEL;
  return rows <= 1024 ? 32 : 16;
}

/** The stretch of each vector in a batch. */
export function partOf(vectors: Tensor, [start, end]: Span): Tensor {
  return vectors.slice(...vectors.shape.slice(1).map(() => null), [start, end]);
}

/** A workspace whose matrices lie column by column. */
export function byColumns(workspace: Workspace, { dtype, shape }: Tensor): Tensor {
  return transposeOf(workspace(dtype, [...shape.slice(0, -2), ...shape.slice(-2).toReversed()]));
}

/** Tall panels are walked down their columns, so those should be runs in memory. */
export function inColumns(
  A: Tensor,
  workspace: Workspace,
  work: (matrix: Tensor) => Operations,
): Operations {
  if (A.shape.at(-2)! <= WIDEST_PANEL || A.strides.at(-2) === 1) return work(A);
  const copy = byColumns(workspace, A);
  return [assign(copy, A), work(copy), assign(A, copy)];
}

/** Lets the back end do a whole factorisation of A, which also sets `results`. */
export function offeredFactorisation(
  kind: keyof typeof SHARE_OF_LU,
  [A, ...results]: readonly Tensor[],
  otherwise: () => Operations,
): Operations {
  if (A.size === 0) return [];
  const [short, long] = A.shape.slice(-2).toSorted((a, b) => a - b);
  const terms = (A.size / long) * short * (long - short / 3) * SHARE_OF_LU[kind];
  const operands = [
    { view: viewOf(A), access: "update" as const },
    ...results.map((result) => ({ view: viewOf(result), access: "overwrite" as const })),
  ];
  return offered(kind, { kind, operands, flops: (isComplex(A.dtype) ? 4 : 1) * terms }, otherwise);
}

export interface PanelMethod {
  readonly kind: string;
  readonly isTriangle: boolean;
  /** Gives the first column that failed, counted from 1, or 0. */
  readonly host: (panel: HostPanel) => Paced<number>;
  readonly gpu: (code: PanelCode) => string;
}

/** Factorises the columns of A from `first` up to `end`. `steps` has an element for every column. */
export function factorPanel(
  { kind, isTriangle, host, gpu }: PanelMethod,
  { A, steps, status }: { A: Tensor; steps?: Tensor; status?: Tensor },
  [first, end]: Span,
): Operation {
  const block = blockOf(A, [first, isTriangle ? end : A.shape.at(-2)!], [first, end]);
  const [batch, [rows, columns]] = [batchOf(A), block.shape.slice(-2)];
  const tensors = [
    { tensor: block, access: "update" },
    { tensor: steps && asColumn(partOf(steps, [first, end])), access: "overwrite" },
    { tensor: status && asColumn(asColumn(status)), access: first > 0 ? "update" : "overwrite" },
  ] as const;
  function panelOf(views: readonly View[]): Panel {
    const [matrix, ...others] = views.map((view) => factorOf(view, "left", batch));
    const notes = { steps: steps && others[0], status: status && others.at(-1) };
    return { dtype: A.dtype, batch, rows, columns, first, isTriangle, matrix, ...notes };
  }
  return routineOnViews(kind, {
    kind,
    operands: tensors.flatMap(({ tensor, access }) =>
      tensor ? { view: viewOf(tensor), access } : [],
    ),
    flops: (isComplex(A.dtype) ? 4 : 1) * block.size * columns,
    host: (views) => () => factorOnHost(panelOf(views), host),
    gpu: (views, context) => context.kernel((builder) => panelKernel(builder, panelOf(views), gpu)),
  });
}
