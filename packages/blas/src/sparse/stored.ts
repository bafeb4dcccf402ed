// What lies behind a SparseMatrix: its structure, its values, and the index tensors that kernels read.
import { FlowError } from "@flow/core";
import type { Tensor } from "@flow/gpu";
import { adopt, allocateHost, isComplex, partsOf, type View, viewOf } from "@flow/gpu/internal";
import type { Assembled } from "./assemble.js";
import { type Gathering, merged, transposed } from "./gathering.js";
import type { SparseType, Structure } from "./structure.js";
import { asPackedVector, gatheredValues } from "./values.js";

export interface Contents {
  readonly structure: Structure;
  readonly values: Tensor;
  /** Whether `values` is the user's own tensor, which outlives the matrix. */
  readonly borrowed?: boolean;
  /** For each block, its place in `values`; undefined where they are in order. Only 1×1 blocks have it. */
  readonly order?: Uint32Array;
}

export interface SparseProductOptions {
  /** Multiplies by the transpose of A. */
  transpose?: boolean;
  /** Uses the complex conjugate of A. With `transpose`, that is its conjugate transpose. */
  conjA?: boolean;
}

/** The matrix, or its transpose or conjugate, as products read it. */
export interface Arranged {
  readonly structure: Structure;
  /** A packed vector of values in the structure's order. If that is a copy, `A.values` follows. */
  readonly inputs: readonly View[];
}

export class Stored {
  readonly values: Tensor;
  readonly dtype: SparseType;
  readonly #indexTensors = new Map<Uint32Array, Tensor>();
  /** Keyed by whether it is the transpose's. */
  readonly #gatherings = new Map<boolean, Gathering>();
  readonly #arrangements = new Map<string, Arranged>();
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

  /** Made at first need, and shared by all products. */
  arranged({ transpose = false, conjA = false }: SparseProductOptions = {}): Arranged {
    const conjugate = conjA && isComplex(this.dtype);
    const key = `${transpose} ${conjugate}`;
    if (!this.#arrangements.has(key)) {
      this.#arrangements.set(key, this.#arrange(this.#gathering(transpose), conjugate));
    }
    return this.#arrangements.get(key)!;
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
    for (const { inputs } of this.#arrangements.values()) {
      if (inputs[0].storage !== viewOf(this.values).storage) inputs[0].storage.dispose();
    }
    for (const known of [this.#indexTensors, this.#gatherings, this.#arrangements]) known.clear();
    if (this.#contents && !this.#contents.borrowed) this.values.dispose();
    this.#contents = undefined;
  }

  #gathering(transpose: boolean): Gathering {
    const { structure, order } = this;
    if (!this.#gatherings.has(transpose)) {
      const plain = (): Gathering => (order ? merged(structure, order) : { structure });
      this.#gatherings.set(transpose, transpose ? transposed(structure, order) : plain());
    }
    return this.#gatherings.get(transpose)!;
  }

  #arrange({ structure, order, starts }: Gathering, conjugate: boolean): Arranged {
    const values = viewOf(this.values);
    const direct = !order && !conjugate && asPackedVector(values);
    if (direct) return { structure, inputs: [direct] };
    const copy = gatheredValues(values, {
      blocks: structure.colInd.length,
      area: structure.block[0] * structure.block[1],
      order: order && this.viewOf(order),
      starts: starts && this.viewOf(starts),
      conjugate,
    });
    return { structure, inputs: [copy, values] };
  }

  #contentsFor(caller: string): Contents {
    if (this.#contents) return this.#contents;
    throw new FlowError(
      "DISPOSED",
      `${caller}: the sparse matrix A has been disposed. Dispose of it after its last use.`,
    );
  }
}
