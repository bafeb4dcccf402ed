// Reading and writing whole files, with their problems in plain words.
import { randomUUID } from "node:crypto";
import * as fs from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { gunzipSync } from "node:zlib";
import { hasAt } from "../io/bytes.js";

const FILE_PROBLEMS: Partial<Record<string, string>> = {
  ENOENT: "there is no such file or folder",
  ENOTDIR: "a part of this path is a file, not a folder",
  EISDIR: "this is a folder, not a file",
  EACCES: "there is no permission to use this file",
  ENOSPC: "the disk is full",
};

/** When memory runs out, a large allocation throws, while many small ones end the process. */
const GUNZIP_CHUNK_BYTES = 2 ** 26;

function fileProblem(error: unknown, path: string): Error {
  const { code = "", message } = error as NodeJS.ErrnoException;
  const problem = FILE_PROBLEMS[code] ? `${FILE_PROBLEMS[code]} (${path})` : message;
  return new Error(`${problem}.`, { cause: error });
}

function unpack(compressed: Uint8Array): Uint8Array {
  try {
    return gunzipSync(compressed, { chunkSize: GUNZIP_CHUNK_BYTES });
  } catch (error) {
    throw new Error(
      error instanceof RangeError
        ? "the gzip data unpacks to more than memory can hold."
        : `the gzip data is damaged or cut off (${(error as Error).message}).`,
    );
  }
}

/** A file's contents, unpacked if they are gzipped. */
export async function readBytes(path: string): Promise<Uint8Array> {
  const bytes = await fs.readFile(path).catch((error: unknown) => {
    throw fileProblem(error, path);
  });
  return hasAt(bytes, 0, "\x1f\x8b") ? unpack(bytes) : bytes;
}

const statusOf = (path: string) => fs.stat(path).catch(() => undefined);

/** The path without links, whether or not the file is there yet. */
async function targetOf(path: string): Promise<string> {
  const folder = await fs.realpath(dirname(path)).catch(() => dirname(path));
  return fs.realpath(path).catch(() => join(folder, basename(path)));
}

export async function isSameFile(path: string, other: string): Promise<boolean> {
  const [ours, theirs] = [await statusOf(path), await statusOf(other)];
  if (!ours || !theirs) return (await targetOf(path)) === (await targetOf(other));
  return ours.isFile() && ours.dev === theirs.dev && ours.ino === theirs.ino;
}

function requireAccess(path: string): Promise<void> {
  return fs.access(path, fs.constants.W_OK).catch((error: unknown) => {
    throw fileProblem(error, path);
  });
}

/** Throws if `writeWhole` could not write there, and touches nothing. */
export async function requireWritable(path: string): Promise<void> {
  const old = await fs.stat(path).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "ENOENT") throw fileProblem(error, path);
  });
  if (old?.isDirectory()) throw fileProblem({ code: "EISDIR" }, path);
  if (old) await requireAccess(path);
  if (!old || old.isFile()) await requireAccess(dirname(await targetOf(path)));
}

async function replace(path: string, contents: string | Uint8Array, mode?: number): Promise<void> {
  const draft = join(dirname(path), `.flow-${randomUUID()}`);
  try {
    await fs.writeFile(draft, contents, { mode, flag: "wx", flush: true });
    if (mode !== undefined) await fs.chmod(draft, mode);
    await fs.rename(draft, path);
  } finally {
    await fs.rm(draft, { force: true });
  }
}

/** The file gets all of `contents`, or stays as it was. */
export async function writeWhole(path: string, contents: string | Uint8Array): Promise<void> {
  try {
    const old = await statusOf(path);
    // A pipe or a device, such as /dev/stdout, must not be replaced.
    if (old && !old.isFile()) await fs.writeFile(path, contents);
    else await replace(await targetOf(path), contents, old?.mode);
  } catch (error) {
    throw fileProblem(error, path);
  }
}
