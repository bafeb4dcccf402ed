// JavaScript's operators do not work on tensors or formulas. Left alone, they would give NaN or false.

const ADVICE =
  "Build a formula with math, as in math.mul(x, 2) or math.lt(x, 1), or get a tensor's number " +
  "with await x.item().";

/** For `Symbol.toPrimitive`. `x + 1` asks just as `"" + x` does, so both get the string. */
export function primitiveOf(kind: "Tensor" | "Expression", hint: string): string {
  if (hint !== "number") return `[object ${kind}]`;
  throw new TypeError(`A ${kind === "Tensor" ? "tensor" : "formula"} is not a number. ${ADVICE}`);
}

/** Catches the string that `x + 1` made, where it arrives as an operand. */
export function refuseConcatenation(caller: string, name: string, value: unknown): void {
  if (typeof value !== "string" || !/\[object (?:Tensor|Expression)\]/.test(value)) return;
  throw new TypeError(`${caller}: ${name} is a string, as + does not add tensors. ${ADVICE}`);
}
