// Lists each public entry's declarations, and the types that they mention, in api/. With --check it
// compares instead, so that the public API cannot change unseen.
import { execSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { listingOf } from "./packaging/listing.mjs";

const root = new URL("..", import.meta.url);

execSync("tsc -b packages/blas", { cwd: root, stdio: "inherit" });
mkdirSync(new URL("api/", root), { recursive: true });
for (const name of ["core", "gpu", "blas"]) {
  const folder = new URL(`packages/${name}/`, root);
  const { exports } = JSON.parse(readFileSync(new URL("package.json", folder), "utf8"));
  for (const [path, { types }] of Object.entries(exports)) {
    if (path === "./internal" || !types) continue;
    const file = `api/${name}${path.slice(1).replace("/", "-")}.txt`;
    const [target, listing] = [
      new URL(file, root),
      listingOf(fileURLToPath(new URL(types, folder))),
    ];
    if (!process.argv.includes("--check")) {
      writeFileSync(target, listing);
    } else if (!existsSync(target) || readFileSync(target, "utf8") !== listing) {
      console.error(`${file} is out of date. Run "npm run api", and read the difference:`);
      console.error("whatever was released must keep working.");
      process.exitCode = 1;
    }
  }
}
