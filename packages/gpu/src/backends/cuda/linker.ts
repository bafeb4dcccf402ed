// Writes commands into CUDA graphs, once their memory has addresses. Loops become WHILE nodes, and
// a library's call, which cannot read a guard, goes into IF nodes.
import { type Block, isLoop, itemsOf, type Loop, Scratch } from "../../compiler/statement.js";
import type { Storage } from "../../tensor/storage.js";
import type { Effort } from "../spans.js";
import type { Access, Graph } from "./runtime/graph.js";
import type { CompiledKernel } from "./runtime/modules.js";
import { type Log, stampFor } from "./runtime/profiler.js";
import type { Decision, Steering } from "./runtime/steering.js";
import { type Command, dispatchesOf, workspaceClaimsOf } from "./translate.js";
import type { LibraryCall } from "./vendor-library.js";

/** What a program knows once it has compiled and allocated. */
export interface Linkage {
  readonly steering: Steering;
  /** The kernel of `steering`, if the program needs it. */
  readonly steer: CompiledKernel | undefined;
  readonly kernels: ReadonlyMap<Promise<CompiledKernel>, CompiledKernel>;
  readonly addressOf: (storage: Storage) => bigint;
  /** Scratch storages that share memory are one resource. */
  readonly resourceOf: (storage: Storage) => object;
  /** Eight bytes for each loop and each guarded call of a library. */
  readonly counterOf: (item: Command | Loop<Command>) => bigint;
  /** Where calls have their `extraBytes`. Those that hold the same workspace share them. */
  readonly extraOf: (call: LibraryCall) => bigint;
}

/** A WHILE node takes some 5 µs a round, so a round has several passes: about this long, by estimate. */
const ROUND_MS = 6;
/** Passes after the flag has turned do nothing, but still cost their launches. */
const MOST_DISPATCHES_IN_ROUND = 96;

function sumOver(block: Block<Command>, measure: (command: Command) => number): number {
  return block.reduce((sum, item) => sum + (isLoop(item) ? 0 : measure(item)), 0);
}

/** A loop is `lead` plain passes, and then `rounds` of a WHILE node with `passes` each. */
function shapeOf({ body, max }: Loop<Command>): { lead: number; rounds: number; passes: number } {
  // Copies of an inner loop would multiply at each level.
  if (body.some(isLoop)) return { lead: 0, rounds: max, passes: 1 };
  const affordable = Math.min(
    ROUND_MS / sumOver(body, ({ estimatedMs }) => estimatedMs),
    MOST_DISPATCHES_IN_ROUND / sumOver(body, dispatchesOf),
  );
  const passes = Math.max(1, Math.floor(affordable));
  const lead = max % passes || passes;
  return { lead, rounds: (max - lead) / passes, passes };
}

export function needsSteering(item: Command | Loop<Command>): boolean {
  if (!isLoop(item)) return item.kind === "library" && item.guard !== undefined;
  return shapeOf(item).rounds > 0 || item.body.some(needsSteering);
}

export class Linker {
  /** What the log's labels stand for. */
  readonly efforts: Effort[] = [];
  /** Whether anything added so far can be stopped, and so must be watched until it ends. */
  hasLoops = false;

  /** @param log asks for each step to be timed */
  constructor(
    readonly linkage: Linkage,
    readonly log: Log | undefined,
  ) {}

  /**
   * Gives the number of dispatches outside WHILE nodes.
   * @param step the plan's step to report if a loop is stopped
   */
  add(graph: Graph, item: Command | Loop<Command>, step: number): number {
    if (isLoop(item)) return this.#addLoop(graph, item, step);
    const accesses = [...this.#accessesOf([item]), { resource: item, writes: true }];
    const label = 2 * this.efforts.length;
    if (this.log) {
      this.efforts.push(item.effort);
      graph.addKernel(accesses, stampFor(this.log, label));
    }
    if (item.kind === "library") this.#addLibraryCall(graph, item, accesses);
    for (const launch of item.kind === "kernels" ? item.launches : []) {
      const pointers = launch.bindings.map(({ storage }) => this.linkage.addressOf(storage));
      const kernel = this.linkage.kernels.get(launch.compiling)!;
      graph.addKernel(accesses, { ...launch, kernel, pointers });
    }
    if (this.log) graph.addKernel(accesses, stampFor(this.log, label + 1));
    return dispatchesOf(item);
  }

  #addPasses(graph: Graph, { body }: Loop<Command>, passes: number, step: number): number {
    let dispatches = 0;
    for (let pass = 0; pass < passes; pass++) {
      for (const item of body) dispatches += this.add(graph, item, step);
    }
    return dispatches;
  }

  #addLoop(graph: Graph, loop: Loop<Command>, step: number): number {
    const { lead, rounds, passes } = shapeOf(loop);
    const leading = this.#addPasses(graph, loop, lead, step);
    if (rounds === 0) return leading;
    this.hasLoops = true;
    const flag = loop.proceed?.storage;
    const own = [{ resource: loop, writes: true }, ...(flag ? [this.#whole(flag, false)] : [])];
    const accesses = [...this.#accessesOf(itemsOf(loop.body)), ...own];
    const decision = {
      condition: graph.newCondition(),
      counter: this.linkage.counterOf(loop),
      rounds,
      flag: flag && this.linkage.addressOf(flag),
      step,
    };
    // Until one pass is made, the flag is not set, and what the body overwrites holds nothing.
    const entry = lead > 0 ? decision : { ...decision, flag: undefined, step: undefined };
    this.#decide(graph, accesses, { ...entry, isEntry: true, dispatches: 0 });
    const body = graph.addConditional(accesses, "while", decision.condition);
    const dispatches = this.#addPasses(body, loop, passes, step);
    this.#decide(body, accesses, { ...decision, isEntry: false, dispatches });
    return leading;
  }

  #addLibraryCall(graph: Graph, command: Command & { kind: "library" }, accesses: Access[]): void {
    const { addressOf, counterOf, extraOf } = this.linkage;
    let home = graph;
    if (command.guard) {
      const condition = graph.newCondition();
      const once = { isEntry: true, rounds: 1, step: undefined, dispatches: 0 };
      const flag = addressOf(command.guard);
      this.#decide(graph, accesses, { ...once, condition, counter: counterOf(command), flag });
      home = graph.addConditional(accesses, "if", condition);
    }
    command.call.record(home, accesses, addressOf, extraOf(command.call));
  }

  #decide(graph: Graph, accesses: readonly Access[], decision: Decision): void {
    const { steering, steer } = this.linkage;
    graph.addKernel(accesses, steering.launchFor(steer!, decision));
  }

  #whole(storage: Storage, writes: boolean): Access {
    return { resource: this.linkage.resourceOf(storage), writes };
  }

  #accessesOf(commands: readonly Command[]): Access[] {
    const inMemory = commands.flatMap(({ touches, bindings }) => [
      ...touches
        .filter(({ view }) => !(view.storage instanceof Scratch))
        .map(({ view, writes }) => ({ resource: view.storage, view, writes })),
      ...bindings
        .filter(({ storage }) => storage instanceof Scratch)
        .map(({ storage, writable }) => this.#whole(storage, writable)),
    ]);
    return [...inMemory, ...workspaceClaimsOf(commands)];
  }
}
