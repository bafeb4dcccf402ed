import { execFile } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect } from "chai";
import { cacheFolder, DiskCache } from "../../src/backends/cuda/disk-cache.js";
import { currentSystem } from "../../src/backends/cuda/system.js";

const bytes = (value, length = 936) => new Uint8Array(length).fill(value);

describe("the disk cache of kernels", () => {
  let home, system, folder;
  const paths = () => fs.readdirSync(folder).map((name) => join(folder, name));
  beforeEach(async () => {
    home = fs.mkdtempSync(join(tmpdir(), "flow-cache-"));
    system = { ...(await currentSystem()), env: { HOME: home } };
    folder = cacheFolder(system);
  });
  afterEach(() => fs.rmSync(home, { recursive: true }));

  it("lies in the user's own cache folder", () => {
    const folderFor = (env, windows = false) => cacheFolder({ env, windows });
    expect(folderFor({ HOME: "/h", XDG_CACHE_HOME: "/x" })).to.equal("/x/flow/cuda-kernels");
    expect(folderFor({ HOME: "/h", XDG_CACHE_HOME: "x" })).to.equal("/h/.cache/flow/cuda-kernels");
    expect(folderFor({ HOME: "/h", LOCALAPPDATA: "C:" }, true)).to.equal("C:/flow/cuda-kernels");
    expect(folderFor({ HOME: "" })).to.equal(undefined);
  });

  it("gives back what another cache stored, in private files", () => {
    new DiskCache(system).set("a", bytes(1));
    const cache = new DiskCache(system);
    expect([cache.get("a"), cache.get("b")]).to.deep.equal([bytes(1), undefined]);
    const modes = [folder, ...paths()].map((path) => fs.statSync(path).mode & 0o777);
    expect(modes).to.deep.equal([0o700, 0o600]);
  });

  it("misses on a damaged entry, and mends it", () => {
    const cache = new DiskCache(system);
    cache.set("other", bytes(2));
    const [otherPath] = paths();
    const other = fs.readFileSync(otherPath);
    fs.rmSync(otherPath);
    const damages = [(file) => file.subarray(0, -1), (file) => file.fill(0, 500, 501)];
    for (const damage of [...damages, () => "", () => other]) {
      cache.set("a", bytes(1));
      expect(cache.get("a")).to.deep.equal(bytes(1));
      fs.writeFileSync(paths()[0], damage(fs.readFileSync(paths()[0])));
      expect(cache.get("a")).to.equal(undefined);
    }
  });

  it("only misses where it cannot write, and leaves nothing", () => {
    const full = { ...fs, renameSync: () => fs.writeFileSync(folder, "") };
    fs.writeFileSync(join(home, "file"), "");
    for (const change of [{ env: {} }, { env: { HOME: join(home, "file") } }, { files: full }]) {
      const cache = new DiskCache({ ...system, ...change });
      cache.set("a", bytes(1));
      expect(cache.get("a")).to.equal(undefined);
    }
    expect(paths()).to.deep.equal([]);
  });

  it("does not use a folder that others can write", () => {
    new DiskCache(system).set("a", bytes(1));
    expect(new DiskCache({ ...system, userId: system.userId + 1 }).get("a")).to.equal(undefined);
    fs.chmodSync(folder, 0o777);
    new DiskCache(system).set("b", bytes(1));
    expect(new DiskCache(system).get("a")).to.equal(undefined);
    expect(paths()).to.have.length(1);
  });

  it("stays within its size by dropping the least recently used of its own files", () => {
    const cache = new DiskCache(system, 16_000);
    cache.set("favourite", bytes(1));
    fs.writeFileSync(join(folder, "notes"), "");
    for (let i = 0; i < 40; i++) {
      for (const path of paths()) fs.utimesSync(path, 0, fs.statSync(path).mtimeMs / 1000 - 10);
      expect(cache.get("favourite")).to.deep.equal(bytes(1));
      cache.set(`${i}`, bytes(i));
      expect(paths().reduce((sum, path) => sum + fs.statSync(path).size, 0)).to.be.at.most(16_000);
    }
    expect([cache.get("20"), cache.get("30")]).to.deep.equal([undefined, bytes(30)]);
    expect(fs.readdirSync(folder)).to.include("notes");
  });

  it("never shows half an entry while another process rewrites it", async () => {
    const cache = new DiskCache(system);
    cache.set("a", bytes(0, 200_000));
    const source = new URL("../../src/backends/cuda/", import.meta.url);
    const program = `import { DiskCache } from "${source}disk-cache.ts";
      import { currentSystem } from "${source}system.ts";
      const cache = new DiskCache({ ...(await currentSystem()), env: { HOME: process.argv[1] } });
      for (let i = 1; i <= 200; i++) cache.set("a", new Uint8Array(200_000).fill(i));`;
    const args = ["--import=tsx", "--input-type=module", "--eval", program, home];
    let writing = true;
    const writer = promisify(execFile)(process.execPath, args).finally(() => (writing = false));
    while (writing) {
      expect(cache.get("a")?.length).to.equal(200_000);
      await new Promise((resolve) => setTimeout(resolve));
    }
    await writer;
    expect(cache.get("a")[0]).to.equal(200);
  });
});
