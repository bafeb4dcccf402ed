// Real matrices are no part of the project. Tests find them in the folder that FLOW_MATRICES names.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";

const folder = process.env.FLOW_MATRICES;

export const matrixPath = (name) => resolve(folder, name);
export const matrixBytes = (name) => readFileSync(matrixPath(name));

/** Without the folder, one skipped test stands for all of `define`'s. */
export function describeWithMatrices(title, define) {
  describe(title, folder ? define : () => it("needs real matrices: set FLOW_MATRICES"));
}
