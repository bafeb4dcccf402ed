// The library's messages, for someone who has flags in place of options, and files that count from 1.

const REWRITES: [pattern: RegExp, rewrite: (...groups: string[]) => string][] = [
  [/^\w+: /g, () => ""],
  [/\b(method|preconditioner): "(\w+)"/g, (name, value) => `--${name} ${value}`],
  [/\bprecision: "(\w+)"/g, (value) => `--dtype ${value}`],
  [/\bmaxIterations\b/g, () => "--max-iterations"],
  [/\bx0\b/g, () => "--x0"],
  [/\bA\[(\d+), (\d+)\]/g, (i, j) => `entry (${+i + 1}, ${+j + 1})`],
  [
    /(\d+(?:(?:, | to )\d+)*)( and \d+ more)?, counted from 0,?/g,
    (list, more = "") => list.replace(/\d+/g, (i) => String(+i + 1)) + more,
  ],
];

export function forCommand(message: string): string {
  return REWRITES.reduce(
    (text, [pattern, rewrite]) => text.replace(pattern, (_, ...groups) => rewrite(...groups)),
    message,
  );
}
