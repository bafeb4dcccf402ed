// Installs Flow in empty folders, as a user would. Other dependencies come from npm's cache or registry.
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { listAdapters } from "@flow/gpu";
import { expect } from "chai";
import { transform } from "esbuild";
import { publint } from "publint";
import { formatMessage } from "publint/utils";
import { MANIFESTS, outputOf, PUBLIC_ENTRIES, readJson, ROOT, TSC } from "./support/project.js";

const TIMEOUT = 300_000;
const read = (...path) => fs.readFileSync(join(...path), "utf8");

const TYPES = `
${PUBLIC_ENTRIES.map((entry, i) => `export * as entry${i} from "${entry}";`).join("\n")}
import { gemm } from "@flow/blas";
import { openDevice, zeros } from "@flow/gpu";

export const data: Float64Array = await zeros([1], { dtype: "f64" }).read();
export const borrow = (device: GPUDevice) => openDevice({ device });
// @ts-expect-error: GPUDevice is not any.
await openDevice({ device: {} });
// @ts-expect-error: nor is a type that one package takes from another.
gemm(1, {}, {}, 0, {});`;

// Each entry loads, and they all share one copy of the core.
const ENTRY_PROGRAM = `
${PUBLIC_ENTRIES.map((entry) => `import "${entry}";`).join("\n")}
import { parseMatrixMarket } from "@flow/blas/io";
import { FlowError } from "@flow/core";
import { listAdapters } from "@flow/gpu";

try {
  parseMatrixMarket("no matrix");
} catch (error) {
  console.log(JSON.stringify({ ours: error instanceof FlowError, adapters: await listAdapters() }));
}`;

/** Commits the working tree, as it is, to a new repository. */
async function snapshot(repository) {
  const listed = await outputOf("git", ["ls-files", "-z", "-co", "--exclude-standard"]);
  for (const path of listed.split("\0")) {
    const isFile = fs.statSync(join(ROOT, path), { throwIfNoEntry: false })?.isFile();
    if (isFile) fs.cpSync(join(ROOT, path), join(repository, path));
  }
  const settings = ["user.name=test", "user.email=test@localhost", "commit.gpgsign=false"];
  for (const args of [["init"], ["add", "."], ["commit", "--no-verify", "-m", "Snapshot"]]) {
    await outputOf("git", [...settings.flatMap((each) => ["-c", each]), ...args], {
      cwd: repository,
    });
  }
}

/** `prefix` takes the place of "@flow/" in imports. */
const TARBALLS = {
  title: "from three tarballs",
  folder: "tarballs",
  prefix: "@flow/",
  packages: MANIFESTS.map(({ name }) => name),
};
const GIT = { title: "from a git URL", folder: "git", prefix: "flow/", packages: ["flow"] };

