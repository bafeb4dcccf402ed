// The reductions of ../reducers.ts, in two lanes of f64s whatever the type.
import type { Tally } from "../../../compiler/statement.js";
import type { Assembler, Variable } from "../../../kernels/wasm/assembler.js";
import {
  type Code,
  f64x2,
  type Instruction,
  repeated,
  v128,
} from "../../../kernels/wasm/instructions.js";
import { SCALED_LIMIT, SHRINK } from "../reducers.js";

const { add, mul, abs, lt, le, eq } = f64x2;
const double = (value: number): Code => repeated("f64", value);

export type State = readonly [a: Variable, b: Variable];

export interface Term {
  readonly value: Code;
  readonly position: Code;
  /** At the end of a row: set in the lanes that do not merely repeat an element. */
  readonly counts?: Code;
}

/** Joining terms to each other first shortens the chain of instructions that wait for each other. */
function tree(join: Instruction, items: readonly Code[]): Code {
  const middle = items.length >> 1;
  return middle === 0
    ? items[0]
    : join(tree(join, items.slice(0, middle)), tree(join, items.slice(middle)));
}

function search(
  code: Assembler,
  isMax: boolean,
  [best, position]: State,
  terms: readonly Term[],
): void {
  const beats = (value: Code): Code =>
    v128.andnot(eq(best, best), isMax ? le(value, best) : le(best, value));
  const values = terms.map(({ value }) => code.vector(value));
  code.if(v128.any_true(tree(v128.or, values.map(beats))), () => {
    for (const [index, value] of values.entries()) {
      const wins = code.vector(beats(value));
      code.set(best, v128.bitselect(value, best, wins));
      code.set(position, v128.bitselect(terms[index].position, position, wins));
    }
  });
}

function scaledSquares(code: Assembler, [squares, factor]: State, terms: readonly Code[]): void {
  const values = terms.map((term) => code.vector(abs(term)));
  const isLarge = (value: Code): Code => lt(double(SCALED_LIMIT), mul(value, factor));
  const mayOverflow = (value: Code): Code => v128.and(isLarge(value), lt(value, double(Infinity)));
  code.if(v128.any_true(tree(v128.or, values.map(isLarge))), () =>
    code.while(v128.any_true(tree(v128.or, values.map(mayOverflow))), () => {
      code.set(squares, mul(squares, double(SHRINK * SHRINK)));
      code.set(factor, mul(factor, double(SHRINK)));
    }),
  );
  const scaled = values.map((value) => code.vector(mul(value, factor)));
  code.set(
    squares,
    add(
      squares,
      tree(
        add,
        scaled.map((each) => mul(each, each)),
      ),
    ),
  );
}

/** Takes `terms`, which are in order, into the state. */
export function reduce(
  code: Assembler,
  { reducer, type, carries }: Tally,
  state: State,
  terms: readonly Term[],
): void {
  if (carries || reducer === "argmin" || reducer === "argmax") {
    return search(code, reducer === "argmax", state, terms);
  }
  const join = (instruction: Instruction, values: readonly Code[]): void =>
    code.set(state[0], instruction(state[0], tree(instruction, values)));
  if (reducer === "min" || reducer === "max")
    return join(
      f64x2[reducer],
      terms.map(({ value }) => value),
    );
  const values = terms.map(({ value, counts }) =>
    code.vector(counts ? v128.and(value, counts) : value),
  );
  if (reducer === "sum") return join(add, values);
  if (type === "f64") return scaledSquares(code, state, values);
  return join(
    add,
    values.map((value) => mul(value, value)),
  );
}
