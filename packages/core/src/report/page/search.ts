// Finds tasks, kernels and transfers by name, the closest match first.

import { byId, type PickTask, data, ROOT } from "./shared.js";
import type { TableView } from "./table.js";

interface Candidate {
  readonly name: string;
  /** Both in the form that `fold` gives. */
  readonly foldedName: string;
  readonly foldedPath: string;
  go(): void;
}

export function startSearch(pick: PickTask, tables: readonly TableView[]): void {
  const input = byId<HTMLInputElement>("search");
  let candidates: Candidate[] | undefined;
  let matches: Candidate[] = [];
  let current = 0;

  function showMatch(): void {
    const place = matches.length > 0 ? `${current + 1} of ${matches.length}` : "No match";
    byId("matches").textContent = input.value.trim() === "" ? "" : place;
    if (matches.length > 0) matches[current].go();
    else pick(ROOT);
  }

  input.addEventListener("input", () => {
    matches = find(input.value.trim(), (candidates ??= candidatesOf(pick, tables)));
    current = 0;
    showMatch();
  });
  input.addEventListener("keydown", ({ key, shiftKey }) => {
    if (key !== "Enter" || matches.length === 0) return;
    current = (current + matches.length + (shiftKey ? -1 : 1)) % matches.length;
    showMatch();
  });
}

function candidatesOf(pick: PickTask, tables: readonly TableView[]): Candidate[] {
  const candidates: Candidate[] = [];
  const add = (name: string, path: string, go: () => void): void =>
    void candidates.push({ name, foldedName: fold(name), foldedPath: fold(path), go });
  for (const [box, { task }] of data.boxes.entries()) {
    if (task !== undefined) add(task.name, task.title, () => pick(box));
  }
  for (const view of tables.filter(({ table }) => table.lists === "spans")) {
    for (const row of view.table.rows) {
      add(row.cells[0], row.cells[0], () => {
        pick(row.box);
        view.point(row);
      });
    }
  }
  return candidates;
}

/** Ignores case and spacing, and takes the > of a keyboard for the › of a path. */
function fold(text: string): string {
  return text
    .toLowerCase()
    .replace(/\s+/g, " ")
    .replace(/ ?[>›] ?/g, "›")
    .trim();
}

function find(query: string, candidates: readonly Candidate[]): Candidate[] {
  if (query === "") return [];
  const folded = fold(query);
  const ranks: ((candidate: Candidate) => boolean)[] = [
    ({ name }) => name === query,
    ({ foldedName, foldedPath }) => foldedName === folded || foldedPath === folded,
    ({ foldedName }) => ` ${foldedName}`.includes(` ${folded}`),
    ({ foldedName }) => foldedName.includes(folded),
    ({ foldedPath }) => foldedPath.includes(folded),
  ];
  return candidates
    .map((candidate) => ({ candidate, rank: ranks.findIndex((test) => test(candidate)) }))
    .filter(({ rank }) => rank >= 0)
    .sort((a, b) => a.rank - b.rank || a.candidate.name.length - b.candidate.name.length)
    .map(({ candidate }) => candidate);
}
