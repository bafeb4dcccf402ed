// npm run pack [FOLDER]: writes a tarball of each package, and prints their paths.
import { execSync } from "node:child_process";
import { accessSync, constants, copyFileSync, mkdirSync, writeFileSync } from "node:fs";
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

/**
 * npm asks the registry for a missing peer, even an optional one, and the @flow scope there is
 * someone else's. So a script insists on the peers, and they are named only in
 * `peerDependenciesMeta`, which is enough for pnpm and Yarn to link them.
 */
function requirePeers(manifest, folder) {
  const peers = Object.keys(manifest.peerDependencies);
  delete manifest.peerDependencies;
  manifest.peerDependenciesMeta = Object.fromEntries(
    peers.map((peer) => [peer, { optional: true }]),
  );
  const script = "dist/require-peers.mjs";
  copyFileSync(new URL("packaging/require-peers.mjs", import.meta.url), join(folder, script));
  manifest.scripts = { postinstall: `node ${script}` };
}

try {
  mkdirSync(destination, { recursive: true });
  accessSync(destination, constants.W_OK);
} catch ({ message }) {
  console.error(`The tarballs cannot be written (${message}). Give another folder.`);
  process.exit(1);
}

withTemporaryFolder((stage) => {
  compile((name) => join(stage, name, "dist"));
  for (const name of PACKAGES) {
    const { devDependencies: _, publishConfig, ...manifest } = manifestOf(name);
    // A clone has no dist/ yet, so pnpm would warn there of a `bin`.
    Object.assign(manifest, publishConfig);
    if (manifest.peerDependencies) requirePeers(manifest, join(stage, name));
    writeFileSync(join(stage, name, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
    writeFileSync(join(stage, name, "README.md"), readmeOf(manifest));
    copyFileSync(join(ROOT, "LICENSE"), join(stage, name, "LICENSE"));
  }
  const folders = PACKAGES.map((name) => `./${name}`).join(" ");
  const packed = execSync(`npm pack --loglevel=error ${folders}`, { cwd: stage, encoding: "utf8" });
  for (const tarball of packed.trim().split(/\s+/)) {
    copyFileSync(join(stage, tarball), join(destination, tarball));
    console.log(join(destination, tarball));
  }
});
