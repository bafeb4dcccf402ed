// The statements that keep a program's verdict.
import { packed, type Shape } from "../tensor/layout.js";
import type { Storage, View } from "../tensor/storage.js";
import type { ProgramBuilder } from "./program-builder.js";
import { Scratch } from "./statement.js";
import { apply, constant, load, type Value } from "./value.js";
import { type Explain, Verdict, VerdictWord } from "./verdict.js";

/** Stands for the position of an element that does not fail. */
export const NOWHERE = 2 ** 32 - 1;

export class Failures {
  /** Made for the first operation that can fail on its data. */
  verdict: Verdict | undefined;

  constructor(readonly into: ProgramBuilder) {}

  /**
   * Notes the least position in `shape`, and the detail there, unless that is `NOWHERE` or something
   * has failed already.
   * @param found a position and a detail, both u32
   * @param notes real scalars for the message
   */
  record(shape: Shape, found: readonly Value[], explain: Explain, notes: readonly View[]): void {
    const [position, detail] = shape.length === 0 ? found : this.#leastOf(shape, found);
    const verdict = (this.verdict ??= this.#start());
    const kept = notes.map(({ storage }) => new VerdictWord(storage.dtype));
    const site = verdict.sites.push({ explain, notes: kept }) - 1;
    const words = [verdict.sound, verdict.site, verdict.position, verdict.detail, ...kept];
    const old = words.map((word) => load(this.#viewOf(word)));
    const fresh = [
      apply("eq", position, constant("u32", NOWHERE)),
      constant("u32", site),
      position,
      detail,
      ...notes.map((note) => load(note)),
    ];
    // Each site overwrites the verdict, until one has failed.
    this.#set(
      old.map(({ view }) => view),
      fresh.map((value, i) => apply("where", old[0], value, old[i])),
    );
  }

  /** The flag for a loop that holds or follows what may fail, so that it stops once that has. */
  stopping(proceed: View | undefined): View | undefined {
    if (!this.verdict) return proceed;
    const sound = this.#viewOf(this.verdict.sound);
    if (!proceed) return sound;
    this.into.guarded(undefined, () => {
      this.#set([proceed], [apply("min", load(proceed), load(sound))]);
    });
    return proceed;
  }

  #start(): Verdict {
    const verdict = new Verdict();
    this.into.atStart(() => this.#set([this.#viewOf(verdict.sound)], [constant("i32", 1)]));
    return verdict;
  }

  /** The least of the first input, and the second at that place. */
  #leastOf(shape: Shape, inputs: readonly Value[]): Value[] {
    const partials = new Scratch("f64", 2, "partials");
    const tally = { reducer: "min", type: "u32", inputs, carries: true } as const;
    this.into.add(shape, { kind: "tally", tally, partials });
    const total = { kind: "total", type: "u32", uniform: true, reducer: "min", partials } as const;
    const results = inputs.map(() => this.into.scalar("u32"));
    this.#set(
      results,
      results.map((_, part) => ({ ...total, inputType: "u32", part })),
    );
    return results.map((result) => load(result));
  }

  #set(targets: readonly View[], values: readonly Value[]): void {
    const stores = targets.map((target, i) => ({ target, parts: [values[i]] }));
    this.into.add([], { kind: "assign", stores });
  }

  #viewOf(scalar: Storage): View {
    return this.into.intern(scalar, packed([]));
  }
}
