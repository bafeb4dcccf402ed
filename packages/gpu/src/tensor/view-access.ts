import type { Access, Stride } from "@flow/core/internal";
import { extentOf } from "./layout.js";
import { overlapOf, termsOf } from "./overlap.js";
import type { Storage, View } from "./storage.js";

/** A use of a view that is not empty, as the scheduler's checks see it. */
export class ViewAccess implements Access {
  readonly resource: Storage;
  readonly first: number;
  readonly last: number;

  constructor(
    readonly view: View,
    readonly writes: boolean,
  ) {
    this.resource = view.storage.actual;
    ({ first: this.first, last: this.last } = extentOf(view));
  }

  get label(): string {
    return this.resource.label;
  }

  get strides(): Stride[] {
    return termsOf(this.view);
  }

  overlaps(other: Access): boolean {
    return other instanceof ViewAccess && overlapOf(this.view, other.view) === "yes";
  }

  mayOverlap(other: Access): boolean {
    return !(other instanceof ViewAccess) || overlapOf(this.view, other.view) !== "no";
  }
}
