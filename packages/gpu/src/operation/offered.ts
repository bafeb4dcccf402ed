import type { Offer } from "../compiler/kinds.js";
import { flatten, lowerAll, type Operation, operation, type Operations } from "./operation.js";

/** Lets the back end do `routine` in a way of its own. If it declines, `otherwise` gives the same work. */
export function offered(name: string, routine: Offer, otherwise: () => Operations): Operation {
  return operation(name, (into) => {
    if (!into.takeOver?.routine(into, routine)) lowerAll(flatten(name, otherwise()), into);
  });
}
