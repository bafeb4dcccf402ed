// Every ```ts block in the docs is a whole program. All are compiled, and run in Node, except that
// one which opens with ```ts compile-only is not run.
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "chai";
import { attempt, PUBLIC_ENTRIES, ROOT, TSC } from "./support/project.js";

const FENCE = /^( *)(`{3,})(.*)\n([^]*?)^ *\2$/gm;
const read = (path) => fs.readFileSync(join(ROOT, path), "utf8");

const PAGES = [
  "README.md",
  ...fs.readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`),
].filter((path) => path.endsWith(".md"));
// A missing README fails the test of its links, and no other.
const textOf = (page) => (fs.existsSync(join(ROOT, page)) ? read(page) : "");

function blocksOf(page) {
  const text = textOf(page);
  return [...text.matchAll(FENCE)].flatMap(({ 3: info, 4: code, index }) => {
    const [language, ...marks] = info.trim().split(/\s+/);
    if (language !== "ts" && language !== "typescript") return [];
    const line = text.slice(0, index).split("\n").length;
    return {
      title: `${page}:${line}`,
      file: `${page.replace("/", "-")}-${line}.ts`,
      // With the padding, errors give the page's own line numbers.
      code: "\n".repeat(line) + code,
      runs: !marks.includes("compile-only"),
    };
  });
}

/** The source of each public entry, under its name in the tarballs and in a git install. */
function publicPaths() {
  const { paths } = JSON.parse(read("tsconfig.json").replace(/^\s*\/\/.*$/gm, "")).compilerOptions;
  const aliases = PUBLIC_ENTRIES.map((entry) => [entry.slice(1), paths[entry]]);
  const all = [...Object.entries(paths), ...aliases];
  return Object.fromEntries(all.map(([entry, [path]]) => [entry, [join(ROOT, path)]]));
}

const RUNNER = `
import { appendFileSync } from "node:fs";
const log = (...outcome) => appendFileSync("outcomes", JSON.stringify(outcome) + "\\n");
for (const file of process.argv.splice(2)) {
  await import("./" + file).then(
    () => log(file, "ran"),
    (error) => log(file, String(error?.stack ?? error)),
  );
}`;

describe("the docs' programs", () => {
  const blocks = PAGES.flatMap(blocksOf);
  let folder, compiler, runner, outcomes;

  before(async function () {
    this.timeout(150_000);
    // Inside the checkout, where the programs find its dependencies.
    fs.mkdirSync(join(ROOT, ".cache"), { recursive: true });
    folder = fs.mkdtempSync(join(ROOT, ".cache/docs-"));
    const write = (name, text) => fs.writeFileSync(join(folder, name), text);
    for (const { file, code } of blocks) write(file, code);
    const compilerOptions = {
      paths: publicPaths(),
      noUnusedLocals: false,
      noUnusedParameters: false,
    };
    const project = { extends: join(ROOT, "tsconfig.json"), compilerOptions, include: ["*.ts"] };
    write("tsconfig.json", JSON.stringify(project));
    write("runner.mjs", RUNNER);
    write("outcomes", "");

    const node = (...args) => attempt(process.execPath, args, { cwd: folder, timeout: 120_000 });
    const files = blocks.filter(({ runs }) => runs).map(({ file }) => file);
    [compiler, runner] = await Promise.all([
      node(TSC, "--pretty", "false"),
      node("--import=tsx", "runner.mjs", ...files),
    ]);
    const lines = fs.readFileSync(join(folder, "outcomes"), "utf8").split("\n").filter(Boolean);
    outcomes = new Map(lines.map((line) => JSON.parse(line)));
  });

  after(() => fs.rmSync(folder, { recursive: true, force: true }));

  for (const { title, file, code, runs } of blocks) {
    it(`${title} ${runs ? "compiles and runs" : "compiles"}`, () => {
      expect(code).not.to.match(/from "@?flow\/\w+\/internal"/);
      const errors = compiler.stdout.split(/^(?=\S)/m).filter((error) => error.startsWith(file));
      if (errors.length > 0) expect.fail(errors.join(""));
      const outcome = outcomes.get(file) ?? `The process ended first.\n${runner.stderr}`;
      if (runs && outcome !== "ran") expect.fail(outcome);
    });
  }

  it("are there, and leave no error behind", () => {
    expect(blocks).not.to.have.length(0);
    expect(compiler.status, compiler.stdout + compiler.stderr).to.equal(0);
    expect(runner.status, runner.stderr).to.equal(0);
  });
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
