// A comment that ends a line with a `console.log` states what that call prints, each time in turn.
// Words and numbers are compared, and punctuation is not.
//
//   // 301, 20       exactly these
//   // 16.155…       a number that is cut short, or rounded
//   // 1, 2, …, 9    any words and numbers in between
//   // 111; steps    a remark follows the semicolon
import { parseSync, Visitor } from "oxc-parser";

const TOKEN = /-?\d+(?:\.\d+)?(?:e[+-]?\d+)?…?|-?[\p{L}_][\p{L}\p{N}_]*|…/gu;
const tokensOf = (text) => text.replace(/\w+Array\(\d+\)/g, "").match(TOKEN) ?? [];

function isSame(stated, printed) {
  if (!stated.endsWith("…")) return stated === printed;
  const number = stated.slice(0, -1);
  const [digits, exponent = 0] = number.split("e");
  const lastPlace = 10 ** (Number(exponent) - (digits.split(".")[1]?.length ?? 0));
  return Math.abs(Number(printed) - Number(number)) < lastPlace;
}

function isMatch([first, ...rest], printed) {
  if (first === undefined) return printed.length === 0;
  if (printed.length === 0) return false;
  if (first === "…") return printed.some((_, i) => isMatch(rest, printed.slice(i + 1)));
  return isSame(first, printed[0]) && isMatch(rest, printed.slice(1));
}

export function agrees(comment, printed) {
  return isMatch(tokensOf(comment.split(";")[0]), tokensOf(printed));
}

/** Each such comment, with the line on which its call starts. */
export function statedOutputs(code) {
  const { program, comments } = parseSync("program.ts", code);
  const lineAt = (position) => code.slice(0, position).split("\n").length;
  const stated = [];
  new Visitor({
    CallExpression({ callee, start, end }) {
      if (code.slice(callee.start, callee.end) !== "console.log") return;
      const comment = comments.find(
        (each) => each.start >= end && lineAt(each.start) === lineAt(end),
      );
      if (comment) stated.push({ line: lineAt(start), comment: comment.value.trim() });
    },
  }).visit(program);
  return stated;
}
