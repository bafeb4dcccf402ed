// Moves the camera over the scene.

export const GRAPH = /* js */ `
function graphView() {
  const READABLE = 0.8;
  const pane = byId("graph");
  const paint = scenePainter();
  const [, , width, height] = data.boxes[ROOT].frame;
  let [left, top, scale] = [0, 0, 1];
  let picked = ROOT;
  let moved = false;

  const draw = perFrame(() => {
    paint(left, top, scale, picked);
    const [x, y, w, h] = data.boxes[picked].frame;
    const gap = 4 / scale;
    const ring = { x: x - gap, y: y - gap, width: w + 2 * gap, height: h + 2 * gap, rx: 2 * gap };
    for (const [name, value] of Object.entries(ring)) byId("ring").setAttribute(name, String(value));
    byId("ring").style.display = picked === ROOT ? "none" : "";
  });

  const scaleToFit = (w, h) => Math.min(1.2, pane.clientWidth / w, pane.clientHeight / h) || 1;

  function centreOn([x, y, w, h]) {
    left = pane.clientWidth / 2 - (x + w / 2) * scale;
    top = pane.clientHeight / 2 - (y + h / 2) * scale;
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
    const across = left + x * scale >= 0 && left + (x + w) * scale <= pane.clientWidth;
    const down = top + y * scale >= 0 && top + (y + h) * scale <= pane.clientHeight;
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

  /** A box comes after those around it, so the last under the pointer is the innermost. */
  function taskAt({ x, y }) {
    const point = [(x - left - 1) / scale, (y - top - 1) / scale, 2 / scale, 2 / scale];
    return data.boxes.findLast(({ frame }) => overlaps(frame, point))?.task ?? ROOT;
  }

  steer("graph", {
    pan,
    zoom,
    fit,
    click: (point) => pick(taskAt(point), show),
    describe(point) {
      const { title, facts, error } = data.boxes[taskAt(point)];
      return [title, facts, error].filter(Boolean).join("\\n");
    },
  });
  fit();
  new ResizeObserver(() => (moved ? draw() : fit())).observe(pane);
  return show;
}
`;
