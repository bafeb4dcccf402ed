// Lists each public entry's declarations, and the types that they mention, in api/. With --check it
// compares instead, so that the public API cannot change unseen.
import { execSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";

const root = new URL("..", import.meta.url);
const DECLARED =
  /^(?:export )?(?:declare )?(?:abstract )?(?:function|class|const|interface|type) (\w+)/;
const BORROWED = /^(?:import|export) (?:type )?\{([^}]*)\} from "(\.[^"]*)\.js"/;

/** The top-level statements of a declaration file, without comments and private members. */
function statementsOf(file) {
  const text = readFileSync(file, "utf8").replace(/^ *\/\*\*[^]*?\*\/\n/gm, "");
  const visible = text.replace(/^ +(#private|readonly \[[a-z]\w*\]: .*);\n/gm, "");
  return visible.trim().split(/\n(?=\w)/);
}

/** Pairs of a local name and the original one. */
function namesIn(list) {
  return list
    .split(",")
    .map((item) =>
      item
        .trim()
        .replace(/^type /, "")
        .split(" as "),
    )
    .map(([original, local = original]) => [local, original]);
}

/** Adds the declarations of `name`, as `file` sees it, and of what they mention. */
function collect(file, name, found) {
  for (const statement of statementsOf(file)) {
    const [, list, path] = statement.match(BORROWED) ?? [];
    const original = list && new Map(namesIn(list)).get(name);
    if (original) collect(new URL(`${path}.d.ts`, file), original, found);
    const text = statement.replace(/^(export )?(declare )?/, "");
    if (statement.match(DECLARED)?.[1] !== name || found.has(text)) continue;
    found.add(text);
    for (const mentioned of new Set(text.match(/\b[A-Z]\w*|(?<=typeof )\w+/g))) {
      collect(file, mentioned, found);
    }
  }
}

function listingOf(entry) {
  const exported = statementsOf(entry)
    .flatMap((statement) => statement.match(BORROWED)?.[1] ?? [])
    .flatMap((list) => namesIn(list).map(([name]) => name))
    .sort();
  const found = new Set();
  for (const name of exported) collect(entry, name, found);
  return `exports: ${exported.join(", ")}\n\n${[...found].join("\n")}\n`;
}

execSync("tsc -b packages/blas", { cwd: root, stdio: "inherit" });
mkdirSync(new URL("api/", root), { recursive: true });
for (const name of ["core", "gpu", "blas"]) {
  const folder = new URL(`packages/${name}/`, root);
  const { exports } = JSON.parse(readFileSync(new URL("package.json", folder), "utf8"));
  for (const [path, { types }] of Object.entries(exports)) {
    if (path === "./internal" || !types) continue;
    const file = `api/${name}${path.slice(1).replace("/", "-")}.txt`;
    const [target, listing] = [new URL(file, root), listingOf(new URL(types, folder))];
    if (!process.argv.includes("--check")) {
      writeFileSync(target, listing);
    } else if (!existsSync(target) || readFileSync(target, "utf8") !== listing) {
      console.error(`${file} is out of date. Run "npm run api", and read the difference:`);
      console.error("whatever was released must keep working.");
      process.exitCode = 1;
    }
  }
}
