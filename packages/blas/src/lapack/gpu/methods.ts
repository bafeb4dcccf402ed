// Column j of Cholesky's and of Gauss's method. Each thread takes rows.
import { divisionOf } from "@flow/gpu/internal";
import type { PanelCode } from "./panel.js";

/** The column first takes what all those before it contribute, which stores nothing on the way. */
export function choleskyCode(code: PanelCode): string {
  const { A, numbers, reals, threads, barrier } = code;
  const loads = (k: string) => ({ own: A.load("i", k), top: A.load("j", k) });
  const subtracting = `let minus = ${numbers.negate("own")};
    let mirrored = ${numbers.conjugate("top")};
    rest = ${numbers.multiplyAdd("minus", "mirrored", "rest")};`;
  return `for (var i = j + local; i < rows; i += ${threads}u) {
    var rest = ${A.load("i", "j")};
    ${code.loop({ index: "k", from: "0u", to: "j", step: "1u", loads }, subtracting)}
    if (i == j) { rest = ${code.element([reals.sqrt(code.parts("rest")[0])])}; }
    ${A.store("i", "j", "rest")}
  }
  ${barrier}
  let corner = ${A.load("j", "j")};
  let root = ${code.parts("corner")[0]};
  ${code.failIf(`!${reals.lt(reals.zero, "root")}`)}
  ${code.downColumn("j + 1u", A.store("i", "j", code.over("x", "root")))}`;
}

export function eliminationCode(code: PanelCode): string {
  const { A, builder, panel, numbers, reals, threads, barrier } = code;
  const quotient = divisionOf(builder, panel.dtype);
  const pivots = code.access("pivots", panel.steps!);
  const isZero = code.parts("pivot").map((part) => reals.eq(part, reals.zero));
  const loads = (c: string) => ({ own: A.load("i", c), top: A.load("j", c) });
  const eliminating = `var multiple = x;
    if (!isZero) { multiple = ${quotient("x", "pivot")}; }
    ${A.store("i", "j", "multiple")}
    let minus = ${numbers.negate("multiple")};
    ${code.loop(
      { index: "c", from: "j + 1u", to: "columns", step: "1u", loads },
      A.store("i", "c", numbers.multiplyAdd("minus", "top", "own")),
    )}`;
  return `${code.search("found", "argmax")}
  let row = u32(found);
  if (local == 0u) { ${pivots.store("j", "0u", "i32(first + row)")} }
  ${code.edge ? "" : barrier}
  for (var c = local; c < columns; c += ${threads}u) {
    let here = ${A.load("j", "c")};
    let there = ${A.load("row", "c")};
    ${A.store("j", "c", "there")}
    ${A.store("row", "c", "here")}
  }
  ${barrier}
  let pivot = ${A.load("j", "j")};
  let isZero = ${isZero.join(" && ")};
  ${code.failIf("isZero")}
  for (var i = j + 1u + local; i < rows; i += ${threads}u) {
    let x = ${A.load("i", "j")};
    ${eliminating}
  }`;
}
