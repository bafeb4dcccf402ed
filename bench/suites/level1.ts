// Level 1 on long vectors, beside cuBLAS.
import { tensor } from "@flow/gpu";
import { RUNS, secondsEach } from "../device.js";
import { fillRandom, floatsOf, requireClose } from "../harness.js";
import { type Job, type Setup, shared } from "../jobs.js";
import { level1Cases } from "../level1-cases.js";
import { pytorch } from "../peers/peer.js";

const ROUTINES = ["axpy", "scal", "copy", "dot", "asum", "nrm2", "amax"];
const TOLERANCES = { f32: 2e-5, f64: 1e-11 };

function jobsOf({ quick }: Setup, dtype: "f32" | "f64", routines: string[], ratio: number): Job[] {
  const [power, copies] = quick ? [14, 2] : [26, 50];
  const vectors = shared(() => {
    const [xs, ys] = [1, 2].map((seed) => fillRandom(floatsOf(dtype, 2 ** power), seed));
    const [x, y] = [tensor(xs), tensor(ys)];
    const dispose = (): void => [x, y].forEach((each) => each.dispose());
    return { y, ys, cases: level1Cases(x, y, xs, ys), dispose };
  });
  return routines.map((routine) => {
    const work = `${dtype} ${routine}, 2^${power}`;
    return {
      work,
      peers: [pytorch],
      async measure(device) {
        const { y, ys, cases } = vectors();
        await y.write(ys);
        const seconds = await secondsEach(device, cases[routine].operation, copies);
        requireClose(work, await cases[routine].error(RUNS * copies), TOLERANCES[dtype]);
        const gigabytes = (cases[routine].passes * ys.byteLength) / 1e9;
        const theirs = await pytorch.time(["level1", dtype, routine, ys.length, copies]);
        const peer = { name: "cuBLAS", value: theirs.seconds && gigabytes / theirs.seconds };
        const ours = gigabytes / seconds;
        return [{ work, unit: "GB/s", ours, higherIsBetter: true, peer, target: { ratio } }];
      },
    };
  });
}

export default function level1(setup: Setup): Job[] {
  return setup.backend === "webgpu"
    ? [...jobsOf(setup, "f32", ROUTINES, 0.9), ...jobsOf(setup, "f64", ["axpy", "dot"], 0.4)]
    : [...jobsOf(setup, "f32", ROUTINES, 0.95), ...jobsOf(setup, "f64", ROUTINES, 0.95)];
}
