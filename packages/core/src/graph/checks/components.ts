import { type Adjacency, groupBy } from "../adjacency.js";

/** Strongly connected components, numbered so that every edge between two leads to the higher. */
export interface Components {
  readonly count: number;
  readonly componentOf: Int32Array;
  readonly members: Adjacency;
}

/** Tarjan's algorithm, with its own stack. */
export function findComponents(size: number, { start, items }: Adjacency): Components {
  const cursor = start.slice();
  const visitNumber = new Int32Array(size);
  const lowest = new Int32Array(size);
  const componentOf = new Int32Array(size).fill(-1);
  const path: number[] = [];
  const unassigned: number[] = [];
  let visits = 0;
  let count = 0;

  const visit = (node: number): void => {
    visitNumber[node] = lowest[node] = ++visits;
    path.push(node);
    unassigned.push(node);
  };

  for (let root = 0; root < size; root++) {
    if (visitNumber[root] === 0) visit(root);
    while (path.length > 0) {
      const node = path[path.length - 1];
      if (cursor[node] < start[node + 1]) {
        // An edge to a new node is looked at again on the way back.
        const target = items[cursor[node]];
        if (visitNumber[target] === 0) visit(target);
        else {
          if (componentOf[target] < 0) lowest[node] = Math.min(lowest[node], lowest[target]);
          cursor[node]++;
        }
        continue;
      }
      path.pop();
      if (lowest[node] < visitNumber[node]) continue;
      while (componentOf[node] < 0) componentOf[unassigned.pop()!] = count;
      count++;
    }
  }

  const nodes = new Int32Array(size);
  for (let node = 0; node < size; node++) {
    nodes[node] = node;
    componentOf[node] = count - 1 - componentOf[node];
  }
  return { count, componentOf, members: groupBy(count, size, componentOf, nodes) };
}
