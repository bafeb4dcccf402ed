// A git URL installs the root package, `flow`. This fills its dist/ with all three packages, and
// makes their imports of each other relative, so that nothing looks for `@flow/*`.
import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { compile, manifestOf, PACKAGES, ROOT } from "./packaging/compile.mjs";
import { edited, nodesIn, parse } from "./packaging/syntax.mjs";

// setup.mjs installs for a checkout, where everything runs from the source.
if (process.env.FLOW_SETUP) process.exit(0);

const dist = join(ROOT, "dist");
const entries = new Map(
  PACKAGES.flatMap((name) =>
    Object.entries(manifestOf(name).exports).map(([subpath, target]) => [
      `@flow/${name}${subpath.slice(1)}`,
      join(dist, name, relative("dist", target.default)),
    ]),
  ),
);

const IMPORTS = [
  "ImportDeclaration",
  "ImportExpression",
  "TSImportType",
  "ExportNamedDeclaration",
  "ExportAllDeclaration",
];

function link(file) {
  const { text, program } = parse(file);
  const edits = program.body
    .flatMap((statement) => nodesIn(statement, IMPORTS))
    .filter(({ source }) => entries.has(source?.value))
    .map(({ source: { start, end, value } }) => {
      const path = relative(dirname(file), entries.get(value)).replaceAll(sep, "/");
      return { start, end, text: JSON.stringify(path) };
    });
  if (edits.length > 0) writeFileSync(file, edited(text, edits));
}

rmSync(dist, { recursive: true, force: true });
// npm ignores the lockfile, and a newer compiler's complaints must not fail a user's install.
compile((name) => join(dist, name), ["--noCheck"]);
for (const path of readdirSync(dist, { recursive: true })) {
  if (/\.[jt]s$/.test(path)) link(join(dist, path));
}
