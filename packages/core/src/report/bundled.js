// The style sheets and the page's script, as text. This file bundles them on first use, so that a
// checkout needs no build and is never stale. It is JavaScript so that the compiler does not emit it:
// scripts/page.mjs writes the finished text in its place, and no user needs esbuild.

import { buildSync } from "esbuild";
import { fileURLToPath } from "node:url";

export const pictureStyle = bundleOnce("picture.css");
export const pageStyle = bundleOnce("page/main.css");
export const pageScript = bundleOnce("page/main.ts");

function bundleOnce(entry) {
  let text;
  return () => (text ??= bundle(entry));
}

function bundle(entry) {
  const { outputFiles, warnings } = buildSync({
    entryPoints: [fileURLToPath(new URL(entry, import.meta.url))],
    bundle: true,
    format: "esm",
    target: "es2022",
    tsconfigRaw: {},
    minify: true,
    write: false,
  });
  if (warnings.length > 0) throw new Error(`${entry}: ${warnings[0].text}`);
  return outputFiles[0].text;
}
