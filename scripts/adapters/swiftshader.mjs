// SwiftShader, the software Vulkan driver that ships inside Chrome and Chromium.
import { existsSync, mkdirSync, realpathSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import { unpacked } from "./apt.mjs";
import { cached, findProgram, vulkanEnvironment } from "./system.mjs";

const manifest = "vk_swiftshader_icd.json";
const files = [manifest, "libvk_swiftshader.so", "libvulkan.so.1"];

function installedBrowser() {
  const onPath = ["chromium", "chromium-browser", "google-chrome"]
    .map(findProgram)
    .filter(Boolean)
    .map((program) => dirname(realpathSync(program)));
  return [
    ...onPath,
    "/usr/lib/chromium",
    "/usr/lib/chromium-browser",
    "/usr/lib64/chromium-browser",
    "/opt/google/chrome",
  ].find((folder) => files.every((file) => existsSync(join(folder, file))));
}

function download(folder, scratch) {
  if (!findProgram("apt-get")) {
    throw new Error("SwiftShader was not found. On Linux, install Chrome or Chromium to get it.");
  }
  const root = unpacked(["download", "chromium-common"], scratch);
  mkdirSync(folder);
  for (const file of files) {
    renameSync(join(root, "usr/lib/chromium", file), join(folder, file));
  }
}

export function swiftshader() {
  const folder = installedBrowser() ?? cached("swiftshader", download);
  return vulkanEnvironment(folder, join(folder, manifest));
}
