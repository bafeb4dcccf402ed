// Finds the programs in a page of Markdown, compiles and runs them, and says what is wrong with each.
import * as fs from "node:fs";
import { join } from "node:path";
import { attempt, PUBLIC_ENTRIES, ROOT, TSC } from "./project.js";
import { agrees, statedOutputs } from "./stated-outputs.js";

export const FENCE = /^( *)(`{3,})(.*)\n([^]*?)^ *\2$/gm;

export function programsOf(page, text) {
  const programs = [];
  for (const { 3: info, 4: code, index } of text.matchAll(FENCE)) {
    const [language, ...marks] = info.trim().split(/\s+/);
    const line = text.slice(0, index).split("\n").length;
    if (marks.includes("output")) {
      programs.at(-1).excerpts.push({ line, text: code });
    } else if (language === "ts" || language === "typescript") {
      programs.push({
        title: `${page}:${line}`,
        file: `${page.replace("/", "-")}-${line}.ts`,
        // With the padding, errors give the page's own line numbers.
        code: "\n".repeat(line) + code,
        runs: !marks.includes("compile-only"),
        excerpts: [],
      });
    }
  }
  return programs;
}

/** The source of each public entry, under its name in the tarballs and in a git install. */
function publicPaths() {
  const settings = fs.readFileSync(join(ROOT, "tsconfig.json"), "utf8");
  const { paths } = JSON.parse(settings.replace(/^\s*\/\/.*$/gm, "")).compilerOptions;
  const aliases = PUBLIC_ENTRIES.map((entry) => [entry.slice(1), paths[entry]]);
  const all = [...Object.entries(paths), ...aliases];
  return Object.fromEntries(all.map(([entry, [path]]) => [entry, [join(ROOT, path)]]));
}

const RUNNER = `
import { appendFileSync } from "node:fs";
import { format } from "node:util";

for (const file of process.argv.splice(2)) {
  const prints = [];
  console.log = (...values) => {
    const line = Number.parseInt(new Error().stack.split(file + ":")[1]);
    prints.push({ line, text: format(...values) });
  };
  const error = await import("./" + file).then(() => {}, (error) => String(error?.stack ?? error));
  appendFileSync("outcomes", JSON.stringify([file, { error, prints }]) + "\\n");
}`;

export async function compileAndRun(programs) {
  // Inside the checkout, where the programs find its dependencies.
  fs.mkdirSync(join(ROOT, ".cache"), { recursive: true });
  const folder = fs.mkdtempSync(join(ROOT, ".cache/docs-"));
  try {
    const write = (name, text) => fs.writeFileSync(join(folder, name), text);
    for (const { file, code } of programs) write(file, code);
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
    const files = programs.filter(({ runs }) => runs).map(({ file }) => file);
    const [compiler, runner] = await Promise.all([
      node(TSC, "--pretty", "false"),
      node("--import=tsx", "runner.mjs", ...files),
    ]);
    const lines = fs.readFileSync(join(folder, "outcomes"), "utf8").split("\n").filter(Boolean);
    return { compiler, runner, outcomes: new Map(lines.map((line) => JSON.parse(line))) };
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

const joined = (prints) => prints.map(({ text }) => text).join("\n");
const unindented = (text) => `\n${text.replace(/^ +/gm, "").trim()}\n`;

function misstatements({ code, excerpts }, prints) {
  const comments = statedOutputs(code).flatMap(({ line, comment }) => {
    const printed = joined(prints.filter((print) => print.line === line));
    return agrees(comment, printed)
      ? []
      : `Line ${line} says "${comment}", but prints "${printed}".`;
  });
  const fences = excerpts
    .filter(({ text }) => !unindented(joined(prints)).includes(unindented(text)))
    .map(({ line }) => `The output at line ${line} is no part of this:\n${joined(prints)}`);
  return [...comments, ...fences];
}

/** The second argument is what `compileAndRun` gave. */
export function problemsOf(program, { compiler, runner, outcomes }) {
  const errors = compiler.stdout.split(/^(?=\S)/m).filter((each) => each.startsWith(program.file));
  if (errors.length > 0 || !program.runs) return errors;
  const outcome = outcomes.get(program.file);
  if (!outcome) return [`The process ended first.\n${runner.stderr}`];
  return outcome.error ? [outcome.error] : misstatements(program, outcome.prints);
}