describe("installing", function () {
  this.timeout(TIMEOUT);
  const requests = [];
  const registry = createServer((request, response) => {
    requests.push(decodeURIComponent(request.url));
    response.writeHead(404).end();
  });
  let sandbox, env;
  const npm = (cwd, ...args) => outputOf("npm", args, { cwd, env, timeout: TIMEOUT });

  const inside = ({ folder }, ...path) => join(sandbox, folder, ...path);
  const nodeIn = (way, ...args) => outputOf(process.execPath, args, { cwd: inside(way), env });

  async function install(way, sources) {
    fs.mkdirSync(inside(way));
    fs.writeFileSync(inside(way, "package.json"), '{ "type": "module" }');
    await npm(inside(way), "install", ...sources);
  }

  async function installTarballs() {
    const paths = await npm(ROOT, "run", "--silent", "pack", join(sandbox, "packed"));
    await install(TARBALLS, paths.trim().split("\n"));
  }

  async function installFromGit() {
    const repository = join(sandbox, "repository");
    await snapshot(repository);
    await install(GIT, [`git+${pathToFileURL(repository).href}`]);
  }

  before(async () => {
    sandbox = fs.mkdtempSync(join(tmpdir(), "flow-install-"));
    await once(registry.listen(0, "127.0.0.1"), "listening");
    const address = `http://127.0.0.1:${registry.address().port}/`;
    // The environment also reaches the npm that prepares a git dependency.
    env = { ...process.env, "npm_config_@flow:registry": address };
    for (const name of ["npm_config_local_prefix", "NODE_PATH"]) delete env[name];
    Object.assign(env, { npm_config_prefer_offline: "true", npm_config_audit: "false" });
    expect((await npm(sandbox, "config", "get", "@flow:registry")).trim()).to.equal(address);

    const installs = [installTarballs(), installFromGit()];
    // Both must end before the folder is removed, even if one fails.
    await Promise.allSettled(installs);
    await Promise.all(installs);
  });

  after(() => {
    registry.close();
    fs.rmSync(sandbox, { recursive: true, force: true });
  });

  it("asks no registry for @flow/*, though a request would be noticed", async () => {
    expect(requests).to.deep.equal([]);
    await npm(sandbox, "view", "@flow/core").catch(() => {});
    expect(requests).to.include("/@flow/core");
  });

  for (const way of [TARBALLS, GIT]) {
    describe(way.title, () => {
      const write = (name, code) =>
        fs.writeFileSync(inside(way, name), code.replaceAll('"@flow/', `"${way.prefix}`));
      const node = (...args) => nodeIn(way, ...args);
      before(() => write("first.ts", read(ROOT, "examples/first.ts")));

      it("runs the first program", async () => {
        write("first.js", (await transform(read(inside(way, "first.ts")), { loader: "ts" })).code);
        expect(Number(await node("first.js"))).to.be.closeTo(Math.hypot(6, 9, 12), 1e-5);
      });

      it("loads every entry, and finds the adapters that the source finds", async () => {
        write("entries.js", ENTRY_PROGRAM);
        const adapters = await listAdapters();
        expect(JSON.parse(await node("entries.js"))).to.deep.equal({ ours: true, adapters });
      });

      it("has strict types", async () => {
        write("types.ts", TYPES);
        const flags = "--noEmit --strict --skipLibCheck false --module nodenext --target es2022";
        expect(await node(TSC, ...flags.split(" "), "first.ts", "types.ts")).to.equal("");
      });

      it("brings the licence, and satisfies publint", async () => {
        for (const name of way.packages) {
          const pkgDir = inside(way, "node_modules", name);
          expect(read(pkgDir, "LICENSE")).to.equal(read(ROOT, "LICENSE"));
          const { messages, pkg } = await publint({ pkgDir, pack: false, strict: true });
          expect(messages.map((message) => formatMessage(message, pkg))).to.deep.equal([]);
        }
      });
    });
  }

  it("a tarball holds the build, the licence and a README, and no more", () => {
    for (const { name } of MANIFESTS) {
      const folder = inside(TARBALLS, "node_modules", name);
      expect(fs.readdirSync(folder)).to.have.members([
        "LICENSE",
        "README.md",
        "dist",
        "package.json",
      ]);
      expect(read(folder, "README.md")).to.contain(`# ${name}\n`);
    }
  });

  it("a git install offers the public entries and no others", async () => {
    const { exports } = readJson(inside(GIT, "node_modules/flow/package.json"));
    expect(Object.keys(exports)).to.have.members(
      PUBLIC_ENTRIES.map((entry) => entry.replace("@flow", ".")),
    );
    const program = 'import("flow/gpu/internal").catch(({ code }) => console.log(code))';
    expect(await nodeIn(GIT, "-e", program)).to.equal("ERR_PACKAGE_PATH_NOT_EXPORTED\n");
  });

  it("a git install depends on just what the three packages depend on", () => {
    const { dependencies } = readJson(inside(GIT, "node_modules/flow/package.json"));
    expect(dependencies).to.deep.equal(
      Object.assign({}, ...MANIFESTS.map((each) => each.dependencies)),
    );
  });
});
