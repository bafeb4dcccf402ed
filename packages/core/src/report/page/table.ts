// Fills a table. A long one shows the rows with the most time, and those of failed and picked tasks.

import type { Table, TableRow } from "../page-data.js";
import { byId, type PickTask, clamp, data, type Show } from "./shared.js";

const MOST_ROWS = 100;

const MOVES: Partial<Record<string, number>> = {
  ArrowUp: -1,
  ArrowDown: 1,
  PageUp: -10,
  PageDown: 10,
  Home: -Infinity,
  End: Infinity,
};

function hasFailed({ box }: TableRow): boolean {
  const status = data.boxes[box].task?.status;
  return status !== undefined && status !== "cancelled";
}

export class TableView {
  readonly table: Table;
  readonly #pick: PickTask;
  readonly #body: HTMLTableSectionElement;
  readonly #scroller: Element;
  /** The rows that are listed whatever is picked. */
  readonly #standing: ReadonlySet<TableRow>;
  readonly #longestTime: number;
  /** The rows in the document. */
  readonly #elements = new Map<TableRow, HTMLTableRowElement>();

  constructor(table: Table, pick: PickTask) {
    const section = byId(table.id);
    const slowest = table.rows.toSorted((a, b) => b.time - a.time).slice(0, MOST_ROWS);
    this.table = table;
    this.#pick = pick;
    this.#body = section.querySelector("tbody")!;
    this.#scroller = section.querySelector(".scroll")!;
    this.#standing = new Set([...slowest, ...table.rows.filter(hasFailed).slice(0, MOST_ROWS)]);
    this.#longestTime = slowest[0].time || 1;
    if (table.rows.length > MOST_ROWS) {
      section.querySelector("h2 small")!.append(`; the ${MOST_ROWS} slowest are listed`);
    }
  }

  readonly show: Show = (box, reveal) => {
    if (reveal) this.#list((row) => this.#standing.has(row) || row.box === box);
    for (const [row, element] of this.#elements) {
      element.ariaSelected = String(element.classList.toggle("picked", row.box === box));
      element.classList.remove("found");
    }
    if (!reveal) return;
    const first = this.#body.querySelector<HTMLElement>(".picked");
    if (first !== null) this.#centre(first);
    this.#setTabStop(this.#body.querySelector(":focus") ?? first ?? this.#body.rows[0]);
  };

  /** Singles out one of the picked task's rows. */
  point(row: TableRow): void {
    const element = this.#elements.get(row)!;
    element.classList.add("found");
    this.#setTabStop(element);
    this.#centre(element);
    // Scrolling the whole page, in a narrow window, would take the search box away.
    const pane = byId("tables");
    const { top, bottom } = element.getBoundingClientRect();
    const bounds = pane.getBoundingClientRect();
    if (top < bounds.top || bottom > bounds.bottom)
      pane.scrollTop += top - bounds.top - bounds.height / 2;
  }

  /** Rows that stay are left in place, so that they keep the focus. */
  #list(isListed: (row: TableRow) => boolean): void {
    let next: HTMLElement | null = null;
    for (const row of this.table.rows.toReversed()) {
      if (isListed(row)) {
        next = this.#elements.get(row) ?? this.#body.insertBefore(this.#elementFor(row), next);
      } else {
        this.#elements.get(row)?.remove();
        this.#elements.delete(row);
      }
    }
  }

  #elementFor(row: TableRow): HTMLTableRowElement {
    const element = document.createElement("tr");
    const status = data.boxes[row.box].task?.status;
    element.tabIndex = -1;
    element.style.setProperty("--share", `${(100 * row.time) / this.#longestTime}%`);
    for (const [column, text] of row.cells.entries()) {
      const cell = element.insertCell();
      cell.appendChild(document.createElement("div")).textContent = text;
      cell.classList.toggle("name", column < this.table.names.length);
    }
    if (status !== undefined && this.table.lists === "tasks") {
      element.querySelector("div")!.dataset.status = status;
    }
    element.addEventListener("focus", () => {
      this.#setTabStop(element);
      if (element.matches(":focus-visible")) element.scrollIntoView({ block: "nearest" });
    });
    element.addEventListener("click", () => this.#pick(row.box, this.show));
    element.addEventListener("keydown", (event) => this.#onKey(element, event));
    this.#elements.set(row, element);
    return element;
  }

  #onKey(element: HTMLTableRowElement, event: KeyboardEvent): void {
    const move = MOVES[event.key];
    if (move !== undefined) {
      const { rows } = this.#body;
      const target = rows[clamp(element.sectionRowIndex + move, 0, rows.length - 1)];
      target.focus({ preventScroll: true });
    } else if (event.key === "Enter" || event.key === " ") {
      element.click();
    } else {
      return;
    }
    event.preventDefault();
  }

  /** Tab stops once in a table, and the arrow keys move within it. */
  #setTabStop(stop: Element): void {
    for (const element of this.#body.rows) element.tabIndex = element === stop ? 0 : -1;
  }

  /** Whole rows only, below the heading. */
  #centre(element: HTMLElement): void {
    const { rows } = this.#body;
    const wanted = element.offsetTop - this.#scroller.clientHeight / 2 + rows[0].offsetTop;
    const top = [...rows].find((row) => row.offsetTop >= wanted) ?? element;
    this.#scroller.scrollTop = Math.min(top.offsetTop, element.offsetTop) - rows[0].offsetTop;
  }
}
