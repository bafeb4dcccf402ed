// Run by control.test.ts. Prints how much more memory a loop takes than one a quarter as long.
import { assign, math, openDevice, repeat, zeros } from "@flow/gpu";

const [backend, passes] = process.argv.slice(2);
const device = await openDevice({ backend });
const n = zeros([2], { dtype: "i32" });

async function peakBytesAfter(times) {
  await device.run(repeat(assign(n, math.add(n, 1)), { times }));
  return 1024 * process.resourceUsage().maxRSS;
}

const before = await peakBytesAfter(passes / 4);
const growth = (await peakBytesAfter(Number(passes))) - before;
console.log(JSON.stringify({ made: await n.at(1).item(), growth }));
