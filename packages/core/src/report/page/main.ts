// The report's script, which runs in the browser. It joins the views, so that all show one task.

import { graphView } from "./graph.js";
import { startSearch } from "./search.js";
import { byId, type PickTask, data, ROOT, type Show } from "./shared.js";
import { TableView } from "./table.js";
import { timelineView } from "./timeline.js";

const pick: PickTask = (box, source) => {
  for (const show of views) show(box, show !== source);
};
const tables = data.tables.map((table) => new TableView(table, pick));
// The facts come first, since their height decides how much room the other views have.
const views: Show[] = [
  showFacts,
  graphView(pick),
  timelineView(pick),
  ...tables.map(({ show }) => show),
];

function showFacts(box: number): void {
  const { task } = data.boxes[box];
  const [summary = "", details = ""] = task?.error?.map((index) => data.strings[index]) ?? [];
  byId("picked-title").textContent = task?.title ?? "";
  byId("picked-facts").textContent = task?.facts ?? "Pick a task in any view to see it in all.";
  byId("picked-error").textContent = summary;
  byId("picked-details").dataset.details = details;
  byId("picked-details").hidden = details === "";
}

const dialog = byId<HTMLDialogElement>("details");
for (const button of document.querySelectorAll<HTMLElement>("[data-details]")) {
  button.addEventListener("click", () => {
    byId("details-text").textContent = button.dataset.details!;
    dialog.showModal();
  });
}
for (const button of document.querySelectorAll<HTMLButtonElement>("#notices button[value]")) {
  button.addEventListener("click", () => pick(Number(button.value)));
}
addEventListener("keydown", ({ key }) => {
  if (key === "Escape" && !dialog.open) pick(ROOT);
});
startSearch(pick, tables);
pick(ROOT);
