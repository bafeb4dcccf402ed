// Reference BLAS itself, as Debian's libblas3 has it.
import { existsSync, readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { tensor } from "@flow/gpu";
import { isComplex, realTypeOf, ROUNDOFF } from "../../../../test/support/numbers.js";

// Not the libblas.so.3 on the search path, which may be another maker's.
const folders = existsSync("/usr/lib") ? readdirSync("/usr/lib") : [];
const path = folders.map((name) => `/usr/lib/${name}/blas/libblas.so.3`).find(existsSync);
let library;

/** Skips the suite whose mocha context this is, or fails under CI. */
export function requireNetlib(context) {
  if (globalThis.Deno) context.skip();
  if (path) return void (library ??= createRequire(import.meta.url)("koffi").load(path));
  const problem = "Reference BLAS is missing. Install it with: apt-get install libblas3";
  if (process.env.CI === "true") throw new Error(problem);
  console.warn(`SKIPPED: ${problem}`);
  context.skip();
}

export const PREFIXES = { f32: "s", f64: "d", c64: "c", c128: "z" };

export const numbersOf = (dtype, list) =>
  (realTypeOf(dtype) === "f32" ? Float32Array : Float64Array).from(list);

/** Complex elements are two numbers each. */
export const tensorOf = (dtype, numbers) =>
  tensor(numbers, { dtype, shape: [numbers.length / (isComplex(dtype) ? 2 : 1)] });

/** Calls Fortran: a plain number is an integer, and each string's length follows all the arguments. */
export function callNetlib(name, args, result = "void") {
  const strings = args.filter((value) => typeof value === "string");
  const pointers = args.map((value) =>
    typeof value === "string"
      ? Buffer.from(value)
      : typeof value === "number"
        ? Int32Array.of(value)
        : value,
  );
  const types = [...args.map(() => "void *"), ...strings.map(() => "size_t")];
  return library.func(`${name}_`, result, types)(...pointers, ...strings.map(() => 1));
}

/** NaN must be matched by NaN. Each error is judged against `scale`, or else its own number. */
export function requireSame(what, dtype, actual, wanted, roundings, scale) {
  for (const [i, value] of wanted.entries()) {
    const slack = roundings * ROUNDOFF[dtype] * (scale ?? Math.abs(value));
    if (Object.is(actual[i], value) || Math.abs(actual[i] - value) <= slack) continue;
    throw new Error(`${what}: number ${i} is ${actual[i]}, but reference BLAS gives ${value}`);
  }
}
