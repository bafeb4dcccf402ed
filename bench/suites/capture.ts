// How the time to capture grows with the number of operations.
import { axpy, dot } from "@flow/blas";
import { type Device, scalar, zeros } from "@flow/gpu";
import { medianSeconds } from "../harness.js";
import type { Job, Setup } from "../jobs.js";

/** Chains over many slices of one tensor, which is the hard case for finding dependencies. */
async function secondsToCapture(device: Device<string>, count: number): Promise<number> {
  const [rows, alpha] = [zeros([count, 64]), scalar(1)];
  const operations = Array.from({ length: count }, (_, i) =>
    i % 20 === 19
      ? dot(rows.at(i), rows.at(i - 1), alpha)
      : axpy(alpha, rows.at(i >> 1), rows.at(i)),
  );
  return medianSeconds(async () => {
    const capture = device.capture(operations);
    await capture.ready;
    capture.dispose();
  }, 1);
}

export default function capture({ quick }: Setup): Job[] {
  const count = quick ? 1000 : 10_000;
  const work = `capturing ${10 * count} operations, each`;
  return [
    {
      work,
      async measure(device) {
        const small = await secondsToCapture(device, count);
        const large = await secondsToCapture(device, 10 * count);
        return [
          { work, unit: "µs", ours: (large / count) * 1e5, higherIsBetter: false },
          {
            work: `the time for those, over that for ${count}`,
            unit: "×",
            ours: large / small,
            higherIsBetter: false,
            target: { bound: 13 },
          },
        ];
      },
    },
  ];
}
