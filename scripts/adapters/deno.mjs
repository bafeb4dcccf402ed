// Deno, from its makers' npm package. Its WebGPU is wgpu, as Firefox's is.
import { join } from "node:path";
import { cached, execute } from "./system.mjs";

const version = "2.9.6";

function install(folder, scratch) {
  const flags = ["--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund"];
  execute("npm", ["install", ...flags, `deno@${version}`], scratch);
}

/** The path of the program. */
export function deno() {
  const folder = cached(`deno-${version}`, install);
  return join(folder, `node_modules/@deno/linux-${process.arch}-glibc/deno`);
}
