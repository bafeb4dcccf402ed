import { FlowError } from "@flow/core";
import { invalid, requireOneOf } from "../arguments.js";
import type { Operator, Transcendental } from "../compiler/operators.js";
import { apply, constant, convert, isZero, type Parts, type Value } from "../compiler/value.js";
import { type DType, DTYPES, isComplex, isInteger, realTypeOf } from "../tensor/dtype.js";
import { asComplex, magnitude, partwise, product, quotient, squareRoot } from "./complex.js";
import {
  type Expression,
  type Formula,
  formulaOf,
  type Operand,
  roundedOnce,
  sharedShape,
  Typed,
  typedBeside,
  typeMismatch,
  unify,
} from "./expression.js";

interface Definition {
  readonly evaluate: (...operands: Parts[]) => Parts;
  readonly accepts?: readonly DType[];
  /** The result's type, where it is not the operands'. */
  readonly gives?: (dtype: DType) => DType;
  /** Real tensors may stand beside complex ones. */
  readonly scales?: boolean;
}

const REAL = DTYPES.filter((dtype) => !isComplex(dtype));
const FLOAT = DTYPES.filter((dtype) => !isInteger(dtype));

function formulasOf(caller: string, operands: readonly unknown[]): Formula[] {
  return operands.map((operand, i) => formulaOf(caller, `argument ${i + 1}`, operand));
}

function call(name: string, operands: readonly unknown[], definition: Definition): Formula {
  const caller = `math.${name}`;
  const { evaluate, accepts = DTYPES, gives, scales } = definition;
  function build(typed: Typed[], dtype: DType): Typed {
    if (!accepts.includes(dtype)) {
      throw new FlowError(
        "UNSUPPORTED",
        `${caller} takes ${accepts.join(", ")}, but got ${dtype}. Convert it with math.cast first.`,
      );
    }
    const shape = sharedShape(caller, typed);
    return new Typed(gives?.(dtype) ?? dtype, shape, typed, (parts) => evaluate(...parts));
  }
  return unify(caller, formulasOf(caller, operands), build, { scales });
}

function unary(name: string, definition: Definition): (x: Operand) => Expression {
  return (x) => call(name, [x], definition);
}

function binary(name: string, definition: Definition): (a: Operand, b: Operand) => Expression {
  return (a, b, ...rest: unknown[]) => {
    if (rest.length === 0) return call(name, [a, b], definition);
    throw invalid(`math.${name}`, "the number of arguments", "2", rest.length + 2);
  };
}

function variadic(
  name: string,
  combine: (a: Parts, b: Parts) => Parts,
  scales = false,
): (first: Operand, ...rest: Operand[]) => Expression {
  const evaluate = (...all: Parts[]): Parts => all.reduce((a, b) => combine(a, b));
  return (first, ...rest) => call(name, [first, ...rest], { evaluate, scales });
}

function onParts(operator: Operator): (a: Parts, b: Parts) => Parts {
  return (a, b) => partwise(a, b, (x, y) => apply(operator, x, y));
}

function transcendental(operator: Transcendental): Definition {
  return { accepts: ["f16", "f32"], evaluate: (...all) => [apply(operator, ...all.flat())] };
}

/** Gives i32 whatever its operands are, so plain numbers are compared as they stand, in f64. */
function test(name: string, evaluate: (...operands: Parts[]) => Value, accepts: readonly DType[]) {
  const definition: Definition = {
    accepts,
    gives: () => "i32",
    evaluate: (...p) => [evaluate(...p)],
  };
  return (...operands: unknown[]): Typed =>
    typedBeside(call(name, operands, definition), "f64", name);
}

type Comparison = (a: Operand, b: Operand) => Expression;

function comparison(name: string, operator: "lt" | "le", { swapped = false } = {}): Comparison {
  const compare = test(name, ([a], [b]) => apply(operator, ...(swapped ? [b, a] : [a, b])), REAL);
  return (a, b) => compare(a, b);
}

const isFalse = (name: string, operand: unknown): Typed =>
  test(name, ([x]) => isZero(x), REAL)(operand);

