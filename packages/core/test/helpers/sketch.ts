import { Flow } from "@flow/core";
import { nothing } from "./waiting.js";

/** Paths such as "a b? c": a name that ends in ? is a condition, and in * a multi-condition. */
export function sketch(paths, work = nothing) {
  const flow = new Flow("sketch");
  const tasks = new Map();
  const kindOf = (name) => ({ "?": "condition", "*": "multiCondition" })[name.at(-1)] ?? "task";
  const add = (name) => flow[kindOf(name)](name, () => work(name));
  for (const path of paths) {
    let previous;
    for (const name of path.split(" ")) {
      if (!tasks.has(name)) tasks.set(name, add(name));
      previous?.precede(tasks.get(name));
      previous = tasks.get(name);
    }
  }
  return flow;
}
