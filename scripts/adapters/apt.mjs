// Unpacks Debian's packages without installing them. With package lists of its own, apt needs no root.
import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { execute } from "./system.mjs";

/** Runs `apt-get ...request`, which must only download. Returns the folder with all that it got. */
export function unpacked(request, scratch) {
  mkdirSync(join(scratch, "lists/partial"), { recursive: true });
  const options = [
    `Dir::State::Lists=${scratch}/lists`,
    `Dir::Cache=${scratch}`,
    `Dir::Cache::Archives=${scratch}`,
    "Debug::NoLocking=true",
  ].flatMap((option) => ["-o", option]);
  execute("apt-get", [...options, "update"], scratch);
  execute("apt-get", [...options, ...request], scratch);
  for (const archive of readdirSync(scratch).filter((file) => file.endsWith(".deb"))) {
    execute("dpkg", ["-x", archive, "unpacked"], scratch);
  }
  return join(scratch, "unpacked");
}
