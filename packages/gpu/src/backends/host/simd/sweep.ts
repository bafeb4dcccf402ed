// Prints a sweep as WebAssembly. Every element goes through the same vector instructions: at the end of
// a row, the spare lanes repeat its last element.
//
// The job's numbers are the uniforms, the first unit of the round, and then the units' states.
import type { NumberType } from "../../../compiler/operators.js";
import { operandsOf, POSITIONS, type Value } from "../../../compiler/value.js";
import { range } from "../../../kernels/text.js";
import type { Assembler, Variable } from "../../../kernels/wasm/assembler.js";
import {
  type Code,
  f32x4,
  f64,
  f64x2,
  fromLanes,
  i32,
  i32x4,
  lane,
  load,
  minimum,
  repeated,
  shuffle,
  store,
  vector,
} from "../../../kernels/wasm/instructions.js";
import {
  along,
  type Call,
  type Given,
  type Job,
  listed,
  numbered,
  type Place,
} from "../../../kernels/wasm/job.js";
import { hostBytesOf } from "../../../tensor/dtype.js";
import type { Storage, View } from "../../../tensor/storage.js";
import { hostReducer } from "../reducers.js";
import { NUMBERS_IN_STATE, type Sweep } from "../sweep.js";
import { Cursor, elementsOf, gathered, type Group, type Pace } from "./cursor.js";
import { applied, LANES, type Lanes, widened, widenedMask } from "./operators.js";
import { reduce, type State, type Term } from "./reducers.js";

/** What the code depends on, besides the sweep's values. */
interface Form {
  /** The views that it loads or stores, or whose positions it takes. */
  readonly views: readonly View[];
  readonly paces: readonly Pace[];
  readonly sources: readonly Storage[];
  /** How many groups of lanes one pass of the main loop takes. */
  readonly groups: number;
}

const unitOf = ({ storage }: View): number =>
  storage === POSITIONS ? 1 : hostBytesOf(storage.dtype);

function splat(type: NumberType, value: Code): Code {
  if (type === "f64") return f64x2.splat(value);
  if (type === "f32") return f32x4.splat(f64.demote(value));
  return i32x4.splat(type === "u32" ? i32.trunc_sat_f64_u(value) : i32.trunc_sat_f64_s(value));
}

class SweepPrinter {
  readonly #uniforms = new Map<Value, Lanes>();
  readonly #states: State[];

  constructor(
    readonly code: Assembler,
    readonly sweep: Sweep,
    readonly form: Form,
    readonly given: Given,
  ) {
    this.#states = sweep.tallies.map(() => [code.variable("v128"), code.variable("v128")]);
  }

