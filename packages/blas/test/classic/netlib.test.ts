// Levels 2 and 3 against reference BLAS. Whatever a routine must not use holds NaN.
import * as classic from "@flow/blas/classic";
import { scalar } from "@flow/gpu";
import { expect } from "chai";
import { BOTH, describeOn } from "../../../../test/support/devices.js";
import { isComplex, realTypeOf, seeded } from "../../../../test/support/numbers.js";
import { callNetlib, numbersOf, PREFIXES, requireNetlib, requireSame, tensorOf } from "./netlib.js";
import { isArray, LETTERS, SIGNATURES, smallCall, typesOf } from "./signatures.js";

const ROUTINES = { ...classic };

const EFFORT = Number(process.env.FLOW_EFFORT ?? 1);

const outputOf = (name) =>
  /^t..m$/.test(name)
    ? "B"
    : name[0] === "t"
      ? "x"
      : name.endsWith("v")
        ? "y"
        : /[mk]$/.test(name)
          ? "C"
          : name[1] === "p"
            ? "AP"
            : "A";

const isRealFactor = (name, factor) =>
  factor === "alpha" ? /^(her|hpr|herk)$/.test(name) : /^her2?k$/.test(name);

function lettersOf(name, dtype, parameter) {
  if (parameter !== "trans" || !name.endsWith("k") || !isComplex(dtype)) return LETTERS[parameter];
  return name[0] === "h" ? "NC" : "NT";
}

/** The rows and columns of a matrix as it is stored. */
function shapeOf(name, parameter, { m, n, k, side, trans, transA, transB }) {
  const stored = (letter, shape) => (letter === "N" ? shape : shape.toReversed());
  if (name === "gemm")
    return { A: stored(transA, [m, k]), B: stored(transB, [k, n]), C: [m, n] }[parameter];
  if (name.endsWith("k")) return parameter === "C" ? [n, n] : stored(trans, [n, k]);
  if (side && parameter === "A") return side === "L" ? [m, m] : [n, n];
  return [m ?? n, n];
}

/** Gives an array's length and the cells that count, as [position, row, column]. It sets the stride in `given`. */
function layOut(random, name, parameter, given) {
  const { m, n, trans, uplo } = given;
  if (parameter === "x" || parameter === "y") {
    const length = m !== undefined && (parameter === "x") === (trans !== "N") ? m : n;
    const step = Math.abs((given[`inc${parameter}`] = random.pick([1, 2, -1, -2])));
    return { length: length * step + 1, cells: Array.from({ length }, (_, i) => [i * step]) };
  }
  const [rows, columns] = shapeOf(name, parameter, given);
  const isTriangle = uplo && (name.endsWith("k") ? parameter === "C" : parameter[0] === "A");
  const reach = name[1] === "b" ? given.k : Infinity;
  const [below, above] = isTriangle
    ? uplo === "U"
      ? [0, reach]
      : [reach, 0]
    : [given.kl ?? Infinity, given.ku ?? Infinity];
  const leading = Math.max(1, name[1] === "b" ? below + above + 1 : rows) + random.integer(0, 2);
  given[`ld${parameter.toLowerCase()}`] = leading;
  const cells = [];
  for (let j = 0; j < columns; j++) {
    for (let i = Math.max(0, j - above); i < Math.min(rows, j + below + 1); i++) {
      const position =
        parameter === "AP" ? cells.length : j * leading + (name[1] === "b" ? above + i - j : i);
      cells.push([position, i, j]);
    }
  }
  return { length: (parameter === "AP" ? cells.length : leading * columns) + 1, cells, isTriangle };
}

function arrayFor(random, name, dtype, parameter, given) {
  const { length, cells, isTriangle } = layOut(random, name, parameter, given);
  const parts = isComplex(dtype) ? 2 : 1;
  const numbers = numbersOf(dtype, Array(parts * length).fill(NaN));
  const isOutput = parameter === outputOf(name);
  const factor = isOutput
    ? given.side && name[0] === "t"
      ? given.alpha
      : given.beta
    : given.alpha;
  if (factor?.every((part) => part === 0)) return numbers;
  for (const [position, i, j] of cells) {
    const isDiagonal = isTriangle && i === j;
    if (isDiagonal && given.diag === "U") continue;
    const size = isTriangle && given.diag && !isDiagonal ? 1 / Math.sqrt(cells.length) : 1;
    numbers[parts * position] = size * (2 * random() - 1) + (isDiagonal ? 3 : 0);
    if (parts === 2 && !(isDiagonal && name[0] === "h"))
      numbers[2 * position + 1] = size * (2 * random() - 1);
  }
  return numbers;
}

function argumentsFor(random, name, dtype, sizes, specials) {
  const given = {};
  for (const parameter of SIGNATURES[name]) {
    if (parameter in LETTERS) given[parameter] = random.pick(lettersOf(name, dtype, parameter));
    else if (/^(m|n|k|kl|ku)$/.test(parameter))
      given[parameter] = random.pick(sizes[parameter] ?? sizes.k);
    else if (/^(alpha|beta)$/.test(parameter)) {
      const im = isComplex(dtype) && !isRealFactor(name, parameter) ? -0.75 : 0;
      given[parameter] = numbersOf(dtype, random.pick([[0.7, im], [-1.25, im], ...specials]));
    }
  }
  for (const parameter of SIGNATURES[name].filter(isArray))
    given[parameter] = arrayFor(random, name, dtype, parameter, given);
  return given;
}

