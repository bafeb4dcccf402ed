// Starts Dawn, which brings WebGPU to Node.

interface NodeProcess {
  readonly platform: string;
  readonly execPath: string;
  readonly env: Partial<Record<string, string>>;
  once(event: "exit", listener: () => void): unknown;
}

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
const NIXOS_FOLDER = "/run/opengl-driver/share";

const DISABLED = [
  // It rounds kernels' times to tens of microseconds.
  "timestamp_quantization",
  // Dawn then zeroes workgroup memory with a loop, which SwiftShader compiles ten times sooner.
  "use_vulkan_zero_initialize_workgroup_memory_extension",
];

/** Dawn crashes if an instance is collected while anything made from it lives, so these stay. */
const instances = new Map<boolean, GPU>();

/** A name that is only known at run time keeps a module out of browser bundles. */
function load<Module>(...pieces: string[]): Promise<Module> {
  return import(/* @vite-ignore */ /* webpackIgnore: true */ pieces.join(""));
}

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
  const chosen = entriesOf(env.VK_DRIVER_FILES, env.VK_ICD_FILENAMES);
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

/** Dawn prints warnings when it finds no Vulkan, and has no switch to stop that. So look first. */
async function requireVulkan(process: NodeProcess): Promise<void> {
  const files = await load<Files>("node:", "fs");
  if (!hasDriver(files, process)) {
    throw new Error("no Vulkan driver was found (install one, or name it in VK_DRIVER_FILES)");
  }
  if (!hasLoader(files, process)) {
    throw new Error(`${LOADER} was not found (install it, or add its folder to LD_LIBRARY_PATH)`);
  }
}

export async function dawn(unchecked: boolean): Promise<GPU> {
  const { process } = globalThis as unknown as { process: NodeProcess };
  if (process.platform === "linux" && instances.size === 0) await requireVulkan(process);
  const { create } = await load<{ create: (flags: string[]) => GPU }>("web", "gpu");
  if (!instances.has(unchecked)) {
    const enabled = ["allow_unsafe_apis", "vulkan_enable_f16_on_nvidia"];
    if (unchecked) enabled.push("disable_robustness");
    const flags = [
      `enable-dawn-features=${enabled.join()}`,
      `disable-dawn-features=${DISABLED.join()}`,
    ];
    instances.set(unchecked, create(flags));
  }
  return instances.get(unchecked)!;
}

const opened = new Set<WeakRef<GPUDevice>>();
let watchesExit = false;

/** A driver whose threads are still at work crashes as the process unloads it. */
export function destroyOnExit(device: GPUDevice): void {
  for (const reference of opened) if (!reference.deref()) opened.delete(reference);
  opened.add(new WeakRef(device));
  if (watchesExit) return;
  watchesExit = true;
  const { process } = globalThis as unknown as { process: NodeProcess };
  process.once("exit", () => {
    for (const reference of opened) reference.deref()?.destroy();
  });
}
