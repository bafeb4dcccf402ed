// Which elements of a spoiled storage still hold no valid data. Sound storages never come here.
import { forEachRow, type Layout, mergeAxes, sizeOf } from "./layout.js";

/** The layouts that have been overwritten since the failure, latest first. */
interface Repair {
  readonly layout: Layout;
  readonly earlier: Repair | undefined;
}

function forEachElement(layout: Layout, visit: (element: number) => void): void {
  if (sizeOf(layout.shape) === 0) return;
  const axes = [...layout.shape.keys()].filter((axis) => layout.strides[axis] !== 0);
  const walk = mergeAxes(layout.shape, [layout], axes);
  const [length, step] = [walk.shape.at(-1)!, walk.strides[0].at(-1)!];
  forEachRow(walk, [layout.offset], ([first]) => {
    for (let i = 0; i < length; i++) visit(first + i * step);
  });
}

/** Sets the bit of each element, and gives how many were not yet set. */
function mark(bits: Uint8Array, layout: Layout): number {
  let marked = 0;
  forEachElement(layout, (element) => {
    marked += ~(bits[element >>> 3] >>> (element & 7)) & 1;
    bits[element >>> 3] |= 1 << (element & 7);
  });
  return marked;
}

/** A value: work that is still under way is judged by the damage that it met. */
export class Damage {
  /** A bit for each repaired element. `without` hands it on, to spare a copy for every piece. */
  #bits: Uint8Array | undefined;

  constructor(
    readonly error: unknown,
    readonly length: number,
    readonly remaining = length,
    readonly repairs?: Repair,
  ) {}

  get isTotal(): boolean {
    return !this.repairs;
  }

  affects(layout: Layout): boolean {
    if (this.isTotal) return true;
    const bits = this.#repairedBits();
    let allRepaired = 1;
    forEachElement(layout, (element) => (allRepaired &= bits[element >>> 3] >>> (element & 7)));
    return !allRepaired;
  }

  /** What is left once `layout`, which holds no element twice but by a stride of 0, is overwritten. */
  without({ shape, strides, offset }: Layout): Damage | undefined {
    if (sizeOf(shape.filter((_, axis) => strides[axis] !== 0)) === this.length) return undefined;
    const [layout, bits] = [{ shape, strides, offset }, this.#repairedBits()];
    const remaining = this.remaining - mark(bits, layout);
    if (remaining === this.remaining) return this;
    this.#bits = undefined;
    if (remaining === 0) return undefined;
    const rest = new Damage(this.error, this.length, remaining, { layout, earlier: this.repairs });
    rest.#bits = bits;
    return rest;
  }

  #repairedBits(): Uint8Array {
    if (this.#bits) return this.#bits;
    const bits = new Uint8Array(Math.ceil(this.length / 8));
    for (let repair = this.repairs; repair; repair = repair.earlier) mark(bits, repair.layout);
    return (this.#bits = bits);
  }
}
