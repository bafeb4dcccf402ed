// NVIDIA's own NVRTC, from conda-forge. It compiles without a GPU.
import { join } from "node:path";
import { cached, execute, findProgram } from "../adapters/system.mjs";

function install(folder) {
  const installer = ["micromamba", "mamba", "conda"].find(findProgram);
  if (!installer) {
    throw new Error("It comes from conda-forge: install micromamba, mamba or conda, and retry.");
  }
  const source = ["--override-channels", "-c", "conda-forge"];
  execute(installer, ["create", "-y", "-p", folder, ...source, "cuda-nvrtc=13.0"]);
}

/** The conda environment that holds it, fetched on first use. */
export function nvrtcEnvironment() {
  return cached("nvrtc", install);
}

export function nvrtcFile() {
  return join(nvrtcEnvironment(), "lib/libnvrtc.so.13");
}
