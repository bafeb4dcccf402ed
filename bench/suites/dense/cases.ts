// The products that the dense suite times.
import type { Row } from "../../harness.js";
import type { Setup } from "../../jobs.js";
import type { Shape } from "./problem.js";

export interface Case {
  readonly work: string;
  readonly shape: Shape;
  /** Enough to fill some 5 to 20 ms on a large GPU. */
  readonly copies: number;
  readonly fast?: boolean;
  readonly target?: Row["target"];
  /** What the target is against, unless that is cuBLAS. "plain" is our own first case. */
  readonly against?: "plain" | "webgpu";
}

function cube(dtype: Shape["dtype"], edge: number): Shape {
  return { dtype, rows: edge, columns: edge, depth: edge };
}

function onWebGpu(quick: boolean): Case[] {
  const [large, middle, small] = quick ? [64, 32, 16] : [4096, 2048, 1024];
  const plain = cube("f32", large);
  const odd = { ...plain, rows: large + 1, columns: large - 1, depth: large + 3 };
  const skinny = { ...cube("f32", 64), depth: 16 * large };
  const batch = { ...cube("f32", 64), batch: quick ? 2 : 1000 };
  const vector = { ...cube("f32", 4 * large), columns: 1 };
  const variant = { copies: 8, target: { ratio: 0.8 }, against: "plain" } as const;
  return [
    { work: `f32 gemm ${large}³`, shape: plain, copies: 8, target: { ratio: 0.75 } },
    {
      work: `f32 gemm ${large}³, fast`,
      shape: plain,
      copies: 12,
      fast: true,
      target: { ratio: 1.25 },
    },
    { work: `f32 gemm ${large}³, B.T`, shape: { ...plain, form: "NT" }, ...variant },
    { work: `f32 gemm ${large}³, A.T`, shape: { ...plain, form: "TN" }, ...variant },
    { work: `f32 gemm ${large}³, A.T and B.T`, shape: { ...plain, form: "TT" }, ...variant },
    { work: `f32 gemm ${odd.rows} × ${odd.columns} × ${odd.depth}`, shape: odd, ...variant },
    { work: `f32 gemm ${small}³`, shape: cube("f32", small), copies: 300, target: { ratio: 0.6 } },
    {
      work: `f32 gemm 64 × 64 × ${skinny.depth}`,
      shape: skinny,
      copies: 500,
      target: { ratio: 0.6 },
    },
    { work: `f32 gemm, ${batch.batch} of 64³`, shape: batch, copies: 500, target: { ratio: 0.6 } },
    { work: `f16 gemm ${large}³`, shape: cube("f16", large), copies: 40, target: { ratio: 0.33 } },
    { work: `c64 gemm ${middle}³`, shape: cube("c64", middle), copies: 12, target: { ratio: 0.7 } },
    { work: `f64 gemm ${middle}³`, shape: cube("f64", middle), copies: 2 },
    {
      work: `f64 gemm ${middle}³, fast`,
      shape: cube("f64", middle),
      copies: 5,
      fast: true,
      target: { bound: 1.5 },
    },
    { work: `f32 gemv ${vector.rows}²`, shape: vector, copies: 50, target: { ratio: 0.9 } },
    {
      work: `f32 gemv ${vector.rows}², A.T`,
      shape: { ...vector, form: "TN" },
      copies: 50,
      target: { ratio: 0.9 },
    },
  ];
}

/** WebGPU's cases, and more, so that each type has a large, a small and a batched one. */
function onCuda(quick: boolean): Case[] {
  const [middle, tiny, batch] = quick ? [32, 8, 2] : [2048, 256, 1000];
  const target = { ratio: 0.95 };
  const common = onWebGpu(quick).map((each): Case => {
    if (each.shape.columns === 1) return each;
    const copies = each.shape.dtype === "f64" ? 20 : each.copies;
    if (each.fast) return { ...each, copies, against: "webgpu", target: { ratio: 1 } };
    return { ...each, copies, against: undefined, target };
  });
  const batched = (dtype: Shape["dtype"]): Case => {
    const shape = { ...cube(dtype, 64), batch };
    return { work: `${dtype} gemm, ${batch} of 64³`, shape, copies: 600, target };
  };
  const square = (dtype: Shape["dtype"], edge: number, copies: number): Case => {
    return { work: `${dtype} gemm ${edge}³`, shape: cube(dtype, edge), copies, target };
  };
  return [
    ...common,
    square("c128", middle, 8),
    ...(["f16", "f32", "f64", "c64", "c128"] as const).map((dtype) => square(dtype, tiny, 2000)),
    ...(["f16", "f64", "c64", "c128"] as const).map(batched),
  ];
}

export function casesOf({ quick, backend }: Setup): Case[] {
  const cases = backend === "webgpu" ? onWebGpu(quick) : onCuda(quick);
  return quick ? cases.map((each) => ({ ...each, copies: 1 })) : cases;
}
