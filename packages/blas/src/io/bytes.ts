import { invalid, requireAttached } from "@flow/gpu/internal";

export type Bytes = ArrayBufferLike | ArrayBufferView;

/** The bytes of a buffer or of a view, uncopied. `wanted` describes them in the error. */
export function bytesOf(caller: string, name: string, wanted: string, source: unknown): Uint8Array {
  // By its tag, so that a shared buffer and one from another realm pass too.
  const isBuffer = Object.prototype.toString.call(source).endsWith("ArrayBuffer]");
  if (!isBuffer && !ArrayBuffer.isView(source)) throw invalid(caller, name, wanted, source);
  const buffer = ArrayBuffer.isView(source) ? source.buffer : (source as ArrayBuffer);
  requireAttached(caller, name, buffer);
  return ArrayBuffer.isView(source)
    ? new Uint8Array(buffer, source.byteOffset, source.byteLength)
    : new Uint8Array(buffer);
}

export function hasAt(bytes: Uint8Array, at: number, magic: string): boolean {
  return String.fromCharCode(...bytes.subarray(at, at + magic.length)) === magic;
}
