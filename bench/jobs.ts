// A suite that runs on a device is a list of jobs, which do nothing until they are measured. So some
// can be picked, one can fail alone, and the peers of all can start side by side.
import type { Device } from "@flow/gpu";
import type { Backend } from "./device.js";
import type { Row, Settings } from "./harness.js";
import type { Peer } from "./peers/peer.js";

export interface Setup extends Settings {
  /** It decides the targets. WebGPU also leaves out most of the rows in types that it emulates. */
  readonly backend: Exclude<Backend, "fastest">;
  readonly withPeers: boolean;
}

export interface Job {
  /** What `--only` matches: as a rule, the name of its first row. */
  readonly work: string;
  /** Those that it asks. */
  readonly peers?: readonly Peer[];
  measure(device: Device<string>): Promise<Row[]>;
}

export type DeviceSuite = (setup: Setup) => Job[];

/** A row in microseconds. */
export function timeRow(work: string, seconds: number): Row {
  return { work, unit: "µs", ours: seconds * 1e6, higherIsBetter: false };
}

export function timePeer(name: string, seconds: number | undefined): NonNullable<Row["peer"]> {
  return { name, value: seconds && seconds * 1e6 };
}

export function lazy<T>(make: () => T): () => T {
  let made: T | undefined;
  return () => (made ??= make());
}

let releaseHeld: (() => void) | undefined;

export function releaseShared(): void {
  releaseHeld?.();
  releaseHeld = undefined;
}

/** Data that neighbouring jobs share. It is large, so it is freed when other such data is made. */
export function shared<T extends { dispose(): void }>(make: () => T): () => T {
  let made: T | undefined;
  return () => {
    if (made) return made;
    releaseShared();
    releaseHeld = () => {
      made?.dispose();
      made = undefined;
    };
    return (made = make());
  };
}
