// The QL method on a GPU. Each thread owns one element of every eigenvector, and finds all of the rotations
// for itself, on its own copy of the matrix. Neighbouring threads do that in step, and need no barrier.
import type { KernelBody, KernelBuilder, RoutineContext, Storage } from "@flow/gpu/internal";
import { MOST_ITERATIONS, type QlProblem, ROUNDOFF } from "../ql.js";
import { tooManyPasses } from "./passes.js";
import { type Reals, realsOf } from "./reals.js";

const THREADS = 64;
/** A large matrix takes several dispatches, so that none of them outlasts a driver's patience. */
const MOST_ROTATIONS_IN_DISPATCH = 2 ** 14;
/** The loops' passes for an eigenvalue, by the order: eight iterations, in which f64 also divides by loops. */
const PASSES_FOR_ROW = { f32: 8 * 2, f64: 8 * 36 };

/** n numbers of the thread's own. */
interface List {
  at(i: string): string;
  set(i: string, value: string): string;
}

interface Lists {
  readonly d: List;
  readonly e: List;
  readonly z?: List;
}

/** Sets `c` and `s`, and declares `length`, for the rotation that takes (lead, bulge) to (length, 0). */
function rotation({ add, mul, div, abs, sqrt, lt, eq, zero }: Reals): string {
  return `let isSteep = ${lt(abs("lead"), abs("bulge"))};
  let larger = select(lead, bulge, isSteep);
  let smaller = select(bulge, lead, isSteep);
  let tangent = ${div("smaller", `select(larger, one, ${eq("larger", zero)})`)};
  let secant = ${sqrt(add("one", mul("tangent", "tangent")))};
  let major = ${div("one", "secant")};
  let minor = ${mul("tangent", "major")};
  let length = ${mul("larger", "secant")};
  c = select(major, minor, isSteep);
  s = select(minor, major, isSteep);`;
}

/** Chases a bulge up the unsplit block from `last` to `first`. */
function iterate(reals: Reals, { d, e, z }: Lists): string {
  const { add, sub, mul, div, neg, sqrt, lt, zero } = reals;
  const turning = `${z?.set("i + 1u", add(mul("s", "ahead"), mul("c", "carried")))}
    carried = ${sub(mul("c", "ahead"), mul("s", "carried"))};`;
  return `let corner = ${d.at("first")};
  let link = ${e.at("first")};
  let slope = ${div(sub(d.at("first + 1u"), "corner"), add("link", "link"))};
  let root = ${sqrt(add("one", mul("slope", "slope")))};
  let signedRoot = select(root, ${neg("root")}, ${lt("slope", zero)});
  var lower = ${d.at("last")};
  var lead = ${add(sub("lower", "corner"), div("link", add("slope", "signedRoot")))};
  var c = one;
  var s = one;
  ${z ? `var carried = ${z.at("last")};` : ""}
  for (var below = last; below > first; below -= 1u) {
    let i = below - 1u;
    let upper = ${d.at("i")};
    let between = ${e.at("i")};
    ${z ? `let ahead = ${z.at("i")};` : ""}
    let bulge = ${mul("s", "between")};
    let kept = ${mul("c", "between")};
    ${rotation(reals)}
    let mixed = ${add(mul(sub("upper", "lower"), "s"), mul(add("c", "c"), "kept"))};
    let moved = ${mul("s", "mixed")};
    ${e.set("below", "length")}
    ${d.set("below", add("lower", "moved"))}
    lower = ${sub("upper", "moved")};
    lead = ${sub(mul("c", "mixed"), "kept")};
    ${z ? turning : ""}
  }
  ${z?.set("first", "carried") ?? ""}
  ${d.set("first", "lower")}
  ${e.set("first", "lead")}
  ${e.set("last", zero)}`;
}

/** Finds the eigenvalues from `start` up to `end`. */
function kernelFor(
  builder: KernelBuilder,
  problem: QlProblem,
  copies: readonly Storage[],
  [start, end]: readonly number[],
): KernelBody {
  const { dtype, count, n, vectors } = problem;
  const given = (hint: string, value: number): string => builder.parameter(hint, value);
  const reals = realsOf(builder, dtype);
  const { add, mul, abs, max, le, zero } = reals;
  const listOf = (storage: Storage): List => {
    const { load, store } = builder.elements("list", storage, { writable: true });
    const index = (i: string): string => `(matrix * n + ${i}) * team + member`;
    return { at: (i) => load(index(i)), set: (i, value) => store(index(i), value) };
  };
  const [d, e] = copies.map(listOf);
  const [diagonal, beside] = [problem.diagonal, problem.beside].map((s) =>
    builder.elements("in", s),
  );
  const [values, status] = [problem.values, problem.status].map((storage) =>
    builder.elements("out", storage, { writable: true }),
  );
  const neighbours = add(abs(d.at("last")), abs(d.at("last + 1u")));
  const isNegligible = le(abs(e.at("last")), mul("roundoff", add(neighbours, "least")));
  const split = `last = first; while (last + 1u < n && !${isNegligible}) { last++; }`;
  const team = vectors ? n : 1;
  const body = `let id = group * ${THREADS}u + local;
  if (id >= ${given("threads", count * team)}) { return; }
  let n = ${given("n", n)};
  let team = ${given("team", team)};
  let start = ${given("start", start)};
  let matrix = id / team;
  let member = id % team;
  let one = ${reals.constant(1)};
  let roundoff = ${reals.constant(ROUNDOFF[dtype])};
  var largest = ${zero};
  for (var i = 0u; i < n; i++) {
    let onDiagonal = ${diagonal.load("matrix * n + i")};
    let offDiagonal = select(${zero}, ${beside.load("matrix * n + i")}, i + 1u < n);
    largest = ${max("largest", max(abs("onDiagonal"), abs("offDiagonal")))};
    if (start == 0u) { ${d.set("i", "onDiagonal")} ${e.set("i", "offDiagonal")} }
  }
  let least = ${mul("roundoff", "largest")};
  var failure = 0u;
  for (var first = start; first < ${given("end", end)}; first++) {
    var last = first;
    if (failure == 0u) { ${split} }
    for (var iterations = 0u; last > first && iterations < ${MOST_ITERATIONS}u; iterations++) {
      ${iterate(reals, { d, e, z: vectors && listOf(vectors) })}
      ${split}
    }
    if (last > first) { failure = n - 1u - first; }
    if (member == 0u) { ${values.store("matrix * n + first", d.at("first"))} }
  }
  if (member == 0u && (start == 0u || ${status.load("matrix")} == 0)) {
    ${status.store("matrix", "i32(failure)")}
  }`;
  return { workgroupSize: THREADS, groups: Math.ceil((count * team) / THREADS), body };
}

export function qlOnGpu(context: RoutineContext, problem: QlProblem): void {
  const { dtype, n, values, vectors } = problem;
  const copies = [0, 1].map(() => context.scratch(dtype, (vectors ?? values).length));
  const { mostPasses = Infinity } = context.traits;
  const allowed = Math.floor(mostPasses / (n * PASSES_FOR_ROW[dtype]));
  if (allowed === 0) throw tooManyPasses(`syev: a matrix of order ${n}`, mostPasses);
  const atOnce = Math.min(allowed, Math.ceil(MOST_ROTATIONS_IN_DISPATCH / n));
  for (let start = 0; start < n; start += atOnce) {
    const span = [start, Math.min(n, start + atOnce)];
    context.kernel((builder) => kernelFor(builder, problem, copies, span));
  }
}
