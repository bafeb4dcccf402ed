// Lavapipe, Mesa's software Vulkan driver. It comes from conda-forge: Dawn rejects Debian 12's.
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cached, execute, findProgram, vulkanEnvironment } from "./system.mjs";

function install(folder) {
  const installer = ["micromamba", "mamba", "conda"].find(findProgram);
  if (!installer) {
    throw new Error("It comes from conda-forge: install micromamba, mamba or conda, and retry.");
  }
  const source = ["--override-channels", "-c", "conda-forge"];
  const packages = ["mesa-lavapipe>=26", "libvulkan-loader"];
  execute(installer, ["create", "-y", "-p", folder, ...source, ...packages]);

  // The package's own manifest holds an absolute path, and this folder is about to move.
  const ICD = { api_version: "1.4.0", library_path: "./lib/libvulkan_lvp.so" };
  writeFileSync(join(folder, "driver.json"), JSON.stringify({ file_format_version: "1.0.0", ICD }));
  // All of lib/ on the search path would replace the system's libraries in every child process.
  mkdirSync(join(folder, "loader"));
  symlinkSync("../lib/libvulkan.so.1", join(folder, "loader/libvulkan.so.1"));
}

export function lavapipe() {
  const folder = cached("lavapipe", install);
  return vulkanEnvironment(join(folder, "loader"), join(folder, "driver.json"));
}
