import { requireFunction, warnOfExtras } from "../arguments.js";

export interface PipeContext {
  /** The item's line, from 0 to `lines - 1`. No other item has it meanwhile, so it can pick a buffer. */
  readonly line: number;
  /** Aborts when the pipeline fails, is aborted, or loses its subscriber. */
  readonly signal: AbortSignal;
}

declare const stageType: unique symbol;

/** A stage of a pipeline, from `serial` or `parallel`. */
export interface Pipe<In, Out> {
  readonly [stageType]: (value: In) => Out;
}

export class Stage implements Pipe<any, any> {
  declare readonly [stageType]: (value: any) => any;
  readonly serial: boolean;
  readonly work: (value: any, context: PipeContext) => unknown;

  constructor(serial: boolean, work: Stage["work"]) {
    this.serial = serial;
    this.work = work;
  }

  get [Symbol.toStringTag](): string {
    return "Pipe";
  }
}

/** A stage that takes one item at a time, in the source's order. */
export function serial<In, Out>(
  work: (value: In, context: PipeContext) => Out,
): Pipe<In, Awaited<Out>> {
  warnOfExtras("serial", arguments, 1);
  requireFunction("serial", "its argument", work);
  return new Stage(true, work);
}

/** A stage that takes items as they come, up to one on each line. */
export function parallel<In, Out>(
  work: (value: In, context: PipeContext) => Out,
): Pipe<In, Awaited<Out>> {
  warnOfExtras("parallel", arguments, 1, "The pipeline's lines limit the items in flight.");
  requireFunction("parallel", "its argument", work);
  return new Stage(false, work);
}
