// Prints our figures beside the peers' from the same run.
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { BACKENDS, openBenchDevice } from "./device.js";
import { reportFailure, type Row, type Suite } from "./harness.js";
import { type DeviceSuite, type Job, releaseShared, type Setup } from "./jobs.js";
import { heading, line } from "./table.js";

const ON_DEVICE = [
  "graphs",
  "latency",
  "level1",
  "dense",
  "triangular",
  "lapack",
  "sparse",
  "algorithms",
  "indexing",
  "services",
  "memory",
  "krylov",
  "solver",
  "abort",
  "capture",
];
const ON_CPU = ["scheduler", "flows", "host", "reader", "direct", "multigrid"];

const USAGE = `Usage: npm run bench -- [suite…] [options]

Suites on the device: ${ON_DEVICE.join(", ")}
Suites on the CPU:    ${ON_CPU.join(", ")}
By default all of them; with --backend, --only or --list, those on the device.

  --backend NAME  ${BACKENDS.join(", ")} (default: fastest). CUDA and WebGPU each have their targets.
  --only REGEX    only the work whose name matches
  --list          print the names of the work on the device, and measure nothing
  --no-peers      leave out the device's peers
  --quick         small sizes, to check the suites themselves`;

function parseOptions() {
  const [text, flag] = [{ type: "string" }, { type: "boolean" }] as const;
  const options = {
    backend: text,
    only: text,
    list: flag,
    "no-peers": flag,
    quick: flag,
    help: flag,
  };
  try {
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    const backend = BACKENDS.find((name) => name === (values.backend ?? "fastest"));
    if (!backend) throw new Error(`There is no back end "${values.backend}".`);
    const stranger = positionals.find((name) => ![...ON_DEVICE, ...ON_CPU].includes(name));
    if (stranger !== undefined) throw new Error(`There is no suite "${stranger}".`);
    const usual =
      values.backend || values.only || values.list ? ON_DEVICE : [...ON_DEVICE, ...ON_CPU];
    const suites = positionals.length > 0 ? positionals : usual;
    return { ...values, backend, suites, only: new RegExp(values.only ?? "") };
  } catch (error) {
    console.error(`${(error as Error).message}\n\n${USAGE}`);
    process.exit(2);
  }
}

const options = parseOptions();
const isPicked = ({ work }: Job | Row): boolean => options.only.test(work);
const print = (row: Row): void =>
  console.log(line(row, options["no-peers"] ? "skipped" : "absent"));

async function load<T>(suite: string): Promise<T> {
  return (await import(new URL(`suites/${suite}.ts`, import.meta.url).href)).default;
}

async function timed(what: string, work: () => Promise<unknown>): Promise<void> {
  const start = performance.now();
  await work().catch((error: unknown) => reportFailure(what, error));
  console.log(`\n(${what}: ${((performance.now() - start) / 1000).toFixed(1)} s)`);
}

async function findSetup(): Promise<Setup> {
  const device = await openBenchDevice(options.backend);
  await device.close();
  const { backend, name, software, reason } = device.info;
  const quick = !!options.quick || software || backend === "host";
  console.log(`On ${backend}: ${name}${reason ? ` (${reason})` : ""}`);
  if (quick)
    console.log("Small sizes on the device: those rows check the suites, and are no measure.");
  return { backend, quick, withPeers: !options["no-peers"] };
}

async function measure(jobs: readonly Job[], { backend }: Setup): Promise<void> {
  const device = await openBenchDevice(backend);
  for (const job of jobs) {
    try {
      (await job.measure(device)).forEach(print);
    } catch (error) {
      reportFailure(job.work, error);
    }
  }
  releaseShared();
  await device.close();
}

async function runOnDevice(suites: readonly string[]): Promise<void> {
  const setup = await findSetup();
  const picked = new Map<string, Job[]>();
  for (const suite of suites) {
    const jobs = (await load<DeviceSuite>(suite))(setup).filter(isPicked);
    if (jobs.length > 0) picked.set(suite, jobs);
  }
  if (picked.size === 0)
    return reportFailure("--only", "it matches no work on the device. See --list.");
  if (options.list) {
    for (const [suite, jobs] of picked)
      for (const { work } of jobs) console.log(`${suite}: ${work}`);
    return;
  }
  const asked = [...picked.values()].flat().flatMap((job) => job.peers ?? []);
  const peers = setup.withPeers ? [...new Set(asked)] : [];
  try {
    // They are all ready before anything is timed.
    await timed("starting the peers", () => Promise.all(peers.map((peer) => peer.start())));
    for (const [suite, jobs] of picked) {
      console.log(heading(suite));
      await timed(suite, () => measure(jobs, setup));
    }
  } finally {
    for (const peer of peers) peer.stop();
  }
}

async function runOnCpu(suite: string): Promise<void> {
  console.log(heading(suite));
  const rows = (await load<Suite>(suite))({ quick: !!options.quick, only: options.only });
  for await (const row of rows) if (isPicked(row)) print(row);
}

if (options.help) console.log(USAGE);
else {
  console.log(`${cpus()[0]?.model}; Node ${process.versions.node}`);
  // These go first, since they measure the heap, in which the others leave large arrays.
  for (const suite of options.suites)
    if (ON_CPU.includes(suite)) await timed(suite, () => runOnCpu(suite));
  const onDevice = options.suites.filter((suite) => ON_DEVICE.includes(suite));
  if (onDevice.length > 0)
    await runOnDevice(onDevice).catch((error: unknown) => reportFailure("the device", error));
}
