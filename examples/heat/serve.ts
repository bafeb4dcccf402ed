// Serves the page, and bundles it anew whenever it is loaded. Browsers offer WebGPU on localhost.
import { fileURLToPath } from "node:url";
import { context } from "esbuild";

const folder = fileURLToPath(new URL(".", import.meta.url));
const bundler = await context({
  absWorkingDir: folder,
  entryPoints: ["page.ts"],
  // Its paths lead from `@flow/*` to the source, so nothing need be built first.
  tsconfig: "../../tsconfig.json",
  bundle: true,
  format: "esm",
  outdir: ".",
  write: false,
});
const { port } = await bundler.serve({ host: "127.0.0.1", servedir: folder });
console.log(`Open http://localhost:${port}/ in a browser with WebGPU. Ctrl-C stops the server.`);
