// Column j of Householder's QR. The column x is scaled to a size of 1, so that its squares neither overflow
// nor underflow. Then a team of `lanes` threads for each column takes that column's product with x, which
// for x itself gives its length, and subtracts a multiple of x. Last, x is scaled into the reflector.
import { divisionOf } from "@flow/gpu/internal";
import { WIDEST_PANEL } from "../panel.js";
import type { PanelCode } from "./panel.js";

const SMALLEST_NORMAL = { f32: 2 ** -126, f64: 2 ** -1022 };
/** One thread adds up a team's sums, so a team is no more than this share of the workgroup. */
const FEWEST_TEAMS = 8;

/** Runs `body` for the rows `i` below j of each column `c` from `start` on, with `x` and `own`. */
function inTeams(
  code: PanelCode,
  start: string,
  { before, body, after = "" }: { before: string; body: string; after?: string },
): string {
  const loads = (i: string) => ({ x: code.A.load(i, "j"), own: code.A.load(i, "c") });
  return `for (var c = ${start} + local / lanes; c < columns; c += ${code.threads}u / lanes) {
    ${before}
    ${code.loop({ index: "i", from: "j + 1u + local % lanes", to: "rows", step: "lanes", loads }, body)}
    ${after}
  }`;
}

/** Declares `name`: what the team of a column has summed. */
function total({ numbers }: PanelCode, name: string, column: string): string {
  return `var ${name} = ${numbers.zero};
  for (var lane = 0u; lane < lanes; lane++) {
    let part = sums[${column} * lanes + lane];
    ${name} = ${numbers.add(name, "part")};
  }`;
}

/** Declares `beta`, `tau` and `stretch`, by which x becomes v. A column that is done gets the identity. */
function reflector(code: PanelCode): string {
  const { add, sub, mul, neg, sqrt, lt, eq, zero, constant } = code.reals;
  const quotient = divisionOf(code.builder, code.panel.dtype);
  const [[squares], [re, ...im]] = [code.parts("length"), code.parts("alpha")];
  return `${total(code, "length", "j")}
  var beta = ${re};
  var tau = ${code.numbers.zero};
  var stretch = ${code.numbers.zero};
  if (!(${[squares, ...im].map((part) => eq(part, zero)).join(" && ")})) {
    let root = ${sqrt([re, ...im].reduce((sum, part) => add(sum, mul(part, part)), squares))};
    beta = select(${neg("root")}, root, ${lt(re, zero)});
    let gap = ${code.element([sub(re, "beta"), ...im])};
    let one = ${code.element([constant(1)])};
    tau = ${code.over("gap", neg("beta"))};
    stretch = ${quotient("one", "gap")};
  }`;
}

export function householderCode(code: PanelCode): string {
  const { A, builder, panel, numbers, reals, threads, barrier } = code;
  const { zero, add, multiplyAdd, negate, conjugate } = numbers;
  const teams = Math.max(FEWEST_TEAMS, 2 ** Math.ceil(Math.log2(panel.columns)));
  const taus = code.access("tau", panel.steps!);
  const widest = code.edge ?? WIDEST_PANEL;
  builder.workgroupVariable("sums", `array<${numbers.type}, ${Math.max(threads, widest)}>`);
  builder.workgroupVariable("multiples", `array<${numbers.type}, ${widest}>`);
  const products = {
    before: `var sum = ${zero};`,
    body: `let mirrored = ${conjugate("x")}; sum = ${multiplyAdd("mirrored", "own", "sum")};`,
    after: "sums[c * lanes + local % lanes] = sum;",
  };
  const updates = {
    before: "let multiple = multiples[c];",
    body: A.store("i", "c", multiplyAdd("x", "multiple", "own")),
  };
  return `let lanes = ${builder.parameter("lanes", Math.max(1, threads / teams))};
  ${code.search("largest", "max")}
  let scale = ${reals.max("largest", reals.constant(SMALLEST_NORMAL[code.realType]))};
  ${code.downColumn("j", A.store("i", "j", code.over("x", "scale")))}
  ${barrier}
  let alpha = ${A.load("j", "j")};
  ${inTeams(code, "j", products)}
  ${barrier}
  for (var c = j + local; c < columns; c += ${threads}u) {
    ${reflector(code)}
    if (c == j) {
      ${A.store("j", "j", code.element([reals.mul("beta", "scale")]))}
      ${taus.store("j", "0u", "tau")}
      multiples[j] = stretch;
    } else {
      ${total(code, "below", "c")}
      let top = ${A.load("j", "c")};
      let stretchBar = ${conjugate("stretch")};
      let tauBar = ${conjugate("tau")};
      let minusTauBar = ${negate("tauBar")};
      let product = ${multiplyAdd("stretchBar", "below", "top")};
      let nothing = ${zero};
      let weight = ${multiplyAdd("minusTauBar", "product", "nothing")};
      ${A.store("j", "c", add("top", "weight"))}
      multiples[c] = ${multiplyAdd("stretch", "weight", "nothing")};
    }
  }
  ${barrier}
  ${inTeams(code, "j + 1u", updates)}
  ${barrier}
  let stretch = multiples[j];
  let nothing = ${zero};
  ${code.downColumn("j + 1u", A.store("i", "j", multiplyAdd("x", "stretch", "nothing")))}`;
}
