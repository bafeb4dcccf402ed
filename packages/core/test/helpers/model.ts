// Random graphs as plain data, and the plainest possible account of how they run.

import fc from "fast-check";

export const isCondition = (task) => task.kind === "condition" || task.kind === "multiCondition";
export const isNested = (task) => task.kind === "subflow" || task.kind === "module";
export const isQueued = (task) => task.kind === "capture" || task.kind === "perRun";

/**
 * Adds `edges` to the tasks. Strong edges go forward, so they make no cycle; a condition's
 * `back` edges go anywhere but to the first task.
 */
export function connect(tasks) {
  const edges = [];
  tasks.forEach(({ after }, to) => {
    if (to > 0) for (const n of after) edges.push([to - 1 - (n % to), to]);
  });
  tasks.forEach((task, from) => {
    if (!isCondition(task) || tasks.length === 1) return;
    for (const n of task.back) edges.push([from, 1 + (n % (tasks.length - 1))]);
  });
  return { tasks, edges };
}

export const edgeFields = {
  after: fc.oneof(
    { weight: 6, arbitrary: fc.array(fc.nat(3), { minLength: 1, maxLength: 1 }) },
    { weight: 3, arbitrary: fc.array(fc.nat(7), { maxLength: 3 }) },
  ),
  back: fc.array(fc.nat(11), { maxLength: 2 }),
};

export const successors = ({ edges }, task) =>
  edges.filter(([from]) => from === task).map(([, to]) => to);

export const strongPredecessors = ({ tasks, edges }, task) =>
  edges.filter(([from, to]) => to === task && !isCondition(tasks[from])).map(([from]) => from);

/** How often `task` has been made ready, given how often each task finished and was picked. */
export function timesReady(graph, task, finished, picked) {
  if (!graph.edges.some(([, to]) => to === task)) return 1;
  const strong = strongPredecessors(graph, task).map(finished);
  return picked[task] + (strong.length === 0 ? 0 : Math.min(...strong));
}

/** What a condition returns on its nth call in a run. Its script ends, so every loop does. */
export function choice(task, call) {
  const indices = task.script[call] ?? [];
  return task.kind === "condition" ? (indices[0] ?? -1) : indices;
}

export function picks(graph, task, call) {
  const indices = new Set([choice(graph.tasks[task], call)].flat());
  return successors(graph, task).filter((_, index) => indices.has(index));
}

/** How often each task starts in one pass, if those that `fail` never finish. No order of running changes that. */
export function runCounts(graph, fails = (_task) => false) {
  const counts = graph.tasks.map(() => 0);
  const picked = graph.tasks.map(() => 0);
  const failing = graph.tasks.map(fails);
  const finished = (task) => (failing[task] ? 0 : counts[task]);
  const isDue = (count, task) => count < timesReady(graph, task, finished, picked);
  for (let task; (task = counts.findIndex(isDue)) >= 0; counts[task]++) {
    if (isCondition(graph.tasks[task]) && !failing[task])
      for (const to of picks(graph, task, counts[task])) picked[to]++;
  }
  return counts;
}

function reachableFrom(graph, task) {
  const reached = new Set(successors(graph, task));
  for (const from of reached) for (const to of successors(graph, from)) reached.add(to);
  return reached;
}

/** Whether a join on a loop is left waiting, though each condition on it always chose to go on. */
export function haltsAtJoin(graph) {
  const counts = runCounts(graph);
  return graph.tasks.some((_, join) => {
    const loop = [...reachableFrom(graph, join)].filter((t) => reachableFrom(graph, t).has(join));
    const goesOn = (task, call) => {
      const picked = picks(graph, task, call);
      return picked.length > 0 && picked.every((to) => loop.includes(to));
    };
    const alwaysGoesOn = (task) => [...Array(counts[task]).keys()].every((n) => goesOn(task, n));
    const finishes = new Set(strongPredecessors(graph, join).map((task) => counts[task]));
    const conditions = loop.filter((task) => isCondition(graph.tasks[task]));
    return loop.length > 0 && finishes.size > 1 && conditions.every(alwaysGoesOn);
  });
}

/** With `doomed`, each task that is marked so fails, and with it the subflow or module around it. */
function failsIn(task, doomed) {
  if (!doomed) return false;
  if (!isNested(task)) return task.doomed;
  const fails = (inner) => failsIn(inner, doomed);
  return runCounts(task.inner, fails).some((count, i) => count > 0 && fails(task.inner.tasks[i]));
}

/** How often the work of each task is done in `runs` runs, leaving out attempts that are retried. */
export function expectedCalls(graph, runs, doomed = false, calls = new Map()) {
  runCounts(graph, (task) => failsIn(task, doomed)).forEach((count, index) => {
    const task = graph.tasks[index];
    // A doomed forEach fails as it lists its items.
    const each = task.kind === "forEach" && !failsIn(task, doomed) ? task.items : 1;
    if (isNested(task)) expectedCalls(task.inner, runs * count, doomed, calls);
    else if (runs * count * each > 0) calls.set(task, runs * count * each);
  });
  return calls;
}
