import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect } from "chai";

describe("the host back end where eval is forbidden", () => {
  it("passes the same tests through its interpreter", async () => {
    const suites = [
      "packages/gpu/test/operation/{math,reduce,take}.test.ts",
      "packages/blas/test/level1/*.test.ts",
    ];
    const mocha = [
      "node_modules/mocha/bin/mocha.js",
      "--node-option=disallow-code-generation-from-strings",
    ];
    const { stdout } = await promisify(execFile)(process.execPath, [
      ...mocha,
      "--fgrep=[host]",
      ...suites,
    ]);
    expect(stdout).to.match(/^[1-9]\d+ passed, 0 failed/m);
  });
});
