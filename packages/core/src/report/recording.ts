import { invalid, requireCount, requireOptions, warnOfExtras } from "../arguments.js";
import { type Executor, profiledEvents } from "../scheduler/executor.js";
import { Log } from "./log.js";

/** What an executor has done since `record`. It can be exported at any time, stopped or not. */
export interface Recording {
  /** How many runs, tasks, batches, kernels and transfers were left out. */
  readonly dropped: number;
  /** Ends the recording, and with it the timing of kernels. */
  stop(): this;
}

const DEFAULT_LIMIT = 200_000;

const logs = new WeakMap<Recording, Log>();

/** Records the runs that start from now on, up to `limit` runs, tasks, batches and kernels in all. */
export function record(executor: Executor, options: { readonly limit?: number } = {}): Recording {
  warnOfExtras("record", arguments, 2);
  const events = profiledEvents(executor);
  requireOptions("record", options, ["limit"]);
  const { limit = DEFAULT_LIMIT } = options;
  requireCount("record", "limit", limit, 1);

  const log = new Log(limit);
  // The executor holds its subscriptions. Holding one would keep its other subscribers alive.
  const subscription = new WeakRef(events.subscribe((event) => log.add(event)));
  const recording: Recording = {
    get dropped() {
      return log.dropped;
    },
    stop() {
      subscription.deref()?.unsubscribe();
      log.stop();
      return recording;
    },
  };
  logs.set(recording, log);
  return recording;
}

export function logOf(recording: Recording, where: string): Log {
  const log = logs.get(recording);
  if (log === undefined)
    throw invalid(where, "recording", "what record(executor) returns", recording);
  return log;
}
