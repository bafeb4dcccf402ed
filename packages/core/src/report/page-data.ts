// What html/ writes into a report as JSON, and page/ reads in the browser.

export type PageFrame = readonly [x: number, y: number, width: number, height: number];

/** A bar's kind, unless it ended badly. Each is the name of a colour in page/theme.css. */
export type BarColour =
  | "run"
  | "task"
  | "attempt"
  | "nested"
  | "batch"
  | "capture"
  | "kernel"
  | "upload"
  | "download"
  | "failed"
  | "cancelled";

/** Bars are many, so each is a tuple. `name` and `remark` are indices into `strings`. */
export type PageBar = readonly [
  start: number,
  duration: number,
  box: number,
  colour: BarColour,
  critical: 0 | 1,
  name: number,
  remark: number,
];

export interface PageLane {
  readonly group: string;
  readonly name: string;
  readonly rows: readonly (readonly PageBar[])[];
}

export interface PageBox {
  readonly frame: PageFrame;
  /** The box that a click on this one picks: itself, or an operation's capture, or else the root. */
  readonly picks: number;
  readonly task?: PageTask;
}

export interface PageTask {
  readonly name: string;
  /** Its path, which ends in its name. */
  readonly title: string;
  readonly facts: string;
  /** How much time it took, from 0 to `HOTTEST`, if it ran and holds no other tasks. */
  readonly heat?: number;
  readonly status?: "failed" | "timed out" | "cancelled";
  /** Its error without stacks and with them, as indices into `strings`. */
  readonly error?: readonly [summary: number, details: number];
}

/** page/theme.css has a colour for each heat. */
export const HOTTEST = 5;

export interface TableRow {
  readonly box: number;
  /** Of a long table, only the rows with the most time are shown. It also sizes the row's bar. */
  readonly time: number;
  readonly cells: readonly string[];
}

export interface Table {
  readonly id: string;
  readonly title: string;
  readonly summary: string;
  /** Whether a row is a task, or a kernel or transfer of one, named in its first cell. */
  readonly lists: "tasks" | "spans";
  /** The columns of names, and then those of numbers. */
  readonly names: readonly string[];
  readonly numbers: readonly string[];
  readonly rows: readonly TableRow[];
  readonly footnote?: string;
}

export interface PageData {
  readonly duration: number;
  readonly strings: readonly string[];
  readonly lanes: readonly PageLane[];
  readonly boxes: readonly PageBox[];
  /** One for each element of the picture. An edge has the boxes that it joins. */
  readonly pieces: readonly { frame: PageFrame; ends?: readonly [number, number] }[];
  readonly tables: readonly Table[];
}
