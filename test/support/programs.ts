// Programs outside npm that some tests need.
import { accessSync, constants, statSync } from "node:fs";
import { delimiter, resolve } from "node:path";

function isProgram(path) {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The full path of a program, given by its path or by its name on PATH. */
export function findProgram(name) {
  const folders = /[\\/]/.test(name) ? ["."] : (process.env.PATH ?? "").split(delimiter);
  const paths = folders.map((folder) => resolve(folder, name));
  return paths.flatMap((path) => [path, `${path}.exe`]).find(isProgram);
}

/** Skips the suite or test whose mocha context this is, or fails under CI. */
export function skipWithout(context, what) {
  if (process.env.CI === "true") throw new Error(`CI must have ${what}, and has not.`);
  console.warn(`\nSkipping tests that need ${what}.`);
  context.skip();
}
