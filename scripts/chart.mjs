// Draws docs/speed.svg from the table of the README's section on speed.
// Usage: node scripts/chart.mjs [--check]
import { readFileSync, writeFileSync } from "node:fs";

const docs = new URL("../docs/", import.meta.url);
const [WIDTH, ROW, TOP, LEFT, RIGHT] = [860, 38, 44, 380, 800];
const [LEAST, MOST] = [1 / 2, 8];

/** Each row is `| work | Flow | peer: figure | ratio × |`. */
function headlines() {
  const page = readFileSync(new URL("../README.md", docs), "utf8");
  const [table] = page.slice(page.indexOf("## Speed")).match(/(^\|.*\n)+/m);
  const rows = table.trim().split("\n").slice(2);
  return rows.map((row) => {
    const [work, , peer, ratio] = row.replaceAll("`", "").split("|").slice(1, -1);
    return { work: work.trim(), peer: peer.split(":")[0].trim(), ratio: parseFloat(ratio) };
  });
}

/** The scale is logarithmic, and a bar stops at its end. */
function placeOf(ratio) {
  const share = Math.log(Math.min(Math.max(ratio, LEAST), MOST) / LEAST) / Math.log(MOST / LEAST);
  return Math.round(LEFT + share * (RIGHT - LEFT));
}

function text(x, y, anchor, words, fill = "#1f2937") {
  const escaped = words.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  return `<text x="${x}" y="${y}" text-anchor="${anchor}" fill="${fill}">${escaped}</text>`;
}

function bar({ work, peer, ratio }, index) {
  const y = TOP + index * ROW;
  const [from, to] = [placeOf(1), placeOf(ratio)].toSorted((a, b) => a - b);
  const fill = ratio < 1 ? "#d97706" : "#2563eb";
  return [
    text(LEFT - 12, y + 16, "end", work),
    text(LEFT - 12, y + 31, "end", `against ${peer}`, "#6b7280"),
    `<rect x="${from}" y="${y + 9}" width="${Math.max(to - from, 1)}" height="20" fill="${fill}"/>`,
    text(to + 6, y + 24, "start", `${ratio} ×`),
  ];
}

function chartOf(rows) {
  const height = TOP + rows.length * ROW + 12;
  const ticks = [0.5, 1, 2, 4, 8].flatMap((ratio) => [
    `<path d="M${placeOf(ratio)} ${TOP}V${height - 8}" stroke="${ratio === 1 ? "#374151" : "#e5e7eb"}"/>`,
    text(placeOf(ratio), TOP - 6, "middle", `${ratio} ×`, "#6b7280"),
  ]);
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${height}" font-family="sans-serif" font-size="13">`,
    `<rect width="${WIDTH}" height="${height}" fill="#fff"/>`,
    text((LEFT + RIGHT) / 2, 16, "middle", "Flow's speed over its peer's, on an H100"),
    ...ticks,
    ...rows.flatMap(bar),
    "</svg>\n",
  ].join("\n");
}

const [file, chart] = [new URL("speed.svg", docs), chartOf(headlines())];
if (!process.argv.includes("--check")) writeFileSync(file, chart);
else if (readFileSync(file, "utf8") !== chart) {
  console.error("docs/speed.svg is out of date. Run: node scripts/chart.mjs");
  process.exitCode = 1;
}