  piece({ piece, numbers }: Call): void {
    const [{ code, given }, { uniforms, tallies }] = [this, this.sweep];
    for (const [index, value] of uniforms.entries()) {
      const lanes = code.vector(splat(value.type, load("f64", numbers, 8 * index)));
      this.#uniforms.set(value, {
        type: value.type,
        vectors: value.type === "f64" ? [lanes, lanes] : [lanes],
      });
    }
    const round = code.integer(i32.trunc_sat_f64_u(load("f64", numbers, 8 * uniforms.length)));
    const first = code.integer(i32.mul(piece, given.unitsInPiece));
    const count = code.integer(minimum(given.unitsInRound, i32.sub(given.units, round)));
    code.for(first, minimum(count, i32.add(first, given.unitsInPiece)), (index) => {
      this.#unit(code.integer(i32.add(round, index)));
      const states = i32.add(numbers, i32.mul(index, 8 * NUMBERS_IN_STATE * tallies.length));
      for (const [t, [a, b]] of this.#states.entries()) {
        const at = 8 * (uniforms.length + 1 + t * NUMBERS_IN_STATE);
        code.emit(store("v128", states, shuffle(a, b, [0, 2]), at));
        code.emit(store("v128", states, shuffle(a, b, [1, 3]), at + 16));
      }
    });
  }

  #unit(unit: Code): void {
    const { code, given, form } = this;
    for (const [t, tally] of this.sweep.tallies.entries()) {
      for (const [i, start] of hostReducer(tally).start.entries())
        code.set(this.#states[t][i], repeated("f64", start));
    }
    const outer = code.coordinates(i32.div_u(unit, given.chunks), listed(given, "outer"));
    const origins = form.views.map((_, v) =>
      code.integer(along(given[`start${v}`], outer, listed(given, `outer${v}_`))),
    );
    const term = code.integer(i32.mul(i32.rem_u(unit, given.chunks), given.chunkLength));
    const end = code.integer(minimum(given.terms, i32.add(term, given.chunkLength)));
    const shape = listed(given, "inner");
    code.while(i32.lt_u(term, end), () => {
      const inner = code.coordinates(term, shape);
      const cursors = form.views.map((view, v) => {
        const strides = listed(given, `inner${v}_`);
        const step = form.paces[v] === "packed" ? unitOf(view) : strides.at(-1)!;
        const at = code.integer(along(origins[v], inner, strides));
        return new Cursor(code, view.storage.dtype, form.paces[v], at, step);
      });
      const rowEnd = code.integer(
        minimum(end, i32.add(term, i32.sub(shape.at(-1)!, inner.at(-1)!))),
      );
      this.#row(cursors, term, rowEnd);
      code.set(term, rowEnd);
    });
  }

  #row(cursors: readonly Cursor[], term: Variable, end: Code): void {
    const { code, form } = this;
    const left = i32.sub(end, term);
    const pass = (groups: readonly Group[], counts?: Code): void => {
      this.#pass(cursors, groups, term, counts);
      for (const cursor of cursors) cursor.advance(groups.length * LANES);
      code.advance(term, groups.length * LANES);
    };
    code.while(i32.le_u(form.groups * LANES, left), () =>
      pass(range(form.groups).map((index) => ({ index }))),
    );
    code.while(i32.lt_u(term, end), () => {
      const last = code.integer(i32.sub(left, 1));
      const elements = range(LANES).map((i) => code.integer(minimum(i, last)));
      pass(
        [{ elements }],
        code.vector(i32x4.le_u(vector(Int32Array.from(range(LANES))), i32x4.splat(last))),
      );
    });
  }

  #pass(cursors: readonly Cursor[], groups: readonly Group[], first: Code, counts?: Code): void {
    const [{ code }, { stores, tallies }] = [this, this.sweep];
    const cursorOf = (view: View): Cursor => cursors[this.form.views.indexOf(view)];
    const masks = counts && widenedMask(counts);
    const terms = tallies.map((): Term[] => []);
    for (const group of groups) {
      const known = this.#evaluate(cursorOf, group);
      for (const { target, parts } of stores) {
        const lanes = parts.map((value) => known.get(value)!);
        const isHalf = target.storage.dtype === "f16";
        const rounded = isHalf ? [applied(code, "toF16", "f32", lanes)] : lanes;
        cursorOf(target).store(
          group,
          rounded.map(({ vectors }) => vectors),
        );
      }
      const places = fromLanes(
        "i32",
        elementsOf(group).map((element) => i32.add(first, element)),
      );
      for (const [t, { inputs, carries }] of tallies.entries()) {
        const positions = widened(
          carries ? known.get(inputs[1])! : { type: "i32", vectors: [places] },
        );
        for (const input of carries ? inputs.slice(0, 1) : inputs) {
          const halves = widened(known.get(input)!);
          terms[t].push(
            ...halves.map((value, i) => ({ value, position: positions[i], counts: masks?.[i] })),
          );
        }
      }
    }
    for (const [t, tally] of tallies.entries()) reduce(code, tally, this.#states[t], terms[t]);
  }

  #evaluate(cursorOf: (view: View) => Cursor, group: Group): Map<Value, Lanes> {
    const [{ code }, known] = [this, new Map(this.#uniforms)];
    for (const value of this.sweep.values) {
      const [{ type }, operands] = [value, operandsOf(value).map((each) => known.get(each)!)];
      const keep = (vectors: readonly Code[]): void =>
        void known.set(value, { type, vectors: vectors.map((each) => code.vector(each)) });
      if (value.kind === "apply") known.set(value, applied(code, value.operator, type, operands));
      else if (value.kind === "load") keep(cursorOf(value.view).load(group, value.part));
      else if (value.kind === "position") keep([cursorOf(value.view).positions(group)]);
      else if (value.kind === "gather")
        keep(this.#gather(value.view.storage, operands[0], value.part));
    }
    return known;
  }

  #gather(source: Storage, { vectors: [indices] }: Lanes, part: number): Code[] {
    const start = this.given[`source${this.form.sources.indexOf(source)}`];
    const addressOf = (i: number): Code =>
      i32.add(start, i32.mul(lane("i32", indices, i), hostBytesOf(source.dtype)));
    return gathered(source.dtype, range(LANES).map(addressOf), part);
  }
}

