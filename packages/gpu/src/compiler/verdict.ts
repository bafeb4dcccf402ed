// How a capture fails on its data. Ordinary statements note the first failure in a few scalars, which
// the queue reads after the run, so a back end has nothing to add.
import { FlowError } from "@flow/core";
import type { DType } from "../tensor/dtype.js";
import { Storage } from "../tensor/storage.js";

/** What the device noted of a failure. */
export interface Finding {
  /** Row-major. */
  readonly position: number;
  /** The index or the status there, as an i32. */
  readonly detail: number;
  readonly notes: readonly number[];
}

export type Explain = (finding: Finding) => { code: string; message: string };

/** It spoils what its capture writes, and leaves the rest of the batch alone. */
export class DataFailure extends FlowError {}

/** Unlike scratch, it can be read back. Unlike a tensor, it is never spoiled or moved. */
export class VerdictWord extends Storage {
  constructor(dtype: DType) {
    super(dtype, 1, "verdict");
  }

  async read(): Promise<number> {
    const [replica] = this.replicas.values();
    await replica?.download(this.whole, this.host);
    return this.host[0];
  }
}

export class Verdict {
  /** 1 until something fails, then 0. */
  readonly sound = new VerdictWord("i32");
  /** Which of `sites` failed. */
  readonly site = new VerdictWord("u32");
  readonly position = new VerdictWord("u32");
  readonly detail = new VerdictWord("u32");
  readonly sites: { readonly explain: Explain; readonly notes: readonly VerdictWord[] }[] = [];

  get words(): VerdictWord[] {
    return [
      this.sound,
      this.site,
      this.position,
      this.detail,
      ...this.sites.flatMap(({ notes }) => notes),
    ];
  }

  get isOnHost(): boolean {
    return this.sound.replicas.size === 0;
  }

  /** The run must have been submitted, and the next may not start until this is done. */
  async read(): Promise<DataFailure | undefined> {
    if (await this.sound.read()) return undefined;
    const { explain, notes } = this.sites[await this.site.read()];
    const words = [this.position, this.detail, ...notes];
    const [position, bits, ...numbers] = await Promise.all(words.map((word) => word.read()));
    const { code, message } = explain({ position, detail: bits | 0, notes: numbers });
    return new DataFailure(code, message);
  }
}
