// The items of a pipeline or a forEach, as an iterator that can be closed at any time. Streams need
// help: their own iterators put `return` behind a pending `next`, and Node's ignores it before the first.

export type Source<T> = Iterable<T> | AsyncIterable<T>;

export type SourceIterator = Iterator<unknown> | AsyncIterator<unknown>;

interface NodeStream extends AsyncIterable<unknown> {
  /** Set on a request that a server has received. */
  readonly method?: unknown;
  on(event: "error", listener: () => void): unknown;
  destroy(): unknown;
}

export function isSource(value: unknown): value is Source<unknown> {
  const either = value as Partial<Iterable<unknown> & AsyncIterable<unknown>> | null | undefined;
  return typeof (either?.[Symbol.asyncIterator] ?? either?.[Symbol.iterator]) === "function";
}

export function openSource(source: Source<unknown>): SourceIterator {
  if (isWebStream(source)) return openWebStream(source);
  // Destroying a server's request would take the socket from its response.
  if (isNodeStream(source) && typeof source.method !== "string") return openNodeStream(source);
  const openAsync = (source as Partial<AsyncIterable<unknown>>)[Symbol.asyncIterator];
  return openAsync?.call(source) ?? (source as Iterable<unknown>)[Symbol.iterator]();
}

function isWebStream(source: any): source is ReadableStream<unknown> {
  return typeof source.getReader === "function";
}

function isNodeStream(source: any): source is NodeStream {
  const methods = ["pipe", "on", "destroy", Symbol.asyncIterator];
  return methods.every((method) => typeof source[method] === "function");
}

function openNodeStream(stream: NodeStream): AsyncIterator<unknown> {
  const iterator = stream[Symbol.asyncIterator]();
  return {
    next: () => iterator.next(),
    async return() {
      // A file that fails to open says so even once destroyed, and unheard that ends the process.
      stream.on("error", () => {});
      stream.destroy();
      await iterator.return?.();
      return { done: true, value: undefined };
    },
  };
}

function openWebStream(stream: ReadableStream<unknown>): AsyncIterator<unknown> {
  const reader = stream.getReader();
  return {
    async next() {
      let ended = true;
      try {
        const result = await reader.read();
        ended = result.done;
        return result;
      } finally {
        if (ended) reader.releaseLock();
      }
    },
    async return() {
      const cancelled = reader.cancel();
      reader.releaseLock();
      await cancelled;
      return { done: true, value: undefined };
    },
  };
}
