import { invalid, warnOfExtras } from "../arguments.js";
import type { Loader } from "../compiler/loader.js";
import { isZero, type Value } from "../compiler/value.js";
import type { Explain } from "../compiler/verdict.js";
import { typedAs } from "./assign.js";
import { checkedFlag } from "./control.js";
import { formulaOf, type Operand, Typed, typedBeside } from "./expression.js";
import { type Operation, operation } from "./operation.js";
import { remember } from "./recipe.js";

/**
 * Fails the run if the i32 `status` is other than 0 anywhere. `explain` gets the lowest such position,
 * the status there as `detail`, and the values that the real scalars `notes` had then.
 */
export function failWhere(
  name: string,
  status: Operand,
  explain: Explain,
  notes: readonly Operand[] = [],
): Operation {
  const statuses = typedAs(name, "i32", status);
  const noted = notes.map((note) => typedBeside(formulaOf(name, "note", note), "f64", name));
  return operation(name, (into) => {
    const copies = noted.map((note) => {
      const copy = into.scalar(note.dtype);
      into.assign([copy], (loader) => [note.partsWith(loader)]);
      return copy;
    });
    const compute = (loader: Loader): Value => statuses.partsWith(loader)[0];
    into.failWhere(statuses.shape, compute, { explain, notes: copies });
  });
}

/** Fails the run with `CHECK_FAILED` and `message` if `flag`, read on the device, is zero. */
export function check(flag: Operand, message: string): Operation {
  warnOfExtras("check", arguments, 2);
  const typed = checkedFlag("check", "flag", flag);
  if (typeof message !== "string") throw invalid("check", "message", "a string", message);
  const fails = new Typed("i32", typed.shape, [typed], ([[value]]) => [isZero(value)], 0);
  const made = failWhere("check", fails, () => ({ code: "CHECK_FAILED", message }));
  return remember(made, check, arguments);
}
