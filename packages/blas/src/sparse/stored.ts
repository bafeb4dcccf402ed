// What lies behind a SparseMatrix: its structure, its values, and the index tensors that kernels read.
import { FlowError } from "@flow/core";
import type { Tensor } from "@flow/gpu";
import { adopt, allocateHost, partsOf, type View, viewOf } from "@flow/gpu/internal";
import type { Assembled } from "./assemble.js";
import type { SparseType, Structure } from "./structure.js";

export interface Contents {
  readonly structure: Structure;
  readonly values: Tensor;
  /** Whether `values` is the user's own tensor, which outlives the matrix. */
  readonly borrowed?: boolean;
  /** For each block, its place in `values`; undefined where they are in order. Only 1×1 blocks have it. */
  readonly order?: Uint32Array;
}

export class Stored {
  readonly values: Tensor;
  readonly dtype: SparseType;
  readonly #indexTensors = new Map<Uint32Array, Tensor>();
  /** Undefined once disposed, so that a matrix that is kept holds no memory. */
  #contents: Contents | undefined;

  constructor(contents: Contents) {
    this.values = contents.values;
    this.dtype = contents.values.dtype as SparseType;
    this.#contents = contents;
  }

  get structure(): Structure {
    return this.#contentsFor("capture").structure;
  }

  get order(): Uint32Array | undefined {
    return this.#contentsFor("capture").order;
  }

  /** `indices`, which must never change, as a tensor that is disposed with the matrix. */
  viewOf(indices: Uint32Array): View {
    if (!this.#indexTensors.has(indices)) {
      const name = `sparse indices[${indices.length}]`;
      this.#indexTensors.set(indices, adopt("u32", [indices.length], indices, name));
    }
    return viewOf(this.#indexTensors.get(indices)!);
  }

  requireAlive(caller: string): void {
    viewOf(this.#contentsFor(caller).values).storage.requireAlive(`${caller}: A.values`);
  }

  /** The values in the structure's order, as all work asked for so far leaves them. */
  async snapshot(caller: string): Promise<Assembled> {
    this.requireAlive(caller);
    const { structure, order, dtype } = this;
    const given = await this.values.read();
    if (!order) return { structure, values: given };
    const [values, parts] = [allocateHost(dtype, order.length), partsOf(dtype)];
    for (let at = 0; at < order.length; at++) {
      for (let part = 0; part < parts; part++) {
        values[at * parts + part] = given[order[at] * parts + part];
      }
    }
    return { structure, values };
  }

  dispose(): void {
    for (const indices of this.#indexTensors.values()) indices.dispose();
    this.#indexTensors.clear();
    if (this.#contents && !this.#contents.borrowed) this.values.dispose();
    this.#contents = undefined;
  }

  #contentsFor(caller: string): Contents {
    if (this.#contents) return this.#contents;
    throw new FlowError(
      "DISPOSED",
      `${caller}: the sparse matrix A has been disposed. Dispose of it after its last use.`,
    );
  }
}
