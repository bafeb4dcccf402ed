// Runs when a tarball is installed, and insists on the other packages of Flow that it needs.
import { createRequire } from "node:module";
import { join } from "node:path";

const require = createRequire(import.meta.url);
const { name, version, peerDependenciesMeta } = require("../package.json");

function versionOf(peer) {
  try {
    return require(join(require.resolve(peer), "../../package.json")).version;
  } catch {
    return undefined;
  }
}

const missing = Object.keys(peerDependenciesMeta).filter((peer) => versionOf(peer) !== version);
if (missing.length > 0) {
  console.error(`${name} needs ${missing.join(" and ")}, at version ${version}.`);
  console.error("Install Flow's tarballs together: npm install FOLDER/flow-*.tgz");
  console.error("Do not install them by name: the registry's @flow scope is someone else's.");
  process.exitCode = 1;
}
