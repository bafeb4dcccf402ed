// Runs a command with stand-ins for NVIDIA's driver, NVRTC, cuBLAS and cuSOLVER, which work on the CPU.
// They check calls, lifetimes, order and faults. They prove nothing about numerics on a GPU.
import { spawn } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { constants, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { prepended } from "../adapters/system.mjs";
import { canBuildStandIn, standInEnvironment } from "./stand-in.mjs";

const USAGE = `Usage: node scripts/cuda/with-stand-in.mjs [OPTIONS] COMMAND [ARGS...]
  --real-nvrtc      also compile each kernel with NVIDIA's NVRTC, for sm_90
  --without-cublas  leave out the stand-ins for cuBLAS and cuSOLVER
  --memory BYTES    the device's memory, by default 8 GiB
  --cold            start from an empty cache of kernels`;

const options = {
  "real-nvrtc": { type: "boolean" },
  "without-cublas": { type: "boolean" },
  memory: { type: "string" },
  cold: { type: "boolean" },
};

function fail(message) {
  console.error(message);
  process.exit(1);
}

function parseArguments(words) {
  const { tokens } = parseArgs({ args: words, options, strict: false, tokens: true });
  const start = tokens.find(({ kind }) => kind === "positional")?.index ?? fail(USAGE);
  try {
    const { values } = parseArgs({ args: words.slice(0, start), options });
    if (!(Number(values.memory ?? 1) > 0)) throw new Error("--memory must be a number of bytes.");
    return { values, command: words[start], args: words.slice(start + 1) };
  } catch (error) {
    return fail(`${error.message}\n${USAGE}`);
  }
}

const { values, command, args } = parseArguments(process.argv.slice(2));
if (!canBuildStandIn()) fail("The CUDA stand-in needs Linux and g++ 12 or newer.");
const standIn = standInEnvironment({
  realNvrtc: values["real-nvrtc"],
  cublas: !values["without-cublas"],
  memory: values.memory,
});

const scratch = mkdtempSync(join(tmpdir(), "flow-stand-in-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
const log = join(scratch, "misuses");
const programs = fileURLToPath(new URL("../../node_modules/.bin", import.meta.url));
const env = {
  ...process.env,
  ...standIn,
  ...(values.cold && { XDG_CACHE_HOME: scratch }),
  PATH: prepended(programs, process.env.PATH),
  FLOW_STAND_IN_LOG: log,
};

const child = spawn(command, args, { env, stdio: "inherit" });
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
child.on("error", (error) => fail(`Cannot run ${command}: ${error.message}`));
child.on("exit", (code, signal) => {
  if (signal) console.error(`${command} was ended by ${signal}.`);
  if (existsSync(log)) fail(`The CUDA stand-in was misused:\n${readFileSync(log, "utf8")}`);
  process.exit(code ?? 128 + constants.signals[signal]);
});
