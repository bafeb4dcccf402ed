// Draws the lanes on a canvas. Bars that would fall on the same pixel are skipped.

export const TIMELINE = /* js */ `
/** To three digits, or as many as tell it from a time one step later. */
function formatTime(ms, step = ms) {
  const [unit, name] = ms >= 1000 ? [1000, " s"] : ms >= 1 || ms === 0 ? [1, " ms"] : [0.001, " µs"];
  const digits = clamp(Math.floor(Math.log10(ms)) - Math.floor(Math.log10(step)) + 1 || 0, 3, 15);
  return Number((ms / unit).toPrecision(digits)) + name;
}

/** @param {PageData["lanes"][0]["rows"][0][0]} packed */
function unpackBar([start, duration, box, kind, critical, name, remark]) {
  const { strings } = data;
  return { start, duration, end: start + duration, box, kind, critical, name: strings[name], remark: strings[remark] };
}

/** The first bar of a row that ends at this time or later. */
function firstAfter(row, time) {
  let [low, high] = [0, row.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (row[middle].end < time) low = middle + 1;
    else high = middle;
  }
  return low;
}

function timelineView() {
  const [GUTTER, MARGIN, AXIS, ROW, TALLEST_LANE] = [92, 14, 20, 18, data.lanes.length > 3 ? 72 : 216];
  const COLOURS = {
    run: "#d3d8e1", nested: "#c9d1de", task: "#fdd68c", batch: "#d3d8e1", capture: "#aecbf7",
    kernel: "#8fd6b4", upload: "#7fd0e0", download: "#e9b3dd", failed: "#f4a3a9",
    ink: "#1c2330", soft: "#5b6578", line: "#e8ebf0", critical: "#7a3fd1", picked: "#0b6bf2",
    part: "#4a90f5", paper: "#fff",
  };
  const canvas = /** @type {HTMLCanvasElement} */ (byId("timeline"));
  const pen = canvas.getContext("2d");
  const whole = data.duration || 1;
  let [from, span] = [0, whole];
  /** The picked task's bars, each with its place. */
  let marked = [];
  let width = 0;

  // A lane of many rows squeezes them, down to fractions of a pixel.
  let height = AXIS;
  const lanes = data.lanes.map((lane, index) => {
    const opensGroup = lane.group !== data.lanes[index - 1]?.group;
    const top = height + (opensGroup ? ROW + 4 : 0);
    const tallest = lane.name === "tasks" ? TALLEST_LANE : 2 * ROW;
    const pitch = Math.min(ROW, tallest / lane.rows.length);
    height = top + pitch * lane.rows.length + 3;
    return { ...lane, rows: lane.rows.map((row) => row.map(unpackBar)), opensGroup, top, pitch };
  });
  canvas.style.height = Math.ceil(height + 3) + "px";

  function placesOf(test) {
    return lanes.flatMap(({ rows, top, pitch }) =>
      rows.flatMap((row, index) => row.filter(test).map((bar) => ({ bar, y: top + index * pitch, pitch }))),
    );
  }
  /** Drawn again on top, so that a crowd cannot hide them. */
  const prominent = [
    ...placesOf((bar) => bar.critical && bar.duration > whole / 1000),
    ...placesOf((bar) => bar.kind === "failed"),
  ];

  const perPixel = () => span / (width - GUTTER - MARGIN);
  const xOf = (time) => GUTTER + (time - from) / perPixel();
  const timeAt = (x) => from + (x - GUTTER) * perPixel();

  function fill(colour, x, y, w, h) {
    pen.fillStyle = COLOURS[colour];
    pen.fillRect(x, y, w, h);
  }

  function write(colour, text, x, y, weight = "400") {
    pen.font = weight + " 11px system-ui, sans-serif";
    pen.fillStyle = COLOURS[colour];
    pen.fillText(text, x, y);
  }

  function drawAxis() {
    const least = 100 * perPixel();
    const power = 10 ** Math.floor(Math.log10(least));
    const step = power * [1, 2, 5, 10].find((factor) => factor * power >= least);
    for (let tick = Math.ceil(from / step); tick * step <= from + span; tick++) {
      const x = Math.round(xOf(tick * step));
      const label = formatTime(tick * step, step);
      fill("line", x, 4, 1, height);
      if (x + 4 + pen.measureText(label).width < width) write("soft", label, x + 4, 13);
    }
  }

  /** @param {ReturnType<typeof unpackBar>} bar */
  function drawBar({ start, end, kind, critical, name }, y, pitch, isPicked) {
    const least = isPicked || kind === "failed" ? 3 : 1;
    const x = Math.max(GUTTER, xOf(start));
    const full = Math.min(width - MARGIN, xOf(end)) - x;
    const w = Math.max(least, full > 4 ? full - 1 : full);
    const h = Math.max(least, pitch > 5 ? pitch - 2 : pitch);
    const isTransfer = kind === "upload" || kind === "download";
    const shade = kind === "kernel" || isTransfer ? "part" : "picked";
    fill(isPicked ? shade : kind, x, y, w, h);
    if (critical) fill("critical", x, y + h - Math.min(h, 2), w, Math.min(h, 2));
    if (w < 24 || h < 11) return;
    const text = isTransfer ? kind + " " + name : name;
    write(isPicked ? "paper" : "ink", shorten(text, w - 8), x + 4, y + h / 2 + 3);
  }

  /** The text, or its start and an ellipsis, or nothing where too little would be left. */
  function shorten(text, room) {
    pen.font = "11px system-ui, sans-serif";
    const letters = Array.from(text);
    const full = pen.measureText(text).width;
    if (full <= room) return text;
    const kept = Math.floor(((room - 14) / full) * letters.length);
    return kept < 4 ? "" : letters.slice(0, kept).join("") + "…";
  }

  const isVisible = (bar) => bar.start <= from + span && bar.end >= from;

  function drawLane({ group, name, rows, opensGroup, top, pitch }) {
    if (opensGroup) {
      fill("line", 0, top - ROW - 3, width, 1);
      write("ink", group, MARGIN, top - 6, "600");
    }
    write("soft", name, MARGIN + 8, top + 11);
    for (const [index, row] of rows.entries()) {
      let covered = -Infinity;
      for (let at = firstAfter(row, from); at < row.length && row[at].start <= from + span; at++) {
        const { start, end } = row[at];
        if (end < covered) continue;
        drawBar(row[at], top + index * pitch, pitch, false);
        covered = Math.max(end, start + perPixel());
      }
    }
  }

  const draw = perFrame(() => {
    width = canvas.clientWidth;
    canvas.width = width * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    if (width <= GUTTER + MARGIN) return;
    pen.scale(devicePixelRatio, devicePixelRatio);
    drawAxis();
    lanes.forEach(drawLane);
    for (const { bar, y, pitch } of prominent) if (isVisible(bar)) drawBar(bar, y, pitch, false);
    for (const { bar, y, pitch } of marked) if (isVisible(bar)) drawBar(bar, y, pitch, true);
  });

  function look(start, length) {
    span = clamp(length, Math.min(whole, 0.001), whole);
    from = clamp(start, 0, whole - span);
    draw();
  }

  /** The bar nearest to a point, within two pixels. */
  function barAt({ x, y }) {
    const lane = lanes.find(({ top, pitch, rows }) => y >= top && y < top + pitch * rows.length);
    if (!lane || x < GUTTER - 2) return undefined;
    const row = lane.rows[Math.floor((y - lane.top) / lane.pitch)];
    const time = timeAt(x);
    const next = firstAfter(row, time);
    const gap = (bar) => (bar ? Math.max(bar.start - time, time - bar.end) : Infinity);
    const nearest = gap(row[next]) <= gap(row[next - 1]) ? row[next] : row[next - 1];
    return gap(nearest) <= 2 * perPixel() ? nearest : undefined;
  }

  function show(box, reveal) {
    marked = box === ROOT ? [] : placesOf((bar) => bar.box === box);
    if (reveal && marked.length > 0 && !marked.some(({ bar }) => isVisible(bar))) {
      const { start, duration } = marked[0].bar;
      const length = Math.max(span, 1.5 * duration);
      look(start + duration / 2 - length / 2, length);
    }
    draw();
  }

  steer("timeline", {
    pan: (dx) => look(from - dx * perPixel(), span),
    zoom(factor, { x }) {
      const length = clamp(span / factor, 0.001, whole);
      look(timeAt(x) - ((timeAt(x) - from) * length) / span, length);
    },
    fit: () => look(0, whole),
    click: (point) => pick(barAt(point)?.box ?? ROOT, show),
    describe(point) {
      const bar = barAt(point);
      if (!bar) return "";
      const { start, duration, name, remark } = bar;
      const when = (duration > 0 ? formatTime(duration) + ", " : "") + "at " + formatTime(start);
      return [name, when, remark].filter(Boolean).join("\\n");
    },
  });
  new ResizeObserver(draw).observe(canvas);
  return show;
}
`;
