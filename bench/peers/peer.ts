// Peers outside JavaScript. Each is a process that starts once, writes a line when it is ready, and
// then answers each line of words with a line of JSON. Between requests it sleeps, so that it
// disturbs no timing.
import { type ChildProcessWithoutNullStreams, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { reportFailure } from "../harness.js";

export interface Answer {
  /** Undefined if the peer is absent, and NaN if it failed. */
  readonly seconds?: number;
  readonly method?: string;
}

type Command = readonly [program: string, ...words: string[]];

const START_LIMIT_MS = 120_000;
const ANSWER_LIMIT_MS = 30_000;

const run = promisify(execFile);
const pathOf = (file: string): string => fileURLToPath(new URL(file, import.meta.url));

function succeeds(...[program, ...words]: Command): Promise<boolean> {
  return run(program, words).then(
    () => true,
    () => false,
  );
}

class Server {
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #lines: AsyncIterator<string>;
  readonly #ended: Promise<unknown>;
  #complaints = "";
  isAlive = true;

  constructor([program, ...words]: Command) {
    this.#child = spawn(program, words);
    this.#lines = createInterface(this.#child.stdout)[Symbol.asyncIterator]();
    this.#ended = once(this.#child, "close").catch((error: Error) => [error.message]);
    this.#child.stderr.on("data", (text) => (this.#complaints += text));
    // A broken pipe shows as a missing answer.
    this.#child.stdin.on("error", () => {});
  }

  send(data: string | Uint8Array): void {
    this.#complaints = "";
    this.#child.stdin.write(data);
  }

  async receive(limitMs: number): Promise<Answer> {
    const timer = setTimeout(() => {
      this.#complaints += `\nNo answer in ${limitMs / 1000} s.`;
      this.stop();
    }, limitMs);
    let line = await this.#lines.next();
    // Libraries print lines of their own.
    while (!line.done && !line.value.startsWith("{")) line = await this.#lines.next();
    clearTimeout(timer);
    if (line.done) {
      this.isAlive = false;
      throw new Error(`It ended with ${JSON.stringify(await this.#ended)}.\n${this.#complaints}`);
    }
    const answer = JSON.parse(line.value);
    if (answer.error) throw new Error(answer.error);
    return answer;
  }

  stop(): void {
    this.#child.kill("SIGKILL");
  }
}

export class Peer {
  #server: Server | undefined;
  #hasFailed = false;
  #command: Command | undefined;

  /** `prepare` gives the command that runs the peer; none if this machine lacks what it needs. */
  constructor(
    readonly file: string,
    readonly prepare: () => Promise<Command | undefined>,
    readonly needsGpu = true,
  ) {}

  /** Never rejects. A peer that was not started is absent. */
  async start(): Promise<void> {
    try {
      if (!this.needsGpu || (await succeeds("nvidia-smi", "-L")))
        this.#command ??= await this.prepare();
      if (!this.#command) return;
      this.#server = new Server(this.#command);
      await this.#server.receive(START_LIMIT_MS);
    } catch (error) {
      this.#hasFailed = true;
      reportFailure(`starting ${this.file}`, error);
    }
  }

  /** Never rejects. The bytes of `arrays` follow the line of words. */
  async time(words: (string | number | boolean)[], arrays: Int32Array[] = []): Promise<Answer> {
    if (this.#server?.isAlive === false && !this.#hasFailed) await this.start();
    if (this.#hasFailed) return { seconds: NaN };
    if (!this.#server) return {};
    this.#server.send(`${words.join(" ")}\n`);
    for (const { buffer, byteOffset, byteLength } of arrays) {
      this.#server.send(new Uint8Array(buffer, byteOffset, byteLength));
    }
    return this.#server.receive(ANSWER_LIMIT_MS).catch((error: unknown) => {
      reportFailure(`${this.file} on "${words.join(" ")}"`, error);
      return { seconds: NaN };
    });
  }

  stop(): void {
    this.#server?.stop();
  }
}

function python(file: string, library: string, { needsGpu = true } = {}): Peer {
  const finds = `from importlib.util import find_spec; assert find_spec("${library}")`;
  return new Peer(
    file,
    async () =>
      (await succeeds("python3", "-c", finds)) ? ["python3", "-B", pathOf(file)] : undefined,
    needsGpu,
  );
}

function cuda(file: string, ...libraries: string[]): Peer {
  return new Peer(file, async () => {
    if (!(await succeeds("nvcc", "--version"))) return undefined;
    const folder = mkdtempSync(join(tmpdir(), "flow-peer-"));
    process.once("exit", () => rmSync(folder, { recursive: true }));
    const program = join(folder, "peer");
    const flags = ["-O2", "-std=c++17", "-arch=native", "-o", program];
    await run("nvcc", [...flags, pathOf(file), ...libraries]);
    return [program];
  });
}

export const pytorch = python("python/pytorch_peer.py", "torch");
export const cupy = python("python/cupy_peer.py", "cupy");
export const jax = python("python/jax_peer.py", "jax");
export const superlu = python("python/superlu_peer.py", "scipy", { needsGpu: false });
export const pyamg = python("python/pyamg_peer.py", "pyamg", { needsGpu: false });
export const numpy = python("python/numpy_peer.py", "scipy", { needsGpu: false });
export const handWritten = cuda("cuda/kernels.cu");
export const cusparse = cuda("cuda/cusparse.cu", "-lcusparse");
export const cublas = cuda("cuda/cublas.cu", "-lcublas");
export const cusolver = cuda("cuda/cusolver.cu", "-lcusolver", "-lcublas");
