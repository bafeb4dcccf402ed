// f16 values lie in Float32Arrays on the host, and in 16 bits on a GPU.
import { getFloat16 } from "@petamoriken/float16";

let valuesByBits: Float32Array | undefined;

export function widenHalves(halves: Uint16Array, into: Float32Array): void {
  if (!valuesByBits) {
    const all = new DataView(Uint16Array.from({ length: 2 ** 16 }, (_, bits) => bits).buffer);
    valuesByBits = Float32Array.from({ length: 2 ** 16 }, (_, bits) =>
      getFloat16(all, 2 * bits, true),
    );
  }
  for (let i = 0; i < into.length; i++) into[i] = valuesByBits[halves[i]];
}

/** The values are f16 already, so nothing is rounded and the bits only move. */
export function narrowHalves(values: Float32Array, into: Uint16Array): void {
  const words = new Uint32Array(values.buffer, values.byteOffset, values.length);
  for (let i = 0; i < words.length; i++) {
    const magnitude = Math.abs(values[i]);
    let bits = ((words[i] & 0x7fffffff) >>> 13) - ((127 - 15) << 10);
    if (magnitude < 2 ** -14) bits = magnitude * 2 ** 24;
    else if (!(magnitude < Infinity)) bits = magnitude === Infinity ? 0x7c00 : 0x7e00;
    into[i] = ((words[i] >>> 16) & 0x8000) | bits;
  }
}
