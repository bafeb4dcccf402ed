// Records commands and sends them to the queue, in one piece or several, noting any failure.
import type { SubmissionReport } from "../../backend.js";
import type { Effort } from "../../spans.js";
import type { Gpu } from "./gpu.js";
import { Profiler } from "./profiler.js";
import type { Transfers } from "./transfers.js";

export interface Dispatch {
  readonly pipeline: GPUComputePipeline;
  readonly groupIndex: number;
  readonly bindGroup: GPUBindGroup;
  readonly grid: readonly [number, number];
  readonly effort: Effort;
}

class Submission {
  failure: { readonly error: unknown } | undefined;
  readonly checks = new Set<Promise<void>>();

  constructor(readonly profiler: Profiler | undefined) {}

  watch(check: Promise<unknown>): void {
    const watched = check
      .catch((error: unknown) => void (this.failure ??= { error }))
      .then(() => void this.checks.delete(watched));
    this.checks.add(watched);
  }
}

export class Recorder {
  /** Goes up with each piece that is sent. */
  serial = 0;
  #submission = new Submission(undefined);
  #encoder: GPUCommandEncoder | undefined;
  #pass: GPUComputePassEncoder | undefined;
  /** What the pass has set, by groupIndex. Each call costs about a microsecond, so none is repeated. */
  readonly #bindGroups: (GPUBindGroup | undefined)[] = [];
  #pipeline: GPUComputePipeline | undefined;
  #afterFlush: (() => void)[] = [];

  constructor(
    readonly gpu: Gpu,
    readonly transfers: Transfers,
  ) {}

  get profiler(): Profiler | undefined {
    return this.#submission.profiler;
  }

  open(profile: boolean): void {
    this.#submission = new Submission(profile ? new Profiler(this.gpu, this.transfers) : undefined);
  }

  dispatch(dispatch: Dispatch, position: number): void {
    const timestampWrites = this.profiler?.time(dispatch.effort, position);
    if (timestampWrites) this.#endPass();
    const pass = (this.#pass ??= this.#openEncoder().beginComputePass(
      timestampWrites && { timestampWrites },
    ));
    const { pipeline, groupIndex, bindGroup, grid } = dispatch;
    if (pipeline !== this.#pipeline) pass.setPipeline((this.#pipeline = pipeline));
    if (bindGroup !== this.#bindGroups[groupIndex])
      pass.setBindGroup(groupIndex, (this.#bindGroups[groupIndex] = bindGroup));
    pass.dispatchWorkgroups(grid[0], grid[1]);
    this.gpu.stats.dispatches++;
    if (timestampWrites) this.#endPass();
  }

  copy(from: GPUBuffer, to: GPUBuffer, bytes: number): void {
    this.#endPass();
    this.#openEncoder().copyBufferToBuffer(from, 0, to, 0, bytes);
  }

  /** Calls `action` once nothing recorded so far is still waiting to be sent. */
  afterFlush(action: () => void): void {
    if (this.#encoder) this.#afterFlush.push(action);
    else action();
  }

  flush(): void {
    if (this.#encoder) void this.#send((encoder) => this.gpu.submit(encoder));
  }

  /** Sends what is recorded. Resolves when it is done, and rejects if anything has failed. */
  async drained(): Promise<void> {
    this.flush();
    const submission = this.#submission;
    await Promise.all([
      this.gpu.settled(this.gpu.queue.onSubmittedWorkDone()),
      ...submission.checks,
    ]);
    if (submission.failure) throw submission.failure.error;
  }

  /** Like `drained`, and tells whether the word at `offset` is then other than 0. */
  async look(buffer: GPUBuffer, offset: number): Promise<boolean> {
    const submission = this.#submission;
    const reading = this.#send((recorded) =>
      this.transfers.readBack(
        4,
        (encoder, staging) => encoder.copyBufferToBuffer(buffer, offset, staging, 0, 4),
        (mapped) => new Uint32Array(mapped)[0] !== 0,
        recorded,
      ),
    );
    const [isSet] = await Promise.all([reading, Promise.all(submission.checks)]);
    if (submission.failure) throw submission.failure.error;
    return isSet;
  }

  async close(): Promise<SubmissionReport> {
    const { profiler } = this;
    const failure = await this.drained().then(
      () => undefined,
      (error: unknown) => ({ error }),
    );
    return { failure, spans: [], droppedSpans: 0, ...(profiler && (await profiler.report())) };
  }

  /** `submit` must hand the encoder to the queue before it returns. */
  #send<T>(submit: (encoder: GPUCommandEncoder) => Promise<T>): Promise<T> {
    this.#endPass();
    const sent = submit(this.#openEncoder());
    this.#encoder = undefined;
    this.serial++;
    this.#submission.watch(sent);
    for (const action of this.#afterFlush.splice(0)) action();
    return sent;
  }

  #openEncoder(): GPUCommandEncoder {
    return (this.#encoder ??= this.gpu.device.createCommandEncoder());
  }

  #endPass(): void {
    this.#pass?.end();
    this.#pass = this.#pipeline = undefined;
    this.#bindGroups.fill(undefined);
  }
}
