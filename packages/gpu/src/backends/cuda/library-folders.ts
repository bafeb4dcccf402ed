// The folders where NVIDIA's libraries may be, best first. Windows takes "/" in paths too.
import { attempt, type System } from "./system.js";

const LINUX = {
  toolkit: ["lib64", "lib", "targets/*/lib"],
  sitePackages: ["lib/python3*/site-packages", "lib64/python3*/site-packages"],
  debianPackages: ["lib/python3*/dist-packages"],
  // CUDA 13's wheels share nvidia/cu13. CUDA 12's have nvidia/cuda_nvrtc and nvidia/cublas.
  wheels: ["nvidia/cu*/lib"],
  distribution: [
    "usr/lib/x86_64-linux-gnu",
    "usr/lib/aarch64-linux-gnu",
    "usr/lib64",
    "usr/lib",
    "usr/lib/wsl/lib",
  ],
};

const WINDOWS = {
  toolkit: ["bin/x64", "bin", "Library/bin/x64", "Library/bin"],
  sitePackages: ["Lib/site-packages", "site-packages"],
  wheels: ["nvidia/cu*/bin/x86_64", "nvidia/cu*/bin", "torch/lib"],
};

type Folders = Iterable<string | undefined>;

/** By number, so that cuda-12.10 is newer than cuda-12.9. */
function newestFirst(a: string, b: string): number {
  const padded = (name: string) => name.replace(/\d+/g, (digits) => digits.padStart(8, "0"));
  return padded(a) < padded(b) ? 1 : -1;
}

export function namesStarting({ files }: System, folder: string, start: string): string[] {
  const names = attempt(() => files.readdirSync(`${folder}/`)) ?? [];
  return names.filter((name) => name.startsWith(start)).sort(newestFirst);
}

/** The paths under `roots` that match `patterns`, whose parts may end in a star. */
function* under(system: System, roots: Folders, patterns: readonly string[]): Generator<string> {
  const step = (folders: string[], part: string) =>
    folders.flatMap((folder) => {
      const names = part.endsWith("*") ? namesStarting(system, folder, part.slice(0, -1)) : [part];
      return names.map((name) => `${folder}/${name}`);
    });
  for (const root of roots) {
    if (root === undefined) continue;
    for (const pattern of patterns) yield* pattern.split("/").reduce(step, [root]);
  }
}

function entriesOf({ windows }: System, list = ""): string[] {
  const entries = windows ? list.replaceAll('"', "").split(";") : list.split(":");
  return entries.filter(Boolean);
}

/** The folders in which ldconfig has seen one of these libraries. */
function foldersKnownToLoader({ files }: System): string[] {
  const cache = new TextDecoder().decode(attempt(() => files.readFileSync("/etc/ld.so.cache")));
  const paths = cache.split("\0").filter((text) => /^\/.*\/lib(cuda|nvrtc|cublas)\.so/.test(text));
  return paths.map((path) => path.slice(0, path.lastIndexOf("/")));
}

function* linuxFolders(system: System): Generator<string> {
  const { env } = system;
  const packages = [...LINUX.sitePackages, ...LINUX.debianPackages];
  const wheelsOf = (roots: Folders) => under(system, under(system, roots, packages), LINUX.wheels);
  const besidePrograms = entriesOf(system, env.PATH).map((folder) => `${folder}/..`);

  yield* entriesOf(system, env.LD_LIBRARY_PATH);
  yield* under(system, [env.CUDA_PATH, env.CUDA_HOME, env.CONDA_PREFIX], LINUX.toolkit);
  yield* wheelsOf([env.VIRTUAL_ENV, env.CONDA_PREFIX]);
  yield* under(system, entriesOf(system, env.PYTHONPATH), LINUX.wheels);
  yield* foldersKnownToLoader(system);
  const toolkits = under(system, [""], ["usr/local/cuda", "usr/local/cuda-*", "opt/cuda"]);
  yield* under(system, toolkits, LINUX.toolkit);
  yield* under(system, [""], LINUX.distribution);
  yield* under(system, besidePrograms, LINUX.toolkit);
  yield* wheelsOf([env.HOME && `${env.HOME}/.local`, ...besidePrograms, "/usr/local", "/usr"]);
}

function* windowsFolders(system: System): Generator<string> {
  const { env } = system;
  const wheelsOf = (roots: Folders) =>
    under(system, under(system, roots, WINDOWS.sitePackages), WINDOWS.wheels);
  const programs = entriesOf(system, env.PATH);

  yield* programs;
  yield* under(system, [env.SYSTEMROOT], ["System32"]);
  yield* under(system, [env.CUDA_PATH, env.CUDA_HOME, env.CONDA_PREFIX], WINDOWS.toolkit);
  yield* wheelsOf([env.VIRTUAL_ENV, env.CONDA_PREFIX]);
  yield* under(system, entriesOf(system, env.PYTHONPATH), WINDOWS.wheels);
  const toolkits = under(system, [env.PROGRAMFILES], ["NVIDIA GPU Computing Toolkit/CUDA/v*"]);
  yield* under(system, toolkits, WINDOWS.toolkit);
  yield* wheelsOf(under(system, [env.APPDATA], ["Python/Python3*"]));
  yield* wheelsOf(programs.flatMap((folder) => [folder, `${folder}/..`]));
  yield* wheelsOf(under(system, [env.LOCALAPPDATA], ["Programs/Python/Python3*"]));
  yield* wheelsOf(under(system, [env.PROGRAMFILES], ["Python3*"]));
}

/** Lazy, so that a search which ends early reads few folders. */
export function libraryFolders(system: System): Iterable<string> {
  return system.windows ? windowsFolders(system) : linuxFolders(system);
}
