// Moves f32s or f64s between memory and the two f64 lanes in which products keep their sums.
import { type DType, hostBytesOf, partsOf } from "../../tensor/dtype.js";
import {
  type Code,
  f32x4,
  f64x2,
  i32,
  load,
  loadLanes,
  loadSplat,
  type Operand,
  type Size,
  store,
  storeLane,
} from "./instructions.js";

export class Doubles {
  /** Of one real number in memory. */
  readonly size: Size;

  constructor(dtype: DType) {
    this.size = (hostBytesOf(dtype) / partsOf(dtype)) as Size;
  }

  /** A lane from each of one or two addresses. A spare lane is zero. */
  gather(addresses: readonly Code[], offset = 0): Code {
    return this.#widened(loadLanes(this.size, addresses, offset));
  }

  /** Two numbers that lie `step` bytes apart. Neighbours, which one load fetches, have no step. */
  pair(address: Code, offset = 0, step?: Operand): Code {
    if (step !== undefined) return this.gather([address, i32.add(address, step)], offset);
    if (this.size === 8) return load("v128", address, offset);
    return f64x2.promote(loadLanes(8, [address], offset));
  }

  splat(address: Code, offset = 0): Code {
    return this.#widened(loadSplat(this.size, address, offset));
  }

  /** Rounds the first `count` lanes, and stores them as neighbours. */
  store(count: 1 | 2, address: Code, lanes: Code, offset = 0): Code {
    const [bytes, rounded] = [count * this.size, this.size === 4 ? f32x4.demote(lanes) : lanes];
    if (bytes === 16) return store("v128", address, rounded, offset);
    return storeLane(bytes as Size, address, rounded, 0, offset);
  }

  #widened(lanes: Code): Code {
    return this.size === 4 ? f64x2.promote(lanes) : lanes;
  }
}
