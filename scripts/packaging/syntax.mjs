// Reads the compiler's output: JavaScript and declaration files.
import { readFileSync } from "node:fs";
import { parseSync, Visitor } from "oxc-parser";

export function parse(file) {
  const text = readFileSync(file, "utf8");
  const { program, comments, errors } = parseSync(file, text);
  if (errors.length > 0) throw new Error(`${file}: ${errors[0].message}`);
  return { text, program, comments };
}

/** The nodes of the given types in a top-level `statement`, outermost first, in the text's order. */
export function nodesIn(statement, types) {
  const nodes = [];
  const handlers = Object.fromEntries(types.map((type) => [type, (node) => nodes.push(node)]));
  new Visitor(handlers).visit({ type: "Program", body: [statement] });
  return nodes;
}

/** The text from `start` to `end`, with each of the `edits`, which must not overlap, made. */
export function edited(text, edits, { start = 0, end = text.length } = {}) {
  let [result, position] = ["", start];
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    result += text.slice(position, edit.start) + edit.text;
    position = edit.end;
  }
  return result + text.slice(position, end);
}
