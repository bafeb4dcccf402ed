import { linesOf } from "../export/text.js";

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

/** For the text and the quoted attributes of both XML and HTML. */
export function escapeMarkup(text: string): string {
  return linesOf(text)
    .join("\n")
    .replace(/[&<>"]/g, (character) => ENTITIES[character]);
}
