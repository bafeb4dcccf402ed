// Starting a thread, in Node and in a browser.
import { importLate, nodeProcess } from "../../node.js";
import { workerSource } from "./worker.js";

interface NodeWorker {
  on(event: "error", listener: () => void): NodeWorker;
  unref(): void;
}

/** How many threads a device may use, with the calling one. */
export async function threadCount(wanted: number | undefined): Promise<number> {
  // A page that is not cross-origin isolated cannot share memory.
  if (!nodeProcess())
    return globalThis.crossOriginIsolated ? (wanted ?? navigator.hardwareConcurrency) : 1;
  type Os = { availableParallelism(): number };
  return wanted ?? (await importLate<Os>("node:", "os")).availableParallelism();
}

async function startInNode(workerData: object): Promise<void> {
  type Module = { Worker: new (source: string, options: object) => NodeWorker };
  const { Worker } = await importLate<Module>("node:", "worker_threads");
  const source = `(${workerSource()})(require("node:" + "worker_threads").workerData)`;
  // Without flags and environment, a thread loads none of the program's hooks and loaders.
  const worker = new Worker(source, { eval: true, execArgv: [], env: {}, workerData });
  worker.on("error", () => {}).unref();
}

let url: string | undefined;

function startInBrowser(message: object): void {
  const source = `onmessage = ({ data }) => { (${workerSource()})(data); close(); };`;
  url ??= URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  const worker = new Worker(url);
  worker.addEventListener("error", (event) => event.preventDefault());
  worker.postMessage(message);
}

/** One that is forbidden, or fails to start, is simply never heard of. None keeps the process alive. */
export async function startThread(message: object): Promise<void> {
  try {
    if (nodeProcess()) await startInNode(message);
    else startInBrowser(message);
  } catch {
    // The calling thread does its share.
  }
}
