// What a layout of one box's children takes and gives.

export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** `x` and `y` are the top left corner. */
export type Frame = Point & Size;

/** Joins two different nodes. No two links have the same `from` and `to`. */
export interface Link {
  readonly from: number;
  readonly to: number;
  readonly label: Size;
}

export interface Problem {
  readonly nodes: readonly Size[];
  readonly links: readonly Link[];
  /** The least room between neighbours. */
  readonly gap: number;
}

export interface Route {
  /** The corners of a path, from one node's bounds to the other's. */
  readonly points: readonly Point[];
  /** The centre of the label. */
  readonly label: Point;
}

export interface Arrangement extends Size {
  readonly centres: readonly Point[];
  readonly routes: readonly Route[];
}
