// The text of boxes and edges, and the room that it takes.

import type { Box } from "../../export/diagram.js";
import { linesOf, shorten, widthOf } from "../../export/text.js";
import type { Size } from "./geometry.js";

export const LINE_HEIGHT = 15;
export const PADDING = 10;
const FONT_SIZE = 13;
const SMALL_FONT_SIZE = 11;

/** One huge name would shrink all the rest of a picture to nothing. */
const MOST_LINES = 4;
const LONGEST_LINE = 64;

export interface Caption {
  readonly name: readonly string[];
  readonly note: readonly string[];
}

export function isDiamond({ kind }: Box): boolean {
  return kind === "condition" || kind === "multi-condition";
}

/** The lines that are drawn of `text`. An ellipsis marks each cut. */
export function shownLines(text: string): string[] {
  const lines = linesOf(text);
  if (lines.length > MOST_LINES) lines.splice(MOST_LINES - 1, Infinity, "…");
  return lines.map((line) => shorten(line, LONGEST_LINE));
}

/** `remark` is added to the box's note. */
export function shownCaption({ name, note }: Box, remark = ""): Caption {
  const notes = [shownLines(note).join("\n"), remark].filter(Boolean).join(" · ");
  return { name: shownLines(name), note: notes === "" ? [] : notes.split("\n") };
}

export function labelSize(label: string): Size {
  if (label === "") return { width: 0, height: 0 };
  const lines = shownLines(label);
  return { width: widthOf(lines, SMALL_FONT_SIZE) + 4, height: lines.length * LINE_HEIGHT };
}

/** The height of the band at the top of a box with children. */
export function headerHeight({ name, note }: Caption): number {
  return (name.length + note.length) * LINE_HEIGHT + 8;
}

/** `inside` is the size of the box's children, if it has any. */
export function sizeOf(box: Box, caption: Caption, inside: Size | undefined): Size {
  const isSmall = ["operation", "fused", "repeat", "when"].includes(box.kind);
  const text = Math.max(
    widthOf(caption.name, isSmall ? SMALL_FONT_SIZE : FONT_SIZE * (inside ? 1.1 : 1)),
    widthOf(caption.note, SMALL_FONT_SIZE),
  );
  const height = headerHeight(caption);
  if (inside !== undefined) {
    return {
      width: Math.max(text, inside.width) + 2 * PADDING,
      height: height + (isSmall ? 0 : PADDING) + inside.height + PADDING,
    };
  }
  if (isDiamond(box)) return { width: 1.6 * text + 36, height: 1.8 * height };
  return { width: Math.max(text + 2 * PADDING, 40), height: height + (isSmall ? 0 : 6) };
}
