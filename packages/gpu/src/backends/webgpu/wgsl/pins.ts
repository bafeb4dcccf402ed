// Drivers rewrite (a + b) - a as b, and a - a as 0, which is wrong for rounding, NaN and infinity.
// Pinning an operand hides it from them, behind a zero that they cannot know.
import type { Apply, Value } from "../../../compiler/value.js";

const REARRANGEABLE = new Set(["add", "sub", "mul", "div"]);

/** Whether a driver might find both to be one value. Past `depth`, it is assumed that it might. */
function mayBeEqual(a: Value, b: Value, depth = 3): boolean {
  if (a === b) return true;
  if (a.kind !== "apply" || b.kind !== "apply" || a.operator !== b.operator) return false;
  return (
    depth === 0 || a.operands.every((x) => b.operands.some((y) => mayBeEqual(x, y, depth - 1)))
  );
}

function needsPin({ operator, type, operands }: Apply, index: number): boolean {
  if (type !== "f32" || !REARRANGEABLE.has(operator)) return false;
  const operand = operands[index];
  if (operand.kind === "total") return true;
  if (operand.kind !== "apply") return index === 1 && operand === operands[0] && operator !== "mul";
  if (operand.operator !== "mul" || operator === "mul" || operator === "div") return true;
  // A product that feeds a sum stays bare, since fusing those two is allowed.
  return operator === "sub" && mayBeEqual(operands[0], operands[1]);
}

/** The WGSL that pins the operand of `user` at `index`, called `name`; undefined if it needs none. */
export function pinOperand(user: Apply, index: number, name: string): string | undefined {
  if (!needsPin(user, index)) return undefined;
  // Equal values pinned in the same way would still cancel.
  const isSecondPin = user.operator === "sub" && index === 1 && needsPin(user, 0);
  return isSecondPin ? `bitcast<f32>(bitcast<u32>(${name}) | flow_zero)` : `flow_pin(${name})`;
}
