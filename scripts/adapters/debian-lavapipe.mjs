// The distribution's own lavapipe, for Deno. It is unpacked and not installed, since Dawn rejects
// Debian 12's and would then find it in every run.
import { mkdirSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { unpacked } from "./apt.mjs";
import { cached, findProgram, vulkanEnvironment } from "./system.mjs";

const library = /^(usr\/)?lib\/[^/]+-linux-gnu\/[^/]+\.so[.\d]*$/;
const otherDriver = /lib(vulkan_(?!lvp)|VkLayer)/;

function download(folder, scratch) {
  if (!findProgram("apt-get")) {
    throw new Error("Its driver comes from apt: run this on Debian or Ubuntu.");
  }
  // This also gets the libraries that the driver needs and the system lacks.
  const flags = ["--download-only", "--reinstall", "--no-install-recommends", "--yes"];
  const root = unpacked(["install", ...flags, "mesa-vulkan-drivers", "libvulkan1"], scratch);
  mkdirSync(folder);
  for (const file of readdirSync(root, { recursive: true })) {
    if (!library.test(file) || otherDriver.test(file)) continue;
    renameSync(join(root, file), join(folder, basename(file)));
  }
  const ICD = { api_version: "1.3.0", library_path: "./libvulkan_lvp.so" };
  writeFileSync(join(folder, "driver.json"), JSON.stringify({ file_format_version: "1.0.0", ICD }));
}

export function debianLavapipe() {
  const folder = cached("debian-lavapipe", download);
  return vulkanEnvironment(folder, join(folder, "driver.json"));
}
