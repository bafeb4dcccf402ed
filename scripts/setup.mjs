// Installs the dependencies with the pinned pnpm, so that a machine needs only Node and npm.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";

const root = new URL("..", import.meta.url);
const read = (path) => readFileSync(new URL(path, root), "utf8");
const stamp = new URL("node_modules/.installed-lockfile", root);
const wanted = createHash("sha256").update(read("pnpm-lock.yaml")).digest("hex");

if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== wanted) {
  const { packageManager } = JSON.parse(read("package.json"));
  const { status } = spawnSync(`npx -y ${packageManager} install --frozen-lockfile`, {
    cwd: root,
    env: { ...process.env, FLOW_SETUP: "true" },
    shell: true,
    // Standard output belongs to the command that follows.
    stdio: ["ignore", process.stderr, process.stderr],
  });
  if (status !== 0) process.exit(status ?? 1);
  writeFileSync(stamp, wanted);
}
