// Starting a thread, in Node and in a browser.
import { importLate, nodeProcess } from "../../node.js";
import { workerSource } from "./worker.js";

export interface Threads {
  readonly cores: number;
  /** A thread that fails to start is simply never heard of. None keeps the process alive. */
  start(message: object): void;
}

interface NodeWorker {
  on(event: "error", listener: () => void): NodeWorker;
  unref(): void;
}

async function inNode(): Promise<Threads> {
  type Module = { Worker: new (source: string, options: object) => NodeWorker };
  const { Worker } = await importLate<Module>("node:", "worker_threads");
  const os = await importLate<{ availableParallelism(): number }>("node:", "os");
  const source = `(${workerSource()})(require("node:" + "worker_threads").workerData)`;
  // Without flags and environment, a thread loads none of the program's hooks and loaders.
  const options = { eval: true, execArgv: [], env: {} };
  return {
    cores: os.availableParallelism(),
    start: (workerData) =>
      new Worker(source, { ...options, workerData }).on("error", () => {}).unref(),
  };
}

function inBrowser(): Threads {
  const source = `onmessage = ({ data }) => { (${workerSource()})(data); close(); };`;
  const url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  return {
    cores: navigator.hardwareConcurrency,
    start(message) {
      const worker = new Worker(url);
      worker.addEventListener("error", (event) => event.preventDefault());
      worker.postMessage(message);
    },
  };
}

/** Undefined in a page that is not cross-origin isolated, which cannot share memory. */
export async function findThreads(): Promise<Threads | undefined> {
  if (nodeProcess()) return inNode();
  return globalThis.crossOriginIsolated ? inBrowser() : undefined;
}
