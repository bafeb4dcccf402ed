// Random programs over overlapping views: instructions, and loops and conditions around them.
import { assign, repeat, when } from "@flow/gpu";
import { isComplex, seeded } from "../support/numbers.js";
import { INDEXED } from "./indexed.js";
import { INSTRUCTIONS } from "./instructions.js";
import { Places } from "./places.js";
import { orFormula } from "./terms.js";

const COMMON = ["axpy", "formula", "scalars", "dot"];
const isSet = (flag) => flag.get()[0][0] !== 0;

function kindsFor(dtype, depth) {
  const kinds = [...COMMON, ...COMMON, "comparison", "argmax", "copy", "swap", "fold", "wide"];
  kinds.push("term", "term", "term", "check", "scatter", "scatter", "scan", "random");
  if (!isComplex(dtype)) kinds.push("sort", "topk");
  if (dtype !== "i32") kinds.push("gemm", "gemv", "ger", "average");
  if (dtype !== "i32" && dtype !== "f16") kinds.push("sparse");
  if (dtype === "i32" || dtype === "f32") kinds.push("kernel");
  if (depth > 0) kinds.push("when", "when", "when", "times", "times", "until", "until");
  return kinds;
}

/** Like an instruction, but of several. `depth` bounds the nesting. */
function block(places, length, depth) {
  const body = Array.from({ length }, () => {
    const kind = places.random.pick(kindsFor(places.dtype, depth));
    const instruction = INSTRUCTIONS[kind] ?? INDEXED[kind];
    if (instruction) return instruction(places);
    return STRUCTURES[kind](places, block(places, places.random.integer(1, 4), depth - 1));
  });
  return {
    operation: body.map(({ operation }) => operation),
    perform: () => body.forEach(({ perform }) => perform()),
  };
}

const STRUCTURES = {
  when(places, body) {
    const flag = orFormula(places, places.realScalar());
    return {
      operation: when(flag.view, body.operation),
      perform: () => isSet(flag) && body.perform(),
    };
  },

  times({ random }, body) {
    const times = random.integer(0, 3);
    return {
      operation: repeat(body.operation, { times }),
      perform: () => Array.from({ length: times }, body.perform),
    };
  },

  until(places, body) {
    const [flag, count] = [places.realScalar(), places.realScalar()];
    const [max, clears] = [places.random.pick([0, 1, 3, 20]), places.random() < 0.7];
    const test = orFormula(places, flag);
    const loop = repeat(body.operation, { until: test.view, max, count: count.view });
    return {
      operation: [clears ? assign(flag.view, 0) : [], loop],
      perform() {
        if (clears) flag.set([[0, 0]]);
        count.set([[0, 0]]);
        for (let passes = 1; passes <= max && !isSet(test); passes++) {
          body.perform();
          count.set([[passes, 0]]);
        }
      },
    };
  },
};

/** `perform` does to `places.arrays` what `operation` does to `places.tensors`, or throws a `Failure`. */
export function randomProgram(seed, dtype) {
  const places = new Places(seeded(seed), dtype);
  return { places, ...block(places, places.random.integer(3, 9), 2) };
}
