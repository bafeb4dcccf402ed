import { FlowError } from "@flow/core";
import { math, type Operand, type Operation, type Tensor } from "@flow/gpu";
import {
  assignTogether,
  checkedScalar,
  overlapOf,
  requireOutput,
  viewOf,
  warnOfExtras,
} from "@flow/gpu/internal";
import { FLOATS, requireAlike, requireSameType } from "../checks.js";
import { checkedReal, conjugateOf } from "../factors.js";

/** Checks outputs that are all written at once. */
export function requireApart(caller: string, outputs: Record<string, Tensor>): void {
  const entries = Object.entries(outputs);
  for (const [index, [name, out]] of entries.entries()) {
    requireOutput(caller, name, out);
    for (const [otherName, other] of entries.slice(0, index)) {
      if (viewOf(out).storage !== viewOf(other).storage || overlapOf(out, other) === "no") continue;
      throw new FlowError(
        "OVERLAPPING_OUTPUT",
        `${caller}: ${otherName} and ${name} overlap, so an element would get two values. Pass views that share nothing.`,
      );
    }
  }
}

/** A plane rotation: x ← c·x + s·y and y ← c·y − conj(s)·x, both at once. c is real. */
export function rot(x: Tensor, y: Tensor, c: Operand, s: Operand): Operation {
  warnOfExtras("rot", arguments, 4);
  const dtype = requireSameType("rot", { x, y }, FLOATS);
  requireAlike("rot", x, y);
  requireApart("rot", { x, y });
  const [cosine, sine] = [checkedReal("rot", "c", c, dtype), checkedScalar("rot", "s", s, dtype)];
  return assignTogether(
    "rot",
    [x, math.add(math.mul(cosine, x), math.mul(sine, y))],
    [y, math.sub(math.mul(cosine, y), math.mul(conjugateOf(sine), x))],
  );
}
