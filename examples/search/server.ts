// Answers GET /nearest?ids=3,14,15. Each request is a run of one flow, with tensors of its own.
import { createServer, type Server } from "node:http";
import { Executor, FlowError, TaskError } from "@flow/core";
import type { Device, Tensor } from "@flow/gpu";
import { searchFlow } from "./flow.js";

type Reply = readonly [status: number, body: unknown];

/** Nine digits always fit in an i32. Whether the table has such a row is checked on the device. */
const IDS = /^\d{1,9}(,\d{1,9})*$/;
const TIMED_OUT = new Error("The search took too long.");

function replyTo(error: unknown): Reply {
  if (error === TIMED_OUT) return [504, { error: TIMED_OUT.message }];
  const cause = error instanceof TaskError ? error.cause : error;
  if (cause instanceof FlowError && cause.code === "INDEX_OUT_OF_RANGE") {
    return [404, { error: cause.message }];
  }
  return [500, { error: String(error) }];
}

export function searchServer(
  device: Device<string>,
  table: Tensor<"f32">,
  { k = 10, timeoutMs = 5000, executor = new Executor() } = {},
): Server {
  const { flow, nearest } = searchFlow(device, table, k);

  async function answer(url: string, signal: AbortSignal): Promise<Reply> {
    const [path, query] = url.split("?");
    const ids = new URLSearchParams(query).get("ids") ?? "";
    if (path !== "/nearest" || !IDS.test(ids)) {
      return [400, { error: "Ask for /nearest?ids=3,14,15, with the numbers of some rows." }];
    }
    const input = ids.split(",").map(Number);
    const found = (await executor.run(flow, { input, signal })).get(nearest);
    const rowOf = (all: Int32Array | Float32Array, i: number) => [
      ...all.subarray(i * k, (i + 1) * k),
    ];
    return [
      200,
      input.map((_, i) => ({ ids: rowOf(found.ids, i), scores: rowOf(found.scores, i) })),
    ];
  }

  return createServer(async (request, response) => {
    // The run stops when its time is up, which counts any wait for its turn, or when its caller leaves.
    const controller = new AbortController();
    const timer = setTimeout(() => controller.abort(TIMED_OUT), timeoutMs);
    response.once("close", () => response.writableEnded || controller.abort());
    const [status, body] = await answer(request.url!, controller.signal).catch(replyTo);
    clearTimeout(timer);
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  });
}
