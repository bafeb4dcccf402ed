// Runs a command with a WebGPU adapter: the machine's own if it has one, else a software one.
import { spawn } from "node:child_process";
import { constants } from "node:os";
import { fileURLToPath } from "node:url";
import { lavapipe } from "./adapters/lavapipe.mjs";
import { probe } from "./adapters/probe.mjs";
import { swiftshader } from "./adapters/swiftshader.mjs";
import { cacheFolder, prepended } from "./adapters/system.mjs";

const drivers = {
  swiftshader: { environment: swiftshader, name: /swiftshader/i },
  lavapipe: { environment: lavapipe, name: /llvmpipe|lavapipe/i },
};

function fail(message) {
  console.error(message);
  process.exit(1);
}

function parseArguments(words) {
  const chosen = words[0] === "--adapter";
  const [command, ...args] = words.slice(chosen ? 2 : 0);
  if (!command || command.startsWith("-") || (chosen && !Object.hasOwn(drivers, words[1]))) {
    fail("Usage: node scripts/with-adapter.mjs [--adapter swiftshader|lavapipe] COMMAND [ARGS...]");
  }
  return { adapter: chosen ? words[1] : undefined, command, args };
}

function withDriver(adapter, environment) {
  const driver = drivers[adapter];
  const extended = { ...environment, ...driver.environment() };
  const { name, problem } = probe(extended);
  if (!name) throw new Error(`${adapter} is installed but does not start: ${problem}`);
  if (!driver.name.test(name)) throw new Error(`WebGPU picks ${name} instead of ${adapter}.`);
  return extended;
}

function withAdapter(adapter, environment) {
  try {
    if (!adapter && probe(environment).name) return environment;
    return withDriver(adapter ?? "swiftshader", environment);
  } catch (error) {
    if (adapter) fail(`Cannot run on ${adapter}. ${error.message}`);
    if (process.env.CI === "true") fail(`CI needs a WebGPU adapter. ${error.message}`);
    const rule = "!".repeat(80);
    console.error(`${rule}\nNO WEBGPU ADAPTER: EVERY WEBGPU TEST WILL BE SKIPPED.`);
    console.error(`${error.message}\n${rule}`);
    return environment;
  }
}

function run(command, args, env) {
  // On Windows the programs in node_modules/.bin are batch files, which need a shell.
  const child = spawn(command, args, {
    env,
    stdio: "inherit",
    shell: process.platform === "win32",
  });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(signal, () => child.kill(signal));
  }
  child.on("error", (error) => fail(`Cannot run ${command}: ${error.message}`));
  child.on("exit", (code, signal) => {
    if (signal) console.error(`${command} was ended by ${signal}.`);
    process.exit(code ?? 128 + constants.signals[signal]);
  });
}

const { adapter, command, args } = parseArguments(process.argv.slice(2));
const programs = fileURLToPath(new URL("../node_modules/.bin", import.meta.url));
const environment = {
  ...process.env,
  PATH: prepended(programs, process.env.PATH),
  // Without it the Vulkan loader complains on standard error.
  XDG_RUNTIME_DIR: process.env.XDG_RUNTIME_DIR || cacheFolder("runtime"),
};
run(command, args, withAdapter(adapter, environment));