/** `either` combines the two operands' falseness. */
function connective(name: string, either: "max" | "min"): Comparison {
  const combine = test(name, ([a], [b]) => isZero(apply(either, a, b)), REAL);
  return (a, b) => combine(isFalse(name, a), isFalse(name, b));
}

const equal = test(
  "eq",
  (a, b) => onParts("eq")(a, b).reduce((x, y) => apply("min", x, y)),
  DTYPES,
);

function where(condition: Operand, then: Operand, otherwise: Operand): Expression {
  const [, ...branches] = formulasOf("math.where", [condition, then, otherwise]);
  const unless = isFalse("where", condition);
  const shape = sharedShape("math.where", [unless, ...branches]);
  const choose = ([[no], a, b]: readonly Parts[]): Parts =>
    partwise(a, b, (x, y) => apply("where", no, y, x));
  const build = (typed: Typed[], dtype: DType): Typed =>
    new Typed(dtype, shape, [unless, ...typed], choose);
  return unify("math.where", branches, build, { shape });
}

function cast(value: Operand, dtype: DType): Expression {
  requireOneOf("math.cast", "dtype", dtype, DTYPES);
  const formula = formulaOf("math.cast", "value", roundedOnce(value, dtype));
  const source = typedBeside(formula, isInteger(dtype) ? "f64" : dtype, "math.cast");
  if (isComplex(source.dtype) && !isComplex(dtype)) {
    throw typeMismatch(
      "math.cast",
      `${source.dtype} to ${dtype} would drop the imaginary part. Use math.re, math.im or math.abs.`,
    );
  }
  return new Typed(dtype, source.shape, [source], ([parts]) => {
    const converted = parts.map((part) => convert(part, dtype));
    return isComplex(dtype) ? asComplex(converted) : converted;
  });
}

/** Builds element-wise formulas for `assign` and `reduce`. Operands broadcast as in NumPy. */
export const math = /* @__PURE__ */ Object.freeze({
  add: variadic("add", onParts("add")),
  mul: variadic("mul", product, true),
  sub: binary("sub", { evaluate: onParts("sub") }),
  div: binary("div", { evaluate: quotient, scales: true }),
  neg: unary("neg", { evaluate: (x) => x.map((part) => apply("neg", part)) }),
  abs: unary("abs", { evaluate: (x) => [magnitude(x)], gives: realTypeOf }),
  min: binary("min", { evaluate: onParts("min"), accepts: REAL }),
  max: binary("max", { evaluate: onParts("max"), accepts: REAL }),
  sqrt: unary("sqrt", { evaluate: squareRoot, accepts: FLOAT }),
  pow: binary("pow", transcendental("pow")),
  exp: unary("exp", transcendental("exp")),
  log: unary("log", transcendental("log")),
  tanh: unary("tanh", transcendental("tanh")),
  sin: unary("sin", transcendental("sin")),
  cos: unary("cos", transcendental("cos")),
  floor: unary("floor", {
    evaluate: ([x]) => [isInteger(x.type) ? x : apply("floor", x)],
    accepts: REAL,
  }),
  conj: unary("conj", { evaluate: ([re, im]) => (im ? [re, apply("neg", im)] : [re]) }),
  re: unary("re", { evaluate: ([re]) => [re], gives: realTypeOf }),
  im: unary("im", { evaluate: ([re, im]) => [im ?? constant(re.type, 0)], gives: realTypeOf }),
  lt: comparison("lt", "lt"),
  le: comparison("le", "le"),
  gt: comparison("gt", "lt", { swapped: true }),
  ge: comparison("ge", "le", { swapped: true }),
  eq: (a: Operand, b: Operand): Expression => equal(a, b),
  and: connective("and", "max"),
  or: connective("or", "min"),
  not: (x: Operand): Expression => isFalse("not", x),
  /** `then` where `condition` is not zero. The other branch's NaN does not leak through. */
  where,
  /** To an integer it truncates and saturates. Between integers it wraps. */
  cast,
});
