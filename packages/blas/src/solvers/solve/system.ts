// A as `solve` knows it. A matrix is looked at, and multiplied, on the host. An operator can only be tried.
import { tensor, zeros } from "@flow/gpu";
import { allocateHost, isComplex, realTypeOf } from "@flow/gpu/internal";
import { isMatrix, multiply } from "../operator.js";
import type { Parts } from "../setup/elements.js";
import { inPieces, paced } from "../setup/pacing.js";
import type { Rows } from "../setup/rows.js";
import { type Matrix, rowsOf } from "../setup/snapshot.js";
import { asymmetryOf, productOf, scattered, type Survey, surveyOf } from "./entries.js";
import type { Request } from "./options.js";
import { normOf, sumOf } from "./vectors.js";

export interface Entries extends Survey {
  readonly rows: Rows;
  /** The position of an entry that its mirror does not match. */
  readonly asymmetry: readonly [number, number] | undefined;
}

export interface System {
  readonly size: number;
  readonly parts: Parts;
  /** Unknown for an operator. */
  readonly entries?: Entries;
  /** Within a modest factor. */
  readonly norm: number;
  /** Whether it was found to be. */
  readonly isHermitian: boolean;
  /** 1 if A may be positive definite, -1 if it may be negative definite, and else 0. */
  readonly sign: number;
  multiply(x: Float64Array): Promise<Float64Array>;
}

async function matrixSystem(A: Matrix, { method, signal }: Request): Promise<System> {
  const rows = await rowsOf("solve", A, signal);
  const survey = await paced(surveyOf(rows), signal);
  const usesSymmetry = method !== "direct";
  const asymmetry = usesSymmetry ? await paced(asymmetryOf(rows, survey.sizes), signal) : undefined;
  const isHermitian = usesSymmetry && !asymmetry;
  return {
    size: rows.columns,
    parts: rows.parts,
    entries: { ...survey, rows, asymmetry },
    norm: survey.greatestSize > 0 ? survey.greatestSize : 1,
    isHermitian,
    sign: isHermitian ? Number(survey.leastDiagonal > 0) - Number(survey.greatestDiagonal < 0) : 0,
    multiply: (x) => paced(productOf(rows, x), signal),
  };
}

/** For a Hermitian A, the real parts of uᴴ·A·v and vᴴ·A·u differ by no more than this share of ‖A·u‖. */
const ASYMMETRY = { single: 1e-5, double: 1e-12 };

async function operatorSystem({ device, A, dtype, signal }: Request): Promise<System> {
  const [size, parts] = [A.shape[0], isComplex(dtype) ? 2 : 1] as const;
  async function product(data: Float64Array): Promise<Float64Array> {
    const [x, y] = [tensor(data, { dtype }), zeros([size], { dtype })];
    try {
      await device.run(multiply(A, x, y), { signal });
      return await paced(sumOf(undefined, 1, await y.read()), signal);
    } finally {
      for (const each of [x, y]) each.dispose();
    }
  }
  const [u, v] = [0, 1].map(() => allocateHost("f64", parts * size));
  const fill = (from: number, to: number): void => {
    for (let i = from; i < to; i++) [u[i], v[i]] = [scattered(2 * i) - 1, scattered(2 * i + 1) - 1];
  };
  await paced(inPieces(u.length, fill), signal);
  const [Au, Av] = [await product(u), await product(v)];
  let [gap, curvature] = [0, 0];
  const compare = (from: number, to: number): void => {
    for (let i = from; i < to; i++) {
      gap += u[i] * Av[i] - v[i] * Au[i];
      curvature += u[i] * Au[i];
    }
  };
  await paced(inPieces(u.length, compare), signal);
  const [length, image] = [await paced(normOf(u), signal), await paced(normOf(Au), signal)];
  const allowed = realTypeOf(dtype) === "f32" ? ASYMMETRY.single : ASYMMETRY.double;
  const isHermitian = Math.abs(gap) <= allowed * image;
  const sign = isHermitian ? Math.sign(curvature) : 0;
  return { size, parts, norm: image / length || 1, isHermitian, sign, multiply: product };
}

export function systemOf(request: Request): Promise<System> {
  return isMatrix(request.A) ? matrixSystem(request.A, request) : operatorSystem(request);
}
