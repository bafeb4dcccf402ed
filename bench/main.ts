// Prints our figures beside the peers' from the same run.
import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { listAdapters } from "@flow/gpu";
import type { Row, Suite } from "./harness.js";

const folder = new URL("suites/", import.meta.url);
const known = readdirSync(folder).flatMap((file) => file.match(/^(.*)\.ts$/)?.[1] ?? []);
const { values, positionals } = parseArgs({ allowPositionals: true, strict: false });
const { quick: asksForQuick, ...unknown } = values;
if (Object.keys(unknown).length > 0 || !positionals.every((name) => known.includes(name))) {
  console.error(`Usage: npm run bench -- [suite…] [--quick]\nThe suites are ${known.join(", ")}.`);
  process.exit(values.help ? 0 : 2);
}

function format(value: number): string {
  return Number(value.toPrecision(value >= 1000 ? 4 : 3)).toLocaleString("en-US", {
    maximumSignificantDigits: 4,
  });
}

function verdict({ target, ours, higherIsBetter }: Row, ratio: number | undefined): string {
  if (!target) return "";
  const outcome = (met: boolean): string => (met ? "met" : "**missed**");
  if ("bound" in target) {
    const met = higherIsBetter ? ours >= target.bound : ours <= target.bound;
    return `${higherIsBetter ? "≥" : "≤"} ${target.bound}: ${outcome(met)}`;
  }
  return `≥ ${format(target.ratio)} ×: ${ratio === undefined ? "no peer" : outcome(ratio >= target.ratio)}`;
}

function line(row: Row): string {
  const { work, unit, ours, peer, higherIsBetter, note } = row;
  const theirs = peer?.value;
  const ratio = theirs === undefined ? undefined : higherIsBetter ? ours / theirs : theirs / ours;
  const cells = [
    note ? `${work} (${note})` : work,
    `${format(ours)} ${unit}`,
    peer ? `${peer.name} ${theirs === undefined ? "absent" : format(theirs)}` : "",
    ratio === undefined ? "" : `${format(ratio)} ×`,
    verdict(row, ratio),
  ];
  return `| ${cells.join(" | ")} |`;
}

const gpu = (await listAdapters()).find(({ software }) => !software);
const quick = !!asksForQuick || !gpu;
console.log(`${gpu?.name ?? "No GPU"}; ${cpus()[0]?.model}; Node ${process.versions.node}`);
if (quick)
  console.log("Small sizes on the device: those rows check the suites, and are no measure.");

for (const name of positionals.length > 0 ? positionals : known) {
  console.log(`\n### ${name}\n\n| work | Flow | peer | ratio | target |\n|---|---|---|---|---|`);
  try {
    const suite: Suite = (await import(new URL(`${name}.ts`, folder).href)).default;
    // These run on the CPU, so their full sizes mean something on any machine.
    const onCpu = ["scheduler", "host", "reader"].includes(name);
    for await (const row of suite({ quick: onCpu ? !!asksForQuick : quick }))
      console.log(line(row));
  } catch (error) {
    console.error(`The suite ${name} failed:`, error);
    process.exitCode = 1;
  }
}
