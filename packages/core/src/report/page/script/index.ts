// The page's script is kept as text, which survives every compiler and bundler unchanged.
// test/report-page.test.ts lints it, and checks its types against PageData.

import { GRAPH } from "./graph.js";
import { SCENE } from "./scene.js";
import { SHARED } from "./shared.js";
import { TABLES } from "./tables.js";
import { TIMELINE } from "./timeline.js";

const MAIN = /* js */ `
const views = [graphView(), timelineView(), ...data.tables.map(tableView), showDetails];

/** Shows a task in every view, or none if the box is the root. The source view keeps still. */
function pick(box, source) {
  for (const show of views) show(box, show !== source);
}

function showDetails(box) {
  const { title = "", facts = "Pick a task in any view to see it in all.", error } = data.boxes[box];
  byId("picked-title").textContent = title;
  byId("picked-facts").textContent = facts;
  byId("picked-error").textContent = error ?? "";
}

const search = /** @type {HTMLInputElement} */ (byId("search"));
let matches = [];
let match = 0;

function showMatch() {
  const place = matches.length > 0 ? match + 1 + " of " + matches.length : "No match";
  byId("matches").textContent = search.value === "" ? "" : place;
  pick(matches[match] ?? ROOT);
}

search.addEventListener("input", () => {
  const query = search.value.toLowerCase();
  const found = query ? data.boxes.filter(({ title }) => title?.toLowerCase().includes(query)) : [];
  matches = found.sort((a, b) => a.title.length - b.title.length).map(({ task }) => task);
  match = 0;
  showMatch();
});
search.addEventListener("keydown", ({ key, shiftKey }) => {
  if (key !== "Enter" || matches.length === 0) return;
  match = (match + matches.length + (shiftKey ? -1 : 1)) % matches.length;
  showMatch();
});
addEventListener("keydown", ({ key }) => key === "Escape" && pick(ROOT));
for (const button of byId("notices").querySelectorAll("button")) {
  button.addEventListener("click", () => pick(Number(button.value)));
}
pick(ROOT);
`;

export const SCRIPT = [SHARED, SCENE, GRAPH, TIMELINE, TABLES, MAIN].join("");
