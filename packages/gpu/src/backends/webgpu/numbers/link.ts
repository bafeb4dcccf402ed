// Gives a kernel just the library code that it uses, since drivers take their time over all of it.

import { conversions } from "./library/conversions.js";
import { f32Basics } from "./library/f32-basics.js";
import { f32Division } from "./library/f32-division.js";
import { f32Exponentials } from "./library/f32-exponentials.js";
import { f32Pairs } from "./library/f32-pairs.js";
import { f32Trigonometry } from "./library/f32-trigonometry.js";
import { f64Arithmetic } from "./library/f64-arithmetic.js";
import { f64Basics } from "./library/f64-basics.js";
import { f64Division } from "./library/f64-division.js";
import { f64Exponentials } from "./library/f64-exponentials.js";
import { f64Parts } from "./library/f64-parts.js";
import { f64Trigonometry } from "./library/f64-trigonometry.js";
import { longFloats } from "./library/long-floats.js";
import { reductions } from "./library/reductions.js";
import { remainders } from "./library/remainders.js";
import { series } from "./library/series.js";
import { wideIntegers } from "./library/wide-integers.js";

type Definitions = ReadonlyMap<string, string>;

const SOURCES = [
  wideIntegers,
  f32Basics,
  f32Pairs,
  f32Division,
  f32Exponentials,
  f32Trigonometry,
  f64Basics,
  f64Parts,
  f64Arithmetic,
  f64Division,
  longFloats,
  f64Exponentials,
  f64Trigonometry,
  remainders,
  conversions,
  reductions,
];

const libraryName = /\bflow_\w+/g;
let library: Definitions | undefined;

function withoutComments(code: string): string {
  return code.replace(/ *\/\/.*/g, "");
}

/** A definition starts at the left margin, and the first library name in it is its own. */
function splitDefinitions(sources: readonly string[]): Definitions {
  const lines = withoutComments(sources.join("\n")).replace(/\n+/g, "\n").trim();
  const definitions = lines.split(/\n(?=fn |struct |const )/);
  return new Map(definitions.map((text) => [text.match(libraryName)![0], text]));
}

/** `code`, followed by the library definitions that it mentions, and those that they mention. */
export function linkLibrary(code: string): string {
  library ??= splitDefinitions([...SOURCES, series()]);
  // Iterating over a set also visits what is added on the way.
  const pieces = new Set([code]);
  for (const piece of pieces) {
    for (const name of withoutComments(piece).match(libraryName) ?? []) {
      const definition = library.get(name);
      if (definition) pieces.add(definition);
    }
  }
  return [...pieces].join("\n");
}
