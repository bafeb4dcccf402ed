// What Flow's preconditioners share: checks, following new values in place, and disposal.
import { FlowError } from "@flow/core";
import { assign, type DType, type Operation, type Operations, type Tensor } from "@flow/gpu";
import {
  disposeSymbol,
  formatShape,
  type HostArray,
  range,
  requireOutput,
  requireTensor,
  sameShape,
  typeMismatch,
  warnOfExtras,
  withWorkspace,
  type Workspace,
} from "@flow/gpu/internal";
import { shapeMismatch } from "../../checks.js";
import { requireTypeOfMatrix } from "../../sparse/checks.js";
import type { SparseType } from "../../sparse/structure.js";
import type { MatrixPreconditioner } from "../preconditioner.js";
import { type Paced, paced } from "../setup/pacing.js";
import type { Rows } from "../setup/rows.js";
import { type Matrix, requireSquareMatrix, rowsOf } from "../setup/snapshot.js";

export type Write = readonly [target: Tensor, data: HostArray];

/** One kind of preconditioner, set up. */
export interface Method {
  /** For vectors that have been checked, and may be the same. */
  apply(r: Tensor, z: Tensor, workspace: Workspace): Operations;
  /** What to write so that it follows these values, which have the first ones' pattern. */
  follow(A: Rows): Paced<Write[]>;
  readonly owned: readonly { dispose(): void }[];
}

/** For callers inside the package. */
export interface Circumstances {
  readonly signal?: AbortSignal;
  /** What `rowsOf` gave for A. `amg` keeps their values as its own, which its `update` overwrites. */
  readonly rows?: Rows;
}

class Prepared implements MatrixPreconditioner {
  readonly #name: string;
  readonly #dtype: SparseType;
  readonly #size: number;
  /** Undefined once disposed, so that one that is kept holds no memory. */
  #state: { readonly A: Matrix; readonly method: Method } | undefined;
  readonly #disposal = new AbortController();
  #updatesBegun = 0;
  #updateInForce = 0;

  constructor(name: string, A: Matrix, dtype: SparseType, method: Method) {
    this.#name = name;
    this.#dtype = dtype;
    this.#size = A.shape[0];
    this.#state = { A, method };
  }

  get [Symbol.toStringTag](): string {
    return "Preconditioner";
  }

  apply(r: Tensor, z: Tensor): Operation {
    const caller = `${this.#name}.apply`;
    warnOfExtras(caller, arguments, 2);
    this.#alive(caller);
    requireTensor(caller, "r", r);
    if (r.dtype !== this.#dtype) throw ofAnotherType(caller, this.#dtype, r.dtype);
    requireTypeOfMatrix(caller, this.#dtype, { z });
    requireOutput(caller, "z", z);
    if (r.shape[0] !== this.#size || r.shape.length > 2 || !sameShape(r.shape, z.shape)) {
      throw shapeMismatch(
        caller,
        `r is ${formatShape(r.shape)} and z is ${formatShape(z.shape)}, but both must be ` +
          `[${this.#size}], as A has so many rows, or have the same number of such columns.`,
      );
    }
    return withWorkspace(this.#name, (workspace) => {
      const { method } = this.#alive(this.#name);
      if (r.size === 0) return [];
      if (r.shape.length === 1) return method.apply(r, z, workspace);
      // One column of z may be another of r.
      const copy = workspace(r.dtype, r.T.shape);
      const columns = range(r.shape[1]).map((j) => method.apply(copy.at(j), z.T.at(j), workspace));
      return [assign(copy, r.T), columns];
    });
  }

  async update(): Promise<void> {
    const caller = `${this.#name}.update`;
    warnOfExtras(
      caller,
      arguments,
      0,
      "It follows the values of the matrix that it was made from.",
    );
    const { A, method } = this.#alive(caller);
    const [number, { signal }] = [++this.#updatesBegun, this.#disposal];
    const writes = await paced(method.follow(await rowsOf(caller, A, signal)), signal);
    signal.throwIfAborted();
    if (number < this.#updateInForce) return;
    this.#updateInForce = number;
    // All in one go, so that no run sees a part of them.
    await Promise.all(writes.map(([target, data]) => target.write(data)));
  }

  dispose(): void {
    warnOfExtras(`${this.#name}.dispose`, arguments, 0);
    for (const each of this.#state?.method.owned ?? []) each.dispose();
    this.#state = undefined;
    if (this.#updatesBegun > 0) this.#disposal.abort(disposed(`${this.#name}.update`));
  }

  [disposeSymbol](): void {
    this.dispose();
  }

  #alive(caller: string): { A: Matrix; method: Method } {
    if (this.#state) return this.#state;
    throw disposed(caller);
  }
}

/** r is often a solver's own vector, which the user cannot convert. */
function ofAnotherType(caller: string, own: SparseType, given: DType): FlowError {
  return typeMismatch(
    caller,
    `it was made from a matrix in ${own}, but r is ${given}; they must have one type. In a solver, r has the ` +
      "type of the work. Make the preconditioner from a matrix in that type: A.astype converts a sparse one.",
  );
}

function disposed(caller: string): FlowError {
  const problem = "the preconditioner has been disposed. Dispose of it after its last use.";
  return new FlowError("DISPOSED", `${caller}: ${problem}`);
}

export async function prepare(
  name: string,
  A: Matrix,
  setUp: (rows: Rows, dtype: SparseType) => Paced<Method>,
  { signal, rows }: Circumstances,
): Promise<MatrixPreconditioner> {
  const dtype = requireSquareMatrix(name, A);
  const method = await paced(setUp(rows ?? (await rowsOf(name, A, signal)), dtype), signal);
  return new Prepared(name, A, dtype, method);
}
