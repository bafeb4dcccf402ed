// Pans and zooms the picture that svg.ts has drawn.

export const GRAPH = /* js */ `
function graphView() {
  const READABLE = 0.8;
  const TOO_SMALL_FOR_TEXT = 0.3;
  const svg = byId("graph");
  const [, , width, height] = data.boxes[ROOT].frame;
  let [left, top, scale] = [0, 0, 1];
  let picked = ROOT;
  let moved = false;

  const draw = perFrame(() => {
    byId("scene").setAttribute("transform", "matrix(" + [scale, 0, 0, scale, left, top].join() + ")");
    svg.classList.toggle("far", scale < TOO_SMALL_FOR_TEXT);
    const [x, y, w, h] = data.boxes[picked].frame;
    const gap = 4 / scale;
    const ring = { x: x - gap, y: y - gap, width: w + 2 * gap, height: h + 2 * gap, rx: 2 * gap };
    for (const [name, value] of Object.entries(ring)) byId("ring").setAttribute(name, String(value));
    byId("ring").style.display = picked === ROOT ? "none" : "";
  });

  const scaleToFit = (w, h) => Math.min(1.2, svg.clientWidth / w, svg.clientHeight / h) || 1;

  function centreOn([x, y, w, h]) {
    left = svg.clientWidth / 2 - (x + w / 2) * scale;
    top = svg.clientHeight / 2 - (y + h / 2) * scale;
    draw();
  }

  function fit() {
    moved = false;
    scale = scaleToFit(width, height);
    centreOn(data.boxes[ROOT].frame);
  }

  function pan(dx, dy) {
    moved = true;
    left += dx;
    top += dy;
    draw();
  }

  function zoom(factor, { x, y }) {
    const change = clamp(scale * factor, scaleToFit(width, height) / 2, 4) / scale;
    scale *= change;
    pan((left - x) * (change - 1), (top - y) * (change - 1));
  }

  function bringIntoView(frame) {
    const [x, y, w, h] = frame;
    const wanted = Math.max(scale, Math.min(READABLE, scaleToFit(w + 40, h + 40)));
    const across = left + x * scale >= 0 && left + (x + w) * scale <= svg.clientWidth;
    const down = top + y * scale >= 0 && top + (y + h) * scale <= svg.clientHeight;
    if (across && down && scale > 0.75 * wanted) return;
    moved = true;
    scale = wanted;
    centreOn(frame);
  }

  function show(box, reveal) {
    picked = box;
    if (reveal && box !== ROOT) bringIntoView(data.boxes[box].frame);
    draw();
  }

  const taskAt = (target) => data.boxes[target.closest("[id^=box-]")?.id.slice(4) ?? ROOT].task;
  steer("graph", {
    pan,
    zoom,
    fit,
    click: (_, target) => pick(taskAt(target), show),
    describe(_, target) {
      const { title, facts, error } = data.boxes[taskAt(target)];
      return [title, facts, error].filter(Boolean).join("\\n");
    },
  });
  fit();
  new ResizeObserver(() => moved || fit()).observe(byId("graph-pane"));
  return show;
}
`;
