/** Lists in compressed rows: those of node `i` are `items[start[i]]` up to `items[start[i + 1]]`. */
export interface Adjacency {
  readonly start: Int32Array;
  readonly items: Int32Array;
}

/** Groups the first `count` of `values` by their `keys`, keeping their order within each group. */
export function groupBy(
  nodes: number,
  count: number,
  keys: ArrayLike<number>,
  values: ArrayLike<number>,
): Adjacency {
  const start = new Int32Array(nodes + 1);
  const items = new Int32Array(count);
  for (let i = 0; i < count; i++) start[keys[i]]++;
  for (let node = 0; node < nodes; node++) start[node + 1] += start[node];
  for (let i = count - 1; i >= 0; i--) items[--start[keys[i]]] = values[i];
  return { start, items };
}

export function rowOf({ start, items }: Adjacency, node: number): Int32Array {
  return items.subarray(start[node], start[node + 1]);
}

export function rowLength({ start }: Adjacency, node: number): number {
  return start[node + 1] - start[node];
}
