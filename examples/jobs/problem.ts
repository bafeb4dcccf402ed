// What travels through the queue, as JSON.

export const QUEUE = "flow-solves";

/** A·x = b, with A as the row, the column and the value of each entry. */
export interface Problem {
  readonly rows: number[];
  readonly cols: number[];
  readonly values: number[];
  readonly b: number[];
}

export interface Answer {
  readonly x: number[];
  readonly iterations: number;
  /** The id of the process that found it. */
  readonly worker: number;
}

/** A square plate with cold edges, which is heated at one point. */
export function heatedPlate(side: number, heated: number): Problem {
  const n = side * side;
  const entries = Array.from({ length: n }, (_, i) => [
    [i, i, 4],
    ...(i % side > 0 ? [[i, i - 1, -1]] : []),
    ...(i % side < side - 1 ? [[i, i + 1, -1]] : []),
    ...[i - side, i + side].filter((j) => j >= 0 && j < n).map((j) => [i, j, -1]),
  ]).flat();
  const [rows, cols, values] = [0, 1, 2].map((part) => entries.map((entry) => entry[part]));
  return { rows, cols, values, b: Array.from({ length: n }, (_, i) => (i === heated ? 1 : 0)) };
}
