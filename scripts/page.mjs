// Puts the text of the report's page in place of packages/core/src/report/bundled.js.
// As a program, it completes the build in packages/core/dist.
import { mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import * as bundled from "../packages/core/src/report/bundled.js";

/** A module with the exports of bundled.js, and no imports. */
function finishedModule() {
  const functions = Object.entries(bundled).map(
    ([name, text]) => `export function ${name}() {\n  return ${JSON.stringify(text())};\n}\n`,
  );
  return functions.join("");
}

/** Completes the compiler's output for @flow/core, which is in `dist`. */
export function writePage(dist) {
  mkdirSync(join(dist, "report"), { recursive: true });
  writeFileSync(join(dist, "report/bundled.js"), finishedModule());
}

/** For esbuild, where it bundles @flow/core/report from the source. */
export const pagePlugin = {
  name: "report-page",
  setup(build) {
    const filter = /core[\\/]src[\\/]report[\\/]bundled\.js$/;
    build.onLoad({ filter }, () => ({ contents: finishedModule() }));
  },
};

if (process.argv[1] && realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) {
  writePage(fileURLToPath(new URL("../packages/core/dist", import.meta.url)));
}
