// Every ```ts block in the docs is a whole program. All are compiled, and run in Node, except that
// one which opens with ```ts compile-only is not run. A program must print what its comments say
// (see support/stated-outputs.ts), and the lines of any block after it that is marked as in
// ```text output.
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "chai";
import { compileAndRun, FENCE, problemsOf, programsOf } from "./support/programs-in-docs.js";
import { ROOT } from "./support/project.js";
import { agrees } from "./support/stated-outputs.js";

const read = (path) => fs.readFileSync(join(ROOT, path), "utf8");

const PAGES = [
  "README.md",
  ...fs.readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`),
].filter((path) => path.endsWith(".md"));

describe("the docs' programs", () => {
  const programs = PAGES.flatMap((page) => programsOf(page, read(page)));
  let results;

  before(async function () {
    this.timeout(150_000);
    results = await compileAndRun(programs);
  });

  for (const program of programs) {
    it(`${program.title} ${program.runs ? "compiles, and prints what it says" : "compiles"}`, () => {
      // Only the maintainers' page may show what users are not offered.
      if (!program.title.startsWith("docs/architecture.md"))
        expect(program.code).not.to.match(/from "@?flow\/\w+\/internal"/);
      const problems = problemsOf(program, results);
      if (problems.length > 0) expect.fail(problems.join("\n"));
    });
  }

  it("are there, and leave no error behind", () => {
    const { compiler, runner } = results;
    expect(programs).not.to.have.length(0);
    expect(compiler.status, compiler.stdout + compiler.stderr).to.equal(0);
    expect(runner.status, runner.stderr).to.equal(0);
  });
});

describe("the check of the docs' programs", () => {
  it("finds each kind of mistake in a page, and no other", async () => {
    const fence = (info, ...lines) => ["```" + info, ...lines, "```"].join("\n");
    const page = [
      fence("ts", "console.log(1); // 2", "console.log(2); // 2"),
      fence("ts", "for (const n of [1, 2]) console.log(n); // 1"),
      fence("ts", "if (Math.PI < 3) console.log(1); // 1"),
      fence("ts", "console.log(", '  "http://a",', "); // b"),
      fence("ts", 'console.log("a\\nb\\nc");'),
      fence("text output", "b", "c"),
      fence("text output", "a", "c"),
      fence("ts", 'throw new Error("thrown");'),
      fence("ts compile-only", 'const n: number = "";'),
    ].join("\n");
    const programs = programsOf("page.md", page);
    const results = await compileAndRun(programs);
    const problems = programs.flatMap((program) => problemsOf(program, results));
    expect(problems.map((problem) => problem.split("\n    at ")[0].trim())).to.deep.equal([
      'Line 2 says "2", but prints "1".',
      'Line 6 says "1", but prints "1\n2".',
      'Line 9 says "1", but prints "".',
      'Line 12 says "b", but prints "http://a".',
      "The output at line 23 is no part of this:\na\nb\nc",
      "Error: thrown",
      "page.md-30.ts(31,7): error TS2322: Type 'string' is not assignable to type 'number'.",
    ]);
  });

  for (const [comment, right, ...wrong] of [
    ["301, 20", "Float32Array(2) [ 301, 20 ]", "20 301", "301 -20", "301 20 0", "301.5 20"],
    ["16.155…", "16.15549", "16.157", "-16.155", "NaN", ""],
    ["1.2e-8…", "1.23e-8", "1.23e-9", "0"],
    ["1, …, 9", "1 2 3 9", "1 2 3", "1 9"],
    ["SPOILED; until it is written", "SPOILED", "SPOILED_TOO", "undefined"],
  ]) {
    it(`reads "${comment}"`, () => {
      expect([right, ...wrong].filter((printed) => agrees(comment, printed))).to.deep.equal([
        right,
      ]);
    });
  }
});

describe("the docs' links", () => {
  const proseOf = (page) => read(page).replace(FENCE, "");

  /** As GitHub makes them. */
  function anchorsOf(page) {
    return [...proseOf(page).matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
      heading
        .toLowerCase()
        .replace(/[^\p{L}\p{N}_ -]/gu, "")
        .replaceAll(" ", "-"),
    );
  }

  function resolves(page, link) {
    const [path, anchor] = decodeURI(link).split("#");
    const target = path ? join(dirname(page), path) : page;
    if (!fs.existsSync(join(ROOT, target))) return false;
    return !anchor || !target.endsWith(".md") || anchorsOf(target).includes(anchor);
  }

  for (const page of PAGES) {
    it(`resolve in ${page}`, () => {
      const prose = proseOf(page).replace(/`[^`\n]*`/g, "");
      const links = prose.match(/(?<=\]\(|^\[.+\]: |\b(?:src|href)=")[^\s")]+/gm) ?? [];
      const broken = links.filter((link) => !/^[a-z]+:/.test(link) && !resolves(page, link));
      expect(broken.join(", "), "broken links").to.equal("");
    });
  }
});
