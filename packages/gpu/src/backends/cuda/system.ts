// Files and the environment, typed here so that users need none of Node's types.
import { importLate, nodeProcess } from "../node.js";

export type Environment = Partial<Record<string, string>>;

export interface FileStatus {
  readonly size: number;
  readonly mtimeMs: number;
  readonly mode: number;
  readonly uid: number;
}

export interface Files {
  existsSync(path: string): boolean;
  mkdirSync(path: string, options: { recursive: true; mode: number }): unknown;
  readdirSync(path: string): string[];
  readFileSync(path: string): Uint8Array;
  realpathSync(path: string): string;
  renameSync(from: string, to: string): void;
  statSync(path: string): FileStatus;
  unlinkSync(path: string): void;
  utimesSync(path: string, accessed: Date, modified: Date): void;
  writeFileSync(path: string, data: Uint8Array, options: { mode: number; flag: string }): void;
}

interface Hash {
  update(data: string | Uint8Array): Hash;
  digest(encoding: "hex"): string;
}

export interface System {
  readonly windows: boolean;
  /** On Windows, its names are in upper case. */
  readonly env: Environment;
  readonly userId: number | undefined;
  readonly files: Files;
  readonly crypto: { createHash(algorithm: "sha256"): Hash; randomUUID(): string };
}

/** What `action` gives, or nothing if it throws: for files that may be missing or forbidden. */
export function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** Windows ignores the case of these names, but a worker thread's copy of them does not. */
function inUpperCase(env: Environment): Environment {
  return Object.fromEntries(Object.entries(env).map(([name, text]) => [name.toUpperCase(), text]));
}

export async function currentSystem(): Promise<System> {
  const process = nodeProcess()!;
  const windows = process.platform === "win32";
  return {
    windows,
    env: windows ? inUpperCase(process.env) : process.env,
    userId: process.geteuid?.(),
    files: await importLate("node:", "fs"),
    crypto: await importLate("node:", "crypto"),
  };
}
