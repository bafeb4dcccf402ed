// What the software drivers share: the cache, other programs, and Vulkan's environment variables.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

const cache = fileURLToPath(new URL("../../.cache/adapters", import.meta.url));

export function cacheFolder(name) {
  const folder = join(cache, name);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return folder;
}

/**
 * The cached folder `name`, made by `fill(folder, scratch)` if it is missing. It appears by one
 * rename, so that processes which race, or are interrupted, never leave half of one.
 */
export function cached(name, fill) {
  const folder = join(cache, name);
  if (existsSync(folder)) return folder;
  console.error(`Fetching ${name} into ${folder}`);
  const scratch = mkdtempSync(join(cacheFolder("partial"), `${name}-`));
  try {
    const staged = join(scratch, name);
    fill(staged, scratch);
    renameSync(staged, folder);
  } catch (error) {
    const lostTheRace = existsSync(folder);
    if (!lostTheRace) throw error;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  return folder;
}

export function findProgram(name) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
}

/** Runs a program quietly, and throws its last words if it fails. */
export function execute(program, args, cwd) {
  const { status, error, stderr } = spawnSync(program, args, { cwd, encoding: "utf8" });
  if (status !== 0) throw new Error(`${program} failed: ${error?.message ?? lastLines(stderr)}`);
}

export function lastLines(text) {
  return text.trim().split("\n").slice(-5).join("\n");
}

export function prepended(folder, searchPath) {
  return searchPath ? folder + delimiter + searchPath : folder;
}

/** Makes Dawn use the loader in `loaderFolder`, and that loader see only the given driver. */
export function vulkanEnvironment(loaderFolder, manifest) {
  return {
    LD_LIBRARY_PATH: prepended(loaderFolder, process.env.LD_LIBRARY_PATH),
    VK_DRIVER_FILES: manifest,
    VK_ICD_FILENAMES: manifest,
  };
}
