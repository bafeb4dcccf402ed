import { Observable } from "../rxjs.js";
import { invalid, requireCount, requireOptions, requireSignal } from "../arguments.js";
import { markAsWork, noteUse } from "../unrun.js";
import { Conveyor } from "./conveyor.js";
import { type Pipe, Stage } from "./pipe.js";
import { isSource, type Source } from "../source.js";

interface PipelineOptions {
  /** The most items in flight. */
  readonly lines: number;
  readonly signal?: AbortSignal;
}

/**
 * Takes each item of `source` through the pipes, and emits the results in the source's order. Each
 * subscription iterates the source anew. Up to eight pipes may change the type; any
 * number may keep it.
 */
export function pipeline<A>(source: Source<A>, options: PipelineOptions): Observable<A>;
export function pipeline<A, B>(
  source: Source<A>,
  options: PipelineOptions,
  a: Pipe<A, B>,
): Observable<B>;
export function pipeline<A, B, C>(
  source: Source<A>,
  options: PipelineOptions,
  a: Pipe<A, B>,
  b: Pipe<B, C>,
): Observable<C>;
export function pipeline<A, B, C, D>(
  source: Source<A>,
  options: PipelineOptions,
  a: Pipe<A, B>,
  b: Pipe<B, C>,
  c: Pipe<C, D>,
): Observable<D>;
export function pipeline<A, B, C, D, E>(
  source: Source<A>,
  options: PipelineOptions,
  a: Pipe<A, B>,
  b: Pipe<B, C>,
  c: Pipe<C, D>,
  d: Pipe<D, E>,
): Observable<E>;
export function pipeline<A, B, C, D, E, F>(
  source: Source<A>,
  options: PipelineOptions,
  a: Pipe<A, B>,
  b: Pipe<B, C>,
  c: Pipe<C, D>,
  d: Pipe<D, E>,
  e: Pipe<E, F>,
): Observable<F>;
export function pipeline<A, B, C, D, E, F, G>(
  source: Source<A>,
  options: PipelineOptions,
  a: Pipe<A, B>,
  b: Pipe<B, C>,
  c: Pipe<C, D>,
  d: Pipe<D, E>,
  e: Pipe<E, F>,
  f: Pipe<F, G>,
): Observable<G>;
export function pipeline<A, B, C, D, E, F, G, H>(
  source: Source<A>,
  options: PipelineOptions,
  a: Pipe<A, B>,
  b: Pipe<B, C>,
  c: Pipe<C, D>,
  d: Pipe<D, E>,
  e: Pipe<E, F>,
  f: Pipe<F, G>,
  g: Pipe<G, H>,
): Observable<H>;
export function pipeline<A, B, C, D, E, F, G, H, I>(
  source: Source<A>,
  options: PipelineOptions,
  a: Pipe<A, B>,
  b: Pipe<B, C>,
  c: Pipe<C, D>,
  d: Pipe<D, E>,
  e: Pipe<E, F>,
  f: Pipe<F, G>,
  g: Pipe<G, H>,
  h: Pipe<H, I>,
): Observable<I>;
export function pipeline<A>(
  source: Source<A>,
  options: PipelineOptions,
  ...pipes: Pipe<NoInfer<A>, NoInfer<A>>[]
): Observable<A>;
export function pipeline(
  source: Source<unknown>,
  options: PipelineOptions,
  ...pipes: unknown[]
): Observable<unknown> {
  if (!isSource(source)) {
    throw invalid("pipeline", "source", "an iterable or an async iterable", source);
  }
  requireOptions("pipeline", options, ["lines", "signal"]);
  const { lines, signal } = options;
  requireCount("pipeline", "lines", lines, 1);
  requireSignal("pipeline", signal);
  const stages = pipes.map((pipe, position) => {
    if (pipe instanceof Stage) return pipe;
    throw invalid("pipeline", `pipe ${position + 1}`, "serial(fn) or parallel(fn)", pipe);
  });

  const results = new Observable((subscriber) => {
    noteUse(results);
    const conveyor = new Conveyor(source, lines, stages, subscriber, signal);
    return () => conveyor.cancel();
  });
  return markAsWork(results, "a pipeline");
}
