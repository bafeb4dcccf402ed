// Fills a table. A long one shows the rows with the most time, and always those of the picked task.

export const TABLES = /* js */ `
/** @param {PageData["tables"][0]} table */
function tableView({ id, names, rows }) {
  const MOST_ROWS = 100;
  const body = byId(id).querySelector("tbody");
  const scroller = byId(id).querySelector(".scroll");
  const slowest = rows.toSorted((a, b) => b.time - a.time).slice(0, MOST_ROWS);
  const listed = new Set(slowest);
  if (rows.length > MOST_ROWS) {
    byId(id).querySelector("h2 small").append("; the " + MOST_ROWS + " slowest are listed");
  }

  /** @param {(typeof rows)[0]} row */
  function addRow({ box, time, cells }) {
    const line = body.insertRow();
    line.tabIndex = 0;
    line.dataset.box = String(box);
    line.style.setProperty("--share", (100 * time) / (slowest[0].time || 1) + "%");
    line.classList.toggle("failed", data.boxes[box].error !== undefined);
    line.addEventListener("click", () => pick(box, show));
    line.addEventListener("keydown", ({ key }) => key === "Enter" && pick(box, show));
    for (const [column, text] of cells.entries()) {
      const cell = line.insertCell();
      cell.appendChild(document.createElement("div")).textContent = text;
      cell.classList.toggle("name", column < names.length);
    }
  }

  function show(box, reveal) {
    if (reveal) {
      const { scrollTop } = scroller;
      body.replaceChildren();
      rows.filter((row) => listed.has(row) || row.box === box).forEach(addRow);
      scroller.scrollTop = scrollTop;
    }
    const picked = [...body.rows].filter((line) =>
      line.classList.toggle("picked", box !== ROOT && line.dataset.box === String(box)),
    );
    if (reveal && picked.length > 0) {
      scroller.scrollTop = picked[0].offsetTop - scroller.clientHeight / 2;
    }
  }
  return show;
}
`;
