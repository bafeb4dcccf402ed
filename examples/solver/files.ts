// Problems with files, in plain words.
import { access, constants, stat } from "node:fs/promises";
import { dirname } from "node:path";

const FILE_PROBLEMS: Partial<Record<string, string>> = {
  ENOENT: "there is no such file or folder",
  ENOTDIR: "a part of this path is a file, not a folder",
  EISDIR: "this is a folder, not a file",
  EACCES: "there is no permission to use this file",
};

export function fileProblem(error: unknown, path: string): string {
  const { code = "", message } = error as NodeJS.ErrnoException;
  return FILE_PROBLEMS[code] ? `${FILE_PROBLEMS[code]} (${path}).` : `${message}.`;
}

/** Says why `path` cannot be written, if it cannot, and touches nothing. `input` must be spared. */
export async function outputProblem(path: string, input?: string): Promise<string | undefined> {
  let output;
  try {
    output = await stat(path);
  } catch (error) {
    const isNew = (error as NodeJS.ErrnoException).code === "ENOENT";
    return isNew ? accessProblem(dirname(path)) : fileProblem(error, path);
  }
  if (output.isDirectory()) return fileProblem({ code: "EISDIR" }, path);
  const source = input === undefined ? undefined : await stat(input).catch(() => undefined);
  if (source?.dev === output.dev && source.ino === output.ino) {
    return `it would replace the matrix (${path}).`;
  }
  return accessProblem(path);
}

function accessProblem(path: string): Promise<string | undefined> {
  return access(path, constants.W_OK).then(
    () => undefined,
    (error: unknown) => fileProblem(error, path),
  );
}
