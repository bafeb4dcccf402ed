// Keeps compiled kernels between processes. Whatever goes wrong here only costs a compilation.
import { attempt, type System } from "./system.js";

const MAX_BYTES = 256 * 2 ** 20;
/** A file is a SHA-256 of its name and contents, in hexadecimal, and then the contents. */
const CHECKSUM_BYTES = 64;
/** An entry, or a draft of one that a killed process left. */
const OWN_FILE = /^[\da-f]{64}(\.[\da-f-]{36})?$/;

export function cacheFolder({ windows, env }: System): string | undefined {
  const choices = windows
    ? [env.LOCALAPPDATA]
    : [env.XDG_CACHE_HOME, env.HOME && `${env.HOME}/.cache`].filter((path) => path?.[0] === "/");
  return choices[0] ? `${choices[0]}/flow/cuda-kernels` : undefined;
}

export class DiskCache {
  readonly #system: System;
  readonly #folder: string | undefined;
  readonly #maxBytes: number;
  /** How much this process may write before it measures the folder again. */
  #allowance = 0;

  constructor(system: System, maxBytes = MAX_BYTES) {
    this.#system = system;
    this.#folder = cacheFolder(system);
    this.#maxBytes = maxBytes;
  }

  get(key: string): Uint8Array | undefined {
    const { files } = this.#system;
    const name = this.#hash(key);
    const path = `${this.#folder}/${name}`;
    const file = attempt(() => this.#isPrivate() && files.readFileSync(path));
    if (!file) return undefined;
    const contents = new Uint8Array(file.subarray(CHECKSUM_BYTES));
    const checksum = new TextDecoder().decode(file.subarray(0, CHECKSUM_BYTES));
    if (checksum !== this.#hash(name, contents)) return undefined;
    attempt(() => files.utimesSync(path, new Date(), new Date()));
    return contents;
  }

  set(key: string, contents: Uint8Array): void {
    const { files, crypto } = this.#system;
    const folder = this.#folder;
    if (!folder) return;
    const name = this.#hash(key);
    const file = new Uint8Array(CHECKSUM_BYTES + contents.length);
    file.set(new TextEncoder().encode(this.#hash(name, contents)));
    file.set(contents, CHECKSUM_BYTES);
    // The entry appears by one rename, so that no process reads half of it.
    const draft = `${folder}/${name}.${crypto.randomUUID()}`;
    try {
      files.mkdirSync(folder, { recursive: true, mode: 0o700 });
      if (!this.#isPrivate()) return;
      files.writeFileSync(draft, file, { mode: 0o600, flag: "wx" });
      files.renameSync(draft, `${folder}/${name}`);
      this.#allowance -= file.length;
      if (this.#allowance < 0) this.#trim(folder);
    } catch {
      attempt(() => files.unlinkSync(draft));
    }
  }

  #hash(text: string, bytes: Uint8Array = new Uint8Array()): string {
    return this.#system.crypto.createHash("sha256").update(text).update(bytes).digest("hex");
  }

  /** The entries are programs, so a folder that others can write is not trusted. */
  #isPrivate(): boolean {
    const { files, windows, userId } = this.#system;
    if (!this.#folder) return false;
    const { uid, mode } = files.statSync(this.#folder);
    return windows || (uid === userId && (mode & 0o022) === 0);
  }

  /** Keeps the most recently used entries, and leaves room for this process's next writes. */
  #trim(folder: string): void {
    const { files } = this.#system;
    const names = files.readdirSync(folder).filter((name) => OWN_FILE.test(name));
    const entries = names.flatMap((name) => {
      const path = `${folder}/${name}`;
      const status = attempt(() => files.statSync(path));
      return status ? [{ path, size: status.size, used: status.mtimeMs }] : [];
    });
    this.#allowance = this.#maxBytes / 8;
    let bytes = this.#allowance;
    for (const { path, size } of entries.sort((a, b) => b.used - a.used)) {
      bytes += size;
      if (bytes > this.#maxBytes) attempt(() => files.unlinkSync(path));
    }
  }
}
