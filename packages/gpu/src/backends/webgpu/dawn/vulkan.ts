// Looks for Vulkan before Dawn does. Finding none, Dawn prints a warning with a trace of its
// own source, and has no switch to stop that. A program that falls back to the host should be silent.
import { importLate, type NodeProcess } from "../../node.js";

interface Files {
  existsSync(path: string): boolean;
  readdirSync(path: string): string[];
  readFileSync(path: string, encoding: "latin1"): string;
}

const LOADER = "libvulkan.so.1";
const LIBRARY_FOLDERS = ["", "64", "/x86_64-linux-gnu", "/aarch64-linux-gnu"].map(
  (ending) => `/usr/lib${ending}`,
);
const SYSTEM_FOLDERS = "/etc:/etc/xdg:/usr/local/etc:/usr/share:/usr/local/share";
const CHOOSING_VARIABLES = ["VK_DRIVER_FILES", "VK_ICD_FILENAMES"];
const NIXOS_FOLDER = "/run/opengl-driver/share";

function entriesOf(...lists: (string | undefined)[]): string[] {
  return lists.flatMap((list) => list?.split(":") ?? []).filter(Boolean);
}

/** What cannot be read counts as `unknown`. */
function attempt(test: () => boolean, unknown: boolean): boolean {
  try {
    return test();
  } catch {
    return unknown;
  }
}

function hasLoader(files: Files, { env, execPath }: NodeProcess): boolean {
  const folders = [...entriesOf(env.LD_LIBRARY_PATH), ...LIBRARY_FOLDERS];
  const besideNode = ["", "/../lib"].map((ending) => execPath.replace(/\/[^/]*$/, ending));
  return (
    [...folders, ...besideNode].some((folder) => files.existsSync(`${folder}/${LOADER}`)) ||
    attempt(() => files.readFileSync("/etc/ld.so.cache", "latin1").includes(LOADER), true)
  );
}

/** Looks for a manifest wherever the Vulkan loader does. */
function hasDriver(files: Files, { env }: NodeProcess): boolean {
  const chosen = entriesOf(...CHOOSING_VARIABLES.map((name) => env[name]));
  const named = [...chosen, ...entriesOf(env.VK_ADD_DRIVER_FILES)];
  if (named.some((path) => !path.includes("/") || files.existsSync(path))) return true;
  if (chosen.length > 0) return false;
  return entriesOf(
    env.XDG_CONFIG_HOME ?? `${env.HOME}/.config`,
    env.XDG_DATA_HOME ?? `${env.HOME}/.local/share`,
    env.XDG_CONFIG_DIRS,
    env.XDG_DATA_DIRS,
    SYSTEM_FOLDERS,
    NIXOS_FOLDER,
  ).some((folder) => attempt(() => files.readdirSync(`${folder}/vulkan/icd.d`).length > 0, false));
}

function howToGetDriver({ env }: NodeProcess): string {
  const [variable] = CHOOSING_VARIABLES.filter((name) => env[name]);
  // The loader then looks nowhere else, so installing one would not help.
  if (variable) return `${variable} names no file that exists: correct it, or unset it`;
  return "install one, or name its manifest in VK_DRIVER_FILES";
}

export async function requireVulkan(process: NodeProcess): Promise<void> {
  const files = await importLate<Files>("node:", "fs");
  if (!hasDriver(files, process)) {
    throw new Error(`no Vulkan driver was found (${howToGetDriver(process)})`);
  }
  if (!hasLoader(files, process)) {
    throw new Error(
      `${LOADER} was not found (install it, or start Node with its folder in LD_LIBRARY_PATH)`,
    );
  }
}
