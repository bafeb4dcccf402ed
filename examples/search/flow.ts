// Looks up the embeddings of some ids, and finds the rows of the table that are nearest to each.
import { gemm } from "@flow/blas";
import { Flow } from "@flow/core";
import { assign, type Device, math, type Tensor, tensor, topk, zeros } from "@flow/gpu";

/** The flow's input is the ids. `nearest` has `k` rows and their dot products for each, best first. */
export function searchFlow(device: Device<string>, table: Tensor<"f32">, k: number) {
  const [rows, width] = table.shape;
  const flow = new Flow<readonly number[]>("search", { concurrency: 32 });

  // `use` frees these when the run ends, however it ends.
  const own = flow.task("allocate", ({ input, use }) => ({
    ids: use(tensor(input, { dtype: "i32" })),
    queries: use(zeros([input.length, width])),
    scores: use(zeros([input.length, rows])),
    best: use(zeros([input.length, k])),
    places: use(zeros([input.length, k], { dtype: "i32" })),
  }));
  const work = device.perRun(({ get }) => {
    const { ids, queries, scores, best, places } = get(own);
    return [
      assign(queries, math.take(table, ids)),
      gemm(1, queries, table.T, 0, scores),
      topk(best, places, scores),
    ];
  });
  const search = flow.task("search", work, { after: [own] });
  const nearest = flow.task("read", [own, search], async ([{ best, places }]) => {
    const [scores, ids] = await Promise.all([best.read(), places.read()]);
    return { ids, scores };
  });
  return { flow, nearest };
}
