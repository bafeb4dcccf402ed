import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { expect } from "chai";

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));

describe("types", () => {
  it("are inferred for tensors, kernels and sparse matrices", () => {
    const compiler = path("../../node_modules/typescript/bin/tsc");
    const { stdout, stderr, status } = spawnSync(process.execPath, [compiler, "-p", path(".")]);
    expect(`${stdout}${stderr}`).to.equal("");
    expect(status).to.equal(0);
  });
});
