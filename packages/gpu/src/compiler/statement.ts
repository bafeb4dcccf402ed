// What operations are lowered to. A statement's views all have its shape, which has no axis of
// length 1, except that a view of one repeated element has no axes. Equal views are one object.
import type { DType } from "../tensor/dtype.js";
import type { Shape } from "../tensor/layout.js";
import { Storage, type View } from "../tensor/storage.js";
import type { NumberType, Reducer } from "./operators.js";
import type { Parts, Value } from "./value.js";

/** Storage that only a compiled program sees. */
export class Scratch extends Storage {
  constructor(
    dtype: DType,
    length: number,
    /**
     * `workspace`: an array that keeps its value from one pass of a loop to the next.
     * `temporary`: an array that each pass fills before it reads it.
     * `kept`: an array of zeros at a program's first run, that keeps its value from run to run.
     * `partials`: a reduction under way, in the back end's own format.
     */
    readonly role: "scalar" | "workspace" | "temporary" | "kept" | "partials",
  ) {
    super(dtype, length, "scratch");
  }
}

/** A single element. A back end may keep all of these, and partial results, under one binding. */
export function isScalar(storage: Storage): boolean {
  return storage instanceof Scratch ? storage.role === "scalar" : storage.length === 1;
}

export function needsBinding(storage: Storage): boolean {
  return !isScalar(storage) && !(storage instanceof Scratch && storage.role === "partials");
}

export interface Store {
  readonly target: View;
  readonly parts: Parts;
}

/** A running reduction. Each element adds all of `inputs` to it. */
export interface Tally {
  readonly reducer: Reducer;
  readonly type: NumberType;
  readonly inputs: readonly Value[];
  /** For a `min` of u32s: only the first input counts, and the least keeps the second with it. */
  readonly carries?: boolean;
}

/** Work such as a matrix product, whose every result depends on many elements of its inputs. */
export interface Product {
  /** See kinds.ts for those that a back end may take over. */
  readonly kind: string;
  readonly inputs: readonly View[];
  readonly flops: number;
  /** How many buffers its last kernel binds by itself. */
  readonly bindings: number;
  /** Whether its last kernel can take reductions of its results: see `Epilogue.maxGroups`. */
  readonly reducible?: boolean;
}

/** Work that the compiler cannot see into. */
export interface Routine {
  readonly kind: string;
  readonly operands: readonly RoutineOperand[];
  readonly flops?: number;
}

export interface RoutineOperand {
  readonly view: View;
  readonly access: "read" | "update" | "overwrite";
}

export type Work =
  /** Computes all the values, then stores them. */
  | { readonly kind: "assign"; readonly stores: readonly Store[] }
  /** Reduces every element into partial results. */
  | { readonly kind: "tally"; readonly tally: Tally; readonly partials: Storage }
  /** Reduces along `axes`, with a tally for each part of `target`, which repeats along them. */
  | {
      readonly kind: "fold";
      readonly axes: readonly number[];
      readonly tallies: readonly Tally[];
      readonly target: View;
    }
  /** `stores` load the product's values from `result`, which a back end need not allocate. */
  | {
      readonly kind: "product";
      readonly product: Product;
      readonly result: View;
      /** The shape with its axes of length 1, as the product's generators know it. */
      readonly fullShape: Shape;
      readonly stores: readonly Store[];
    }
  | { readonly kind: "routine"; readonly routine: Routine };

export interface Touch {
  readonly view: View;
  readonly writes: boolean;
  /** Each element is touched only while its own position in the shape is being worked on. */
  readonly aligned: boolean;
}

export type Statement = Work & {
  readonly shape: Shape;
  /** An i32 scalar. While it is 0, the statement has no effect. */
  readonly guard: View | undefined;
  /** The position of its operation in the capture; undefined for the upkeep of loops. */
  readonly origin: number | undefined;
  /** Reads come before writes. */
  readonly touches: readonly Touch[];
  readonly cost: number;
};

export interface Loop<Item> {
  readonly kind: "loop";
  readonly body: Block<Item>;
  readonly max: number;
  /** An i32 scalar. Once it is 0 after a pass, further passes have no effect. */
  readonly proceed: View | undefined;
}

export type Block<Item> = readonly (Item | Loop<Item>)[];

export function isLoop<Item extends object>(item: Item | Loop<Item>): item is Loop<Item> {
  return "kind" in item && item.kind === "loop";
}

export function isScalarWork(statement: Statement): boolean {
  return statement.kind === "assign" && statement.shape.length === 0;
}

/** Replaces each stretch of items that no loop interrupts, at every depth. */
export function mapStretches<From extends object, To>(
  block: Block<From>,
  map: (stretch: From[], repeats: boolean) => readonly To[],
  repeats = false,
): Block<To> {
  const pieces: Block<To>[] = [];
  let stretch: From[] = [];
  for (const item of block) {
    if (isLoop(item)) {
      pieces.push(map(stretch, repeats), [{ ...item, body: mapStretches(item.body, map, true) }]);
      stretch = [];
    } else {
      stretch.push(item);
    }
  }
  pieces.push(map(stretch, repeats));
  return pieces.flat();
}

/** Every item, in order, with loops opened. */
export function itemsOf<Item extends object>(block: Block<Item>): Item[] {
  return block.flatMap((item) => (isLoop(item) ? itemsOf(item.body) : [item]));
}
