// One of NVIDIA's libraries that work through a handle and a stream, and calls that graphs can hold.
import { FlowError } from "@flow/core";
import type { Routine } from "../../compiler/statement.js";
import { BYTES } from "../../tensor/dtype.js";
import type { Storage, View } from "../../tensor/storage.js";
import type { LibraryName, NativeFunction, NativeLibrary } from "./libraries.js";
import { usableVersion } from "./nvrtc.js";
import type { Context } from "./runtime/context.js";
import { resultOf, STATUS } from "./runtime/driver.js";
import type { Access, Graph } from "./runtime/graph.js";
import { Stream } from "./runtime/stream.js";
import type { Workspace } from "./runtime/workspaces.js";
import { attempt } from "./system.js";

export type AddressOf = (storage: Storage) => bigint;

export interface LibraryCall extends Routine {
  readonly kind: "library call";
  /** It holds this while it runs. */
  readonly workspace: Workspace;
  /** How much more it needs, which comes out of its capture's scratch. No loop may be running. */
  extraBytes?(): number;
  record(graph: Graph, accesses: readonly Access[], addressOf: AddressOf, extra: bigint): void;
}

/** A number is an int, a bigint has 64 bits, an array is a pointer to the host, and a view one to the device. */
export type Argument = number | bigint | ArrayBufferView | View;

export type NativeArgument = Exclude<Argument, View>;

export function resolved(argument: Argument, addressOf: AddressOf): NativeArgument {
  if (typeof argument !== "object" || ArrayBuffer.isView(argument)) return argument;
  const { storage, offset } = argument;
  return addressOf(storage) + BigInt(offset * BYTES[storage.dtype]);
}

/** The functions that every such library has, by their names in it. */
export interface Names extends Record<"create" | "destroy" | "setStream", string> {
  readonly file: LibraryName;
  /** For messages. */
  readonly title: string;
  /** Its status for that. */
  readonly allocationFailed: number;
}

/** The library's handle, and the stream that its calls go to. */
interface Instance {
  readonly handle: bigint;
  readonly stream: Stream;
}

export class VendorLibrary {
  /** Null once it has turned out to be missing. */
  #library: NativeLibrary | null | undefined;
  #instance: Instance | undefined;
  readonly #functions = new Map<string, NativeFunction>();

  constructor(
    readonly context: Context,
    readonly names: Names,
  ) {}

  /** A library that is missing only costs speed. */
  open(): boolean {
    const { libraries, version, computeCapability } = this.context.adapter;
    const load = () => libraries.load(this.names.file, usableVersion(version, computeCapability));
    if (this.#library === undefined) this.#library = attempt(load) ?? null;
    return this.#library !== null;
  }

  /** Calls a function that takes the handle first. It must be open, and no loop may be running. */
  call(name: string, ...rest: NativeArgument[]): void {
    this.#check(name, this.#invoke(name, [(this.#instance ??= this.#start()).handle, ...rest]));
  }

  /** Adds what the call launches to `graph`. */
  record(
    graph: Graph,
    accesses: readonly Access[],
    name: string,
    args: readonly NativeArgument[],
  ): void {
    graph.addCaptured(accesses, (this.#instance ??= this.#start()).stream, () =>
      this.call(name, ...args),
    );
  }

  destroy(): void {
    if (!this.#instance) return;
    this.#invoke(this.names.destroy, [this.#instance.handle]);
    this.#instance.stream.destroy();
  }

  #start(): Instance {
    const { context, names } = this;
    const stream = new Stream(context);
    try {
      const handle = resultOf((result) =>
        this.#check(names.create, this.#invoke(names.create, [result])),
      );
      this.#check(names.setStream, this.#invoke(names.setStream, [handle, stream.handle]));
      return { handle, stream };
    } catch (error) {
      stream.destroy();
      throw error;
    }
  }

  /** The first call's arguments give a function its prototype. */
  #invoke(name: string, args: readonly NativeArgument[]): number {
    if (!this.#functions.has(name)) {
      const types = args.map((each) =>
        typeof each === "number" ? "int" : typeof each === "bigint" ? "uint64_t" : "void *",
      );
      this.#functions.set(name, this.#library!.func(`int ${name}(${types.join(", ")})`));
    }
    // A handle works only in the context that it was made in.
    this.context.makeCurrent();
    return this.#functions.get(name)!(...args);
  }

  #check(name: string, status: number): void {
    if (status === 0) return;
    if (status === this.names.allocationFailed) this.context.check(STATUS.outOfMemory);
    this.context.requireNotLost();
    throw new FlowError("GPU_ERROR", `${this.names.title} refused ${name}, with status ${status}.`);
  }
}
