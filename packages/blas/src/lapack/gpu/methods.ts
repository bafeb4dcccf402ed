// Column j of Cholesky's and of Gauss's method. Each thread takes rows.
import { divisionOf } from "@flow/gpu/internal";
import type { PanelCode } from "./panel.js";

export function choleskyCode(code: PanelCode): string {
  const { A, numbers, reals, threads, lanes, barrier } = code;
  const rowsAtOnce = `${threads / lanes}u`;
  const acrossRow = {
    index: "c",
    from: `j + 1u + local / ${rowsAtOnce}`,
    to: "i + 1u",
    step: `${lanes}u`,
    loads: (c: string) => ({ own: A.load("i", c), top: A.load(c, "j") }),
    atOnce: lanes > 1 ? 2 : undefined,
  };
  const subtracting = `let mirrored = ${numbers.conjugate("top")};
    ${A.store("i", "c", numbers.multiplyAdd("minus", "mirrored", "own"))}`;
  return `let corner = ${A.load("j", "j")};
  let root = ${reals.sqrt(code.parts("corner")[0])};
  ${code.failIf(`!${reals.lt(reals.zero, "root")}`)}
  ${code.downColumn("j + 1u", A.store("i", "j", code.over("x", "root")))}
  ${barrier}
  if (local == 0u) { ${A.store("j", "j", code.element(["root"]))} }
  for (var i = j + 1u + local % ${rowsAtOnce}; i < rows; i += ${rowsAtOnce}) {
    let multiple = ${A.load("i", "j")};
    let minus = ${numbers.negate("multiple")};
    ${code.loop(acrossRow, subtracting)}
  }`;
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
