// Runs in Chromium, for browser.test.ts: out = 2·(S·(A·B)) + 1, then its norm.
import { gebsr, gebsrmm, gemm, nrm2 } from "@flow/blas";
import { Executor, Flow } from "@flow/core";
import { record, toHtml } from "@flow/core/report";
import { assign, math, openDevice, scalar, tensor, zeros } from "@flow/gpu";
import { viewOf } from "@flow/gpu/internal";

function canEvaluate() {
  try {
    // oxlint-disable-next-line typescript/no-implied-eval -- shows that the policy is in force
    return new Function("return true")();
  } catch {
    return false;
  }
}

async function compute({ options, A, B, S }) {
  const device = await openDevice(options);
  const dense = zeros([A.length, B[0].length]);
  const out = zeros([S.shape[0], B[0].length]);
  const norm = scalar();

  const flow = new Flow("products");
  const first = flow.task("dense", device.capture(gemm(1, tensor(A), tensor(B), 0, dense)));
  const rest = [
    gebsrmm(2, gebsr(S), dense, 0, out),
    assign(out, math.add(out, 1)),
    nrm2(out, norm),
  ];
  const second = flow.task("sparse", device.capture(rest), { after: [first] });
  const read = flow.task("read", () => out.read(), { after: [second] });

  const executor = new Executor();
  const recording = record(executor);
  const values = [...(await executor.run(flow)).get(read)];
  recording.stop();
  return { values, norm: await norm.item(), info: device.info, report: toHtml(recording) };
}

/** Enough for a worker to start, and then to take part. */
export async function largeWork() {
  const device = await openDevice({ backend: "host", threads: 2 });
  const [ones, sums] = [zeros([512, 512]), zeros([512, 512])];
  await device.run([assign(ones, 1), Array(12).fill(gemm(1, ones, ones, 1, sums))]);
  return { values: [...new Set(await sums.read())], isInHeap: !!viewOf(sums).storage.lodging };
}

// Asked while the page's own script runs: code that a debugger calls is exempt from the policy.
const evaluates = canEvaluate();
const input = JSON.parse(decodeURIComponent(location.hash.slice(1)));
export const outcome = compute(input).then((result) => ({ ...result, canEvaluate: evaluates }));
