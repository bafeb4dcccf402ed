// npm run pack [FOLDER]: writes a tarball of each package, and prints their paths.
import { execSync } from "node:child_process";
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { compile, manifestOf, PACKAGES, ROOT, withTemporaryFolder } from "./packaging/compile.mjs";

// npm runs scripts in the project's folder, and keeps the user's own in INIT_CWD.
const { INIT_CWD = ".", npm_lifecycle_event: script } = process.env;
const destination = resolve(script === "pack" ? INIT_CWD : ".", process.argv[2] ?? ".");

function readmeOf({ name, description }) {
  return [
    `# ${name}`,
    `${description}. Part of Flow, a task-graph engine for GPUs.`,
    "Install the tarballs of Flow's packages in one command: the registry's `@flow` scope is not Flow's.",
    "",
  ].join("\n");
}

withTemporaryFolder((stage) => {
  compile((name) => join(stage, name, "dist"));
  for (const name of PACKAGES) {
    const { devDependencies: _, ...manifest } = manifestOf(name);
    writeFileSync(join(stage, name, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
    writeFileSync(join(stage, name, "README.md"), readmeOf(manifest));
    copyFileSync(join(ROOT, "LICENSE"), join(stage, name, "LICENSE"));
  }
  const folders = PACKAGES.map((name) => `./${name}`).join(" ");
  const packed = execSync(`npm pack --loglevel=error ${folders}`, { cwd: stage, encoding: "utf8" });
  mkdirSync(destination, { recursive: true });
  for (const tarball of packed.trim().split(/\s+/)) {
    copyFileSync(join(stage, tarball), join(destination, tarball));
    console.log(join(destination, tarball));
  }
});
