import type { View } from "../tensor/storage.js";
import type { Hazard } from "./hazards.js";
import type { Parts, Value } from "./value.js";

/** What a formula is given, to make the values of one statement. */
export interface Loader {
  /** Gives the element of a view at the position being worked on, broadcasting as needed. */
  (view: View): Parts;
  /** A formula adds its values that may fail the run, in the order in which they count. */
  readonly hazards: Map<Value, Hazard>;
}

/** A loader for the same statement, which loads what `change` makes of each view. */
export function relayed(loader: Loader, change: (view: View) => View): Loader {
  return Object.assign((view: View) => loader(change(view)), { hazards: loader.hazards });
}
