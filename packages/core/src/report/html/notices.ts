// The banner above the page: what went wrong, and what the recording lacks.

import type { Analysis } from "../analysis.js";
import type { RecordedFailure } from "../failures.js";
import { formatCount } from "../format.js";
import type { Log } from "../log.js";
import { escapeMarkup } from "../markup.js";

const MOST_FAILURES = 5;

export function noticesOf(analysis: Analysis): string {
  const failures = [
    ...runFailures(analysis.log),
    ...taskFailures(analysis),
    ...sideFailures(analysis.log),
  ];
  const shown = failures.slice(0, MOST_FAILURES);
  const more = failures.length - shown.length;
  if (more > 0) shown.push(`<p>And ${formatCount(more, "more failure")}.</p>`);
  return [
    ...shown.map((notice) => `<div class="notice failure">${notice}</div>`),
    ...warningsOf(analysis.log).map((text) => `<div class="notice"><p>${text}</p></div>`),
  ].join("");
}

function failureNotice(subject: string, { summary, details }: RecordedFailure): string {
  const button = `<button data-details="${escapeMarkup(details)}">Details</button>`;
  return `<p>${subject}. ${escapeMarkup(summary)}</p>${button}`;
}

/** The first to fail comes first. Tasks that failed in the same words share a notice. */
function taskFailures(analysis: Analysis): string[] {
  const failed = analysis.log.calls.filter(
    ({ failure, child }) => failure && failure.status !== "cancelled" && child === undefined,
  );
  const groups = new Map<string, { failure: RecordedFailure; boxes: Set<number> }>();
  for (const call of failed.sort((a, b) => a.endOrder - b.endOrder)) {
    const failure = call.failure!;
    if (!groups.has(failure.summary)) groups.set(failure.summary, { failure, boxes: new Set() });
    groups.get(failure.summary)!.boxes.add(analysis.boxOf(call));
  }
  return Array.from(groups.values(), ({ failure, boxes }) => {
    const [first] = boxes;
    const task = `<button value="${first}">${escapeMarkup(analysis.titles.get(first)!)}</button>`;
    const others = boxes.size > 1 ? ` and ${formatCount(boxes.size - 1, "other task")}` : "";
    return failureNotice(`${task}${others} ${failure.status}`, failure);
  });
}

/** Beside a task's failure, those that ended no task: a cleanup's, or a second item's. */
function sideFailures({ runs, calls }: Log): string[] {
  const told = new Set(calls.map(({ failure }) => failure?.summary));
  return runs
    .flatMap(({ culprit, listed }) => (culprit ? listed : []))
    .filter(({ failure }) => !told.has(failure.summary) && told.add(failure.summary))
    .map(({ task, failure }) =>
      failureNotice(`${escapeMarkup(task)} also ${failure.status}`, failure),
    );
}

/** The runs that never started, and those that stopped though none of their tasks had failed. */
function runFailures({ runs, calls, refusals }: Log): string[] {
  // A task may hand its signal to a run of its own, which then stops for a reason told elsewhere.
  const passedOn = new Set(
    calls.flatMap(({ run, failure }) =>
      run.culprit && failure?.status === "cancelled" ? failure.summary : [],
    ),
  );
  const notices = new Map<string, string>();
  const add = (name: string, verb: string, failure: RecordedFailure): void => {
    if (passedOn.has(failure.summary)) return;
    const subject = escapeMarkup(`A run of ${name} ${verb}`);
    notices.set(subject + failure.summary, failureNotice(subject, failure));
  };
  for (const { flow, failure } of refusals) add(flow.name, "did not start", failure);
  for (const { flow, failure, parent, culprit } of runs) {
    if (failure === undefined || parent !== undefined || culprit !== undefined) continue;
    add(flow.name, failure.status === "timed out" ? "timed out" : "stopped", failure);
  }
  return [...notices.values()];
}

function warningsOf({ runs, refusals, dropped }: Log): string[] {
  const warnings = [
    runs.length + refusals.length === 0 &&
      "Nothing was recorded. Call record(executor) before executor.run.",
    dropped > 0 &&
      `The recording dropped ${formatCount(dropped, "entry", "entries")}, so times and counts ` +
        "cover only what it kept. It keeps the runs that start after it does, up to its limit, " +
        "and the first kernels of a long batch.",
    runs.some((run) => run.end === undefined) && "A run was still under way.",
  ];
  return warnings.filter((warning) => warning !== false);
}