function formOf({ views: all, values, stores, inner, cost }: Sweep): Form {
  const used = new Set(stores.map(({ target }) => target));
  const sources = new Set<Storage>();
  for (const value of values) {
    if (value.kind === "gather") sources.add(value.view.storage);
    else if (value.kind === "load" || value.kind === "position") used.add(value.view);
  }
  const views = [...used];
  const steps = views.map((view) => inner.strides[all.indexOf(view)].at(-1)!);
  const paces = steps.map((step) => (step === 1 ? "packed" : step === 0 ? "repeated" : "strided"));
  const groups = paces.includes("strided") || cost > 32 ? 1 : cost > 8 ? 2 : 4;
  return { views, paces, sources: [...sources], groups };
}

function keyOf(
  { uniforms, values, stores, tallies, outer, inner }: Sweep,
  { views, paces, sources }: Form,
): string {
  const indices = new Map([...uniforms, ...values].map((value, index) => [value, index]));
  const list = (items: readonly Value[]): string => items.map((each) => indices.get(each)).join();
  function describe(value: Value): string {
    if (value.kind === "apply") return `${value.operator} ${list(value.operands)}`;
    if (value.kind === "load") return `load ${views.indexOf(value.view)}.${value.part}`;
    if (value.kind === "position") return `position ${views.indexOf(value.view)}`;
    if (value.kind !== "gather") return value.kind;
    return `gather ${sources.indexOf(value.view.storage)}.${value.part} ${list(value.operands)}`;
  }
  return [
    `sweep ${outer.shape.length} ${inner.shape.length}`,
    ...views.map(({ storage }, v) => `${storage.dtype} ${paces[v]}`),
    ...sources.map(({ dtype }) => `source ${dtype}`),
    ...uniforms.map(({ type }) => type),
    ...values.map(describe),
    ...stores.map(({ target, parts }) => `store ${views.indexOf(target)} ${list(parts)}`),
    ...tallies.map(
      ({ reducer, type, carries, inputs }) => `${reducer} ${type} ${carries} ${list(inputs)}`,
    ),
  ].join(";");
}

export function sweepJob(sweep: Sweep): Job {
  const { outer, inner, terms, chunks, chunkLength, units, unitsInPiece, unitsInRound } = sweep;
  const form = formOf(sweep);
  const parameters: Record<string, number | Place> = {
    terms,
    chunks,
    chunkLength,
    units,
    unitsInPiece,
    unitsInRound,
    ...numbered("outer", outer.shape),
    ...numbered("inner", inner.shape),
    ...numbered(
      "source",
      form.sources.map((storage) => ({ storage, offset: 0 })),
    ),
  };
  for (const [v, view] of form.views.entries()) {
    const [index, unit] = [sweep.views.indexOf(view), unitOf(view)];
    parameters[`start${v}`] = view.storage === POSITIONS ? view.offset : view;
    for (const [axis, stride] of outer.strides[index].entries())
      parameters[`outer${v}_${axis}`] = stride * unit;
    for (const [axis, stride] of inner.strides[index].entries())
      parameters[`inner${v}_${axis}`] = stride * unit;
  }
  return {
    key: keyOf(sweep, form),
    parameters,
    pieces: Math.ceil(unitsInRound / unitsInPiece),
    work: unitsInRound * Math.min(terms, chunkLength) * sweep.cost,
    numbers: sweep.uniforms.length + 1 + unitsInRound * sweep.tallies.length * NUMBERS_IN_STATE,
    write: (code, given, call) => new SweepPrinter(code, sweep, form, given).piece(call),
  };
}
