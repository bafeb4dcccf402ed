// What was written against a release must still compile, run, and print what its comments say.
import * as fs from "node:fs";
import { expect } from "chai";
import { compileAndRun, problemsOf, programsOf } from "../support/programs-in-docs.js";

describe("programs written against the first release", () => {
  const programs = ["programs.md", "api.md"].flatMap((page) =>
    programsOf(page, fs.readFileSync(new URL(page, import.meta.url), "utf8")),
  );
  let results;

  before(async function () {
    this.timeout(150_000);
    results = await compileAndRun(programs);
  });

  for (const program of programs) {
    it(`${program.title} ${program.runs ? "compiles, and prints what it says" : "compiles"}`, () => {
      const problems = problemsOf(program, results);
      if (problems.length > 0) expect.fail(problems.join("\n"));
    });
  }

  it("leave no error behind, and get no warning", () => {
    const { compiler, runner } = results;
    expect(compiler.status, compiler.stdout + compiler.stderr).to.equal(0);
    expect(runner.status, runner.stderr).to.equal(0);
    expect(runner.stderr).not.to.include("FlowWarning");
  });
});
