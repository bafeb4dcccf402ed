// SwiftShader, the software Vulkan driver that ships inside Chrome and Chromium.
import { existsSync, mkdirSync, readdirSync, realpathSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import { cached, execute, findProgram, vulkanEnvironment } from "./system.mjs";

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

/** Unpacks Debian's package. With package lists of its own, apt needs no root. */
function download(folder, scratch) {
  if (!findProgram("apt-get")) {
    throw new Error("SwiftShader was not found. On Linux, install Chrome or Chromium to get it.");
  }
  mkdirSync(join(scratch, "lists/partial"), { recursive: true });
  const options = ["-o", `Dir::State::Lists=${scratch}/lists`, "-o", `Dir::Cache=${scratch}`];
  execute("apt-get", [...options, "update"], scratch);
  execute("apt-get", [...options, "download", "chromium-common"], scratch);
  const archive = readdirSync(scratch).find((file) => file.endsWith(".deb"));
  execute("dpkg", ["-x", archive, "unpacked"], scratch);
  mkdirSync(folder);
  for (const file of files) {
    renameSync(join(scratch, "unpacked/usr/lib/chromium", file), join(folder, file));
  }
}

export function swiftshader() {
  const folder = installedBrowser() ?? cached("swiftshader", download);
  return vulkanEnvironment(folder, join(folder, manifest));
}
