// Builds the stand-ins in test/support/cuda, and gives the environment in which Flow finds them.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { fileURLToPath } from "node:url";
import { cached, cacheFolder, execute, findProgram, prepended } from "../adapters/system.mjs";
import { nvrtcFile } from "./nvrtc.mjs";

const sources = fileURLToPath(new URL("../../test/support/cuda", import.meta.url));

// The last two would break the jumps between a kernel's fibers.
const FLAGS =
  "-std=c++20 -O1 -g1 -shared -fPIC -pthread -Wl,-z,nodelete -U_FORTIFY_SOURCE -fcf-protection=none";

function filesOf(part, ending = "") {
  const names = readdirSync(join(sources, part)).filter((name) => name.endsWith(ending));
  return names.sort().map((name) => join(sources, part, name));
}

/** The folder of one library. Its name holds a hash of all that the library is made from. */
function build({ name, part, library, reads = [], flags = [] }) {
  const hash = createHash("sha256").update(FLAGS + flags.join());
  for (const file of [...filesOf(part), ...reads]) hash.update(readFileSync(file));
  return cached(`${name}-${hash.digest("hex").slice(0, 12)}`, (folder, scratch) => {
    mkdirSync(folder);
    // As one unit, the standard headers are read once.
    const includes = filesOf(part, ".cpp").map((file) => `#include "${file}"\n`);
    writeFileSync(join(scratch, "all.cpp"), includes.join(""));
    const output = ["-o", join(folder, library), `-Wl,-soname,${library}`];
    execute("g++", [...FLAGS.split(" "), "all.cpp", ...flags, ...output], scratch);
    if (part !== "nvrtc") return;
    for (const header of ["device.h", "kernel.h"]) {
      copyFileSync(join(sources, part, header), join(folder, header));
    }
  });
}

/** A folder with an empty file of this name, which hides any real library further down the path. */
function unloadable(library) {
  return cached(`stand-in-without-${library}`, (folder) => {
    mkdirSync(folder);
    writeFileSync(join(folder, library), "");
  });
}

/** g++ prints a file's path if it finds one, and otherwise the bare name. */
function hasLapack() {
  return isAbsolute(execFileSync("g++", ["-print-file-name=liblapack.so.3"], { encoding: "utf8" }));
}

export function canBuildStandIn() {
  return process.platform === "linux" && findProgram("g++") !== undefined;
}

/** The variables to add to a process's environment. `memory` is in bytes. */
export function standInEnvironment({ realNvrtc = false, cublas = true, memory } = {}) {
  const reads = [join(sources, "nvrtc/kernel.h"), join(sources, "driver/driver.h")];
  const driver = build({ name: "stand-in-driver", part: "driver", library: "libcuda.so.1", reads });
  // Flow's disk cache tells compilers apart by their paths, so no kernel escapes the real one.
  const name = realNvrtc ? "stand-in-and-real-nvrtc" : "stand-in-nvrtc";
  const folders = [driver, build({ name, part: "nvrtc", library: "libnvrtc.so.13" })];
  if (cublas) {
    const flags = ["-fcx-limited-range", join(driver, "libcuda.so.1")];
    const library = "libcublas.so.13";
    folders.push(build({ name: "stand-in-cublas", part: "cublas", library, reads, flags }));
  } else folders.push(unloadable("libcublas.so.13"));
  const solver = { name: "stand-in-cusolver", part: "cusolver", library: "libcusolver.so.12" };
  folders.push(
    cublas && hasLapack()
      ? build({ ...solver, reads, flags: [join(driver, "libcuda.so.1")] })
      : unloadable(solver.library),
  );
  return {
    LD_LIBRARY_PATH: prepended(folders.join(":"), process.env.LD_LIBRARY_PATH),
    XDG_CACHE_HOME: cacheFolder("stand-in-kernels"),
    FLOW_STAND_IN_REAL_NVRTC: realNvrtc ? nvrtcFile() : "",
    ...(memory !== undefined && { FLOW_STAND_IN_MEMORY: String(memory) }),
  };
}
