/** Every error that Flow raises. `code` is stable; the message says what was wrong and what to do. */
export class FlowError extends Error {
  override name = "FlowError";
  readonly code: string;

  constructor(code: string, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** Anything can be thrown, `undefined` too, so an error travels in a box. */
export interface Failure {
  readonly error: unknown;
}
