// Walks a view along a row, and moves four of its elements between memory and lanes.
import { numberTypeOf } from "../../../compiler/value.js";
import { range } from "../../../kernels/text.js";
import type { Assembler, Variable } from "../../../kernels/wasm/assembler.js";
import {
  type Code,
  fromLanes,
  i32,
  load,
  loadLanes,
  loadSplat,
  type Operand,
  shuffle,
  type Size,
  store,
  storeLane,
} from "../../../kernels/wasm/instructions.js";
import { type DType, hostBytesOf, partsOf } from "../../../tensor/dtype.js";
import { LANES } from "./operators.js";

/** How a view's elements follow each other along a row. */
export type Pace = "packed" | "repeated" | "strided";

/** Four elements, counted from the cursor: the `index`th four, or any at all. */
export type Group = { readonly index: number } | { readonly elements: readonly Code[] };

export function elementsOf(group: Group): readonly Operand[] {
  return "elements" in group ? group.elements : range(LANES).map((i) => group.index * LANES + i);
}

const sizeOf = (dtype: DType): Size => (numberTypeOf(dtype) === "f64" ? 8 : 4);

/** One part of the elements at four addresses. */
export function gathered(dtype: DType, addresses: readonly Code[], part: number): Code[] {
  const size = sizeOf(dtype);
  const halves = size === 4 ? [addresses] : [addresses.slice(0, 2), addresses.slice(2)];
  return halves.map((each) => loadLanes(size, each, part * size));
}

export class Cursor {
  readonly #bytes: number;

  /** `at` and `step` are in bytes, or in elements for a view of positions. */
  constructor(
    readonly code: Assembler,
    readonly dtype: DType,
    readonly pace: Pace,
    readonly at: Variable,
    readonly step: Operand,
  ) {
    this.#bytes = hostBytesOf(dtype);
  }

  advance(elements: number): void {
    if (this.pace !== "repeated") this.code.advance(this.at, i32.mul(this.step, elements));
  }

  positions(group: Group): Code {
    return fromLanes("i32", this.#places(group));
  }

  load(group: Group, part: number): Code[] {
    const size = sizeOf(this.dtype);
    if (this.pace === "repeated")
      return range(size / 4).map(() => loadSplat(size, this.at, part * size));
    if (this.pace === "strided" || "elements" in group)
      return gathered(this.dtype, this.#places(group), part);
    const vectorAt = (i: number): Code =>
      load("v128", this.at, group.index * LANES * this.#bytes + 16 * i);
    if (partsOf(this.dtype) === 1) return range(size / 4).map(vectorAt);
    const picks = range(16 / size).map((i) => 2 * i + part);
    return range(size / 4).map((i) => shuffle(vectorAt(2 * i), vectorAt(2 * i + 1), picks));
  }

  /** @param parts the vectors of each part */
  store(group: Group, parts: readonly (readonly Code[])[]): void {
    const size = sizeOf(this.dtype);
    const width = 16 / size;
    if (this.pace !== "packed" || "elements" in group) {
      for (const [i, place] of this.#places(group).entries()) {
        for (const [part, vectors] of parts.entries()) {
          this.code.emit(
            storeLane(size, place, vectors[Math.floor(i / width)], i % width, part * size),
          );
        }
      }
      return;
    }
    const pairs = range(width).flatMap((i) => [i, width + i]);
    const interleaved = (re: Code, i: number): Code[] =>
      [pairs.slice(0, width), pairs.slice(width)].map((picks) => shuffle(re, parts[1][i], picks));
    const vectors = parts.length === 1 ? parts[0] : parts[0].flatMap((re, i) => interleaved(re, i));
    const first = group.index * LANES * this.#bytes;
    this.code.emit(vectors.map((each, i) => store("v128", this.at, each, first + 16 * i)));
  }

  #places(group: Group): Code[] {
    return elementsOf(group).map((element) => i32.add(this.at, i32.mul(element, this.step)));
  }
}
