// The numbers of kernels/philox.ts, on the host.
import { f16round } from "@petamoriken/float16";
import { type Distribution, numbersInBlock, PHILOX, radiusFactorOf } from "../../kernels/philox.js";
import { inPieces, type Paced } from "../../pacing.js";
import { type DType, isInteger } from "../../tensor/dtype.js";
import type { Storage } from "../../tensor/storage.js";

function highProduct(a: number, b: number): number {
  const lower = (Math.imul(a >>> 16, b & 0xffff) + (Math.imul(a & 0xffff, b & 0xffff) >>> 16)) | 0;
  const upper = (Math.imul(a & 0xffff, b >>> 16) + (lower & 0xffff)) | 0;
  return (Math.imul(a >>> 16, b >>> 16) + (lower >>> 16) + (upper >>> 16)) | 0;
}

function makeBlock(words: Uint32Array, block: number, state: Int32Array): void {
  const { rounds, multipliers, keySteps } = PHILOX;
  const m0 = multipliers[0] | 0;
  const m1 = multipliers[1] | 0;
  let key0 = state[0];
  let key1 = state[1];
  let w0 = block | 0;
  let w1 = 0;
  let w2 = state[2];
  let w3 = state[3];
  for (let round = 0; round < rounds; round++) {
    const next0 = highProduct(m1, w2) ^ w1 ^ key0;
    const next2 = highProduct(m0, w0) ^ w3 ^ key1;
    w1 = Math.imul(m1, w2);
    w3 = Math.imul(m0, w0);
    w0 = next0;
    w2 = next2;
    key0 = (key0 + (keySteps[0] | 0)) | 0;
    key1 = (key1 + (keySteps[1] | 0)) | 0;
  }
  words[0] = w0;
  words[1] = w1;
  words[2] = w2;
  words[3] = w3;
}

/** Gives number `i` of a block. */
type Draw = (words: Uint32Array, i: number) => number;

function uniform(dtype: DType): Draw {
  if (isInteger(dtype)) return (words, i) => words[i];
  if (dtype === "f16") return (words, i) => (words[i] >>> 21) * 2 ** -11;
  if (numbersInBlock(dtype) === 4) return (words, i) => (words[i] >>> 8) * 2 ** -24;
  return (words, i) => words[2 * i] * 2 ** -32 + (words[2 * i + 1] >>> 11) * 2 ** -53;
}

function normal(dtype: DType): Draw {
  const isDouble = numbersInBlock(dtype) === 2;
  const draw = uniform(isDouble ? "f64" : "f32");
  const factor = radiusFactorOf(dtype);
  let [radius, angle] = [0, 0];
  return (words, i) => {
    if (i % 2 === 0) {
      const u = isDouble ? 1 - draw(words, i) : Math.fround((words[i] | 1) >>> 0) * 2 ** -32;
      radius = Math.sqrt(factor * Math.log(u));
      angle = draw(words, i + 1) * (2 * Math.PI);
    }
    const number = radius * (i % 2 === 0 ? Math.cos(angle) : Math.sin(angle));
    return dtype === "f16" ? f16round(number) : number;
  };
}

export function randomOnHost(out: Storage, state: Storage, distribution: Distribution): Paced {
  const { dtype, host: numbers } = out;
  const draw = distribution === "uniform" ? uniform(dtype) : normal(dtype);
  const inBlock = numbersInBlock(dtype);
  const [words, stateWords] = [new Uint32Array(4), Int32Array.from(state.host)];
  function fill(from: number, to: number): void {
    for (let block = from, at = from * inBlock; block < to; block++) {
      makeBlock(words, block, stateWords);
      for (let i = 0; i < inBlock && at < numbers.length; i++) numbers[at++] = draw(words, i);
    }
  }
  return inPieces(Math.ceil(numbers.length / inBlock), fill, 32);
}
