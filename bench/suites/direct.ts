// `solve` with "direct" on the host, beside SciPy's splu: ordering, factoring and one answer.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { parseMatrixMarket } from "@flow/blas/io";
import { solve } from "@flow/blas/solvers";
import { type Device, openDevice, type Tensor } from "@flow/gpu";
import { medianSeconds, type Row, type Suite } from "../harness.js";
import { superlu } from "../peers/peer.js";
import { nameOf, poisson, type System, withRandomAnswer } from "./solvers/systems.js";

const MATRICES = process.env.FLOW_MATRICES;
const NAMES = `bcsstk01 nos4 gr_30_30 1138_bus bcsstk16 olm1000 young1c mhd1280b plskz362 west0067
  bp_1200 rajat19 hangGlider_2 watt_2`.split(/\s+/);
const PEER = "SciPy's splu";

async function rowOf(
  host: Device<string>,
  name: string,
  { A, b, check }: System,
  request: (string | number)[],
): Promise<Row> {
  const samples = A.values.size > 1e5 ? 5 : 21;
  let x: Tensor | undefined;
  const work = async () => ({ x } = await solve(host, A, b, { method: "direct" }));
  const ours = 1000 * (await medianSeconds(work, samples));
  await check(x!);
  const { seconds } = await superlu.time([...request, samples]);
  const peer = { name: PEER, value: seconds && 1000 * seconds };
  return { work: `direct, ${name}`, unit: "ms", ours, higherIsBetter: false, peer };
}

const geometricMean = (values: number[]): number =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

const suite: Suite = async function* ({ quick }) {
  if (!MATRICES) console.error(`SKIPPED: set FLOW_MATRICES to a folder with ${NAMES.join(", ")}.`);
  const host = await openDevice({ backend: "host" });
  await superlu.start();
  try {
    const side = quick ? 64 : 256;
    const rows = [await rowOf(host, nameOf([side, side]), poisson([side, side]), ["grid", side])];
    yield rows[0];
    if (!MATRICES) return;
    for (const name of NAMES) {
      const A = parseMatrixMarket(readFileSync(resolve(MATRICES, `${name}.mtx`)));
      rows.push(await rowOf(host, name, await withRandomAnswer(name, A), ["file", name]));
      yield rows.at(-1)!;
    }
    const theirs = rows.flatMap(({ peer }) => peer?.value ?? []);
    yield {
      ...rows[0],
      work: `direct, geometric mean of the ${rows.length}`,
      ours: geometricMean(rows.map(({ ours }) => ours)),
      peer: { name: PEER, value: theirs.length > 0 ? geometricMean(theirs) : undefined },
      target: { ratio: 0.3 },
    };
  } finally {
    superlu.stop();
    await host.close();
  }
};

export default suite;
