// The printed table, in Markdown.
import type { Row } from "./harness.js";

export function heading(suite: string): string {
  return `\n### ${suite}\n\n| work | Flow | peer | ratio | target |\n|---|---|---|---|---|`;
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

/** `missing` is what to say of a peer that has no figure, unless it failed. */
export function line(row: Row, missing: string): string {
  const { work, unit, ours, peer, higherIsBetter, note } = row;
  const hasFailed = Number.isNaN(peer?.value);
  const theirs = hasFailed ? undefined : peer?.value;
  const ratio = theirs === undefined ? undefined : higherIsBetter ? ours / theirs : theirs / ours;
  const cells = [
    note ? `${work} (${note})` : work,
    `${format(ours)} ${unit}`,
    peer
      ? `${peer.name} ${hasFailed ? "**failed**" : theirs === undefined ? missing : format(theirs)}`
      : "",
    ratio === undefined ? "" : `${format(ratio)} ×`,
    verdict(row, ratio),
  ];
  return `| ${cells.join(" | ")} |`;
}