async function compare(device, name, dtype, given, { onDevice = false } = {}) {
  const forFlow = (parameter, value = given[parameter]) => {
    if (isArray(parameter)) return tensorOf(dtype, value);
    if (typeof value !== "object") return value;
    const type = isRealFactor(name, parameter) ? realTypeOf(dtype) : dtype;
    const number = isComplex(type) ? { re: value[0], im: value[1] } : value[0];
    return onDevice ? scalar(number, { dtype: type }) : number;
  };
  const parameters = SIGNATURES[name];
  const args = parameters.map((parameter) => forFlow(parameter));
  await device.run(ROUTINES[name](...args));
  callNetlib(
    PREFIXES[dtype] + name,
    parameters.map((parameter) => given[parameter]),
  );
  const call = `${PREFIXES[dtype]}${name}(${parameters.map((each) => (isArray(each) ? each : given[each])).join("; ")})`;
  const terms = Math.max(...["m", "n", "k"].map((size) => given[size] ?? 1));
  for (const parameter of parameters.filter(isArray)) {
    const actual = await args[parameters.indexOf(parameter)].read();
    const roundings = parameter === outputOf(name) ? 16 * (terms + 2) : 0;
    requireSame(`${call}: ${parameter}`, dtype, actual, given[parameter], roundings, 1);
  }
}

const SMALL = { m: [0, 1, 2, 3, 5, 9], n: [0, 1, 2, 3, 5, 9], k: [0, 1, 2, 4, 11] };
/** Beyond one leaf of a solve, and one tile of a product with a vector. */
const LARGE = { m: [67], n: [70], k: [3, 19] };

describeOn(BOTH, "levels 2 and 3 against reference BLAS", (on) => {
  before(function () {
    requireNetlib(this);
  });

  for (const [index, name] of Object.keys(SIGNATURES).entries()) {
    // The others only rename what the tests of views have run on every back end.
    if (on.kind !== "host" && EFFORT === 1 && !/^([ht][bp]|her2?$|spr$|sbmv)/.test(name)) continue;
    it(name, async () => {
      // Each kernel takes long to compile.
      const isSlow = on.kind !== "host" && EFFORT === 1;
      const types = typesOf(name);
      for (const dtype of isSlow ? [types.find(isComplex) ?? "f32"] : types) {
        const random = seeded(4 * index + types.indexOf(dtype));
        const isLevel3 = "CB".includes(outputOf(name));
        if (isSlow || !isLevel3 || EFFORT > 1)
          await compare(on.device, name, dtype, argumentsFor(random, name, dtype, LARGE, []));
        for (let run = 0; run < (isSlow ? 0 : 12 * EFFORT); run++) {
          const given = argumentsFor(random, name, dtype, SMALL, [
            [0, 0],
            [1, 0],
          ]);
          await compare(on.device, name, dtype, given, { onDevice: run % 3 === 2 });
        }
      }
    });
  }

  if (on.kind !== "host" && EFFORT === 1) return;
  it("tpsv, over several panels", async () => {
    for (const [seed, [uplo, trans]] of ["UN", "UC", "LN", "LT"].entries()) {
      const random = seeded(seed);
      const given = { uplo, trans, diag: "N", n: 520 };
      for (const parameter of ["AP", "x"])
        given[parameter] = arrayFor(random, "tpsv", "c64", parameter, given);
      await compare(on.device, "tpsv", "c64", given);
    }
  });
});

describe("what reference BLAS passes to xerbla", () => {
  const wrongValuesOf = (parameter) =>
    parameter in LETTERS
      ? ["/"]
      : /^(m|n|k.?)$/.test(parameter)
        ? [-1]
        : parameter.startsWith("inc")
          ? [0]
          : parameter.startsWith("ld")
            ? [0, 1]
            : [];

  // gemv and gbmv take an incx of 0, as they always have.
  for (const name of Object.keys(SIGNATURES).filter((each) => !/^g.m/.test(each))) {
    it(`is refused by ${name}, which names the argument`, () => {
      for (const parameter of SIGNATURES[name]) {
        for (const value of wrongValuesOf(parameter)) {
          const calls = [{ ...smallCall(name), [parameter]: value }];
          if (value === 0) calls.push({ ...calls[0], ...("m" in calls[0] && { m: 0 }), n: 0 });
          for (const given of calls) {
            expect(() => ROUTINES[name](...Object.values(given))).to.throw(
              new RegExp(`^${name}: ${parameter} `),
            );
          }
        }
      }
    });
  }

  it("includes the wrong kind of transpose in a complex update", () => {
    for (const [name, trans] of Object.entries({ syrk: "C", syr2k: "C", herk: "T", her2k: "T" })) {
      const given = { ...smallCall(name, "c64"), trans };
      expect(() => ROUTINES[name](...Object.values(given))).to.throw(`${name}: trans must be`);
    }
  });
});
