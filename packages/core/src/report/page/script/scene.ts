// Shows a part of the picture that svg.ts has drawn. A browser is slow with thousands of SVG
// elements, so only those in view are in the document, and a crowd is sketched on a canvas instead.

export const SCENE = /* js */ `
/** Frames are [x, y, width, height]. */
function overlaps(a, b) {
  return a[0] <= b[0] + b[2] && b[0] <= a[0] + a[2] && a[1] <= b[1] + b[3] && b[1] <= a[1] + a[3];
}

/** Gives the function that paints the scene. */
function scenePainter() {
  const [MOST_BOXES, MOST_EDGES, HUB] = [700, 1500, 40];
  const scene = byId("scene");
  const canvas = /** @type {HTMLCanvasElement} */ (byId("sketch"));
  const pen = canvas.getContext("2d");
  const { content } = /** @type {HTMLTemplateElement} */ (byId("pieces"));
  const pieces = Array.from(content.children[0].children, (element, at) => ({ element, ...data.pieces[at] }));
  const degrees = new Int32Array(data.boxes.length);
  for (const { ends = [] } of pieces) for (const box of ends) degrees[box]++;
  const criticalEdges = pieces.filter(({ ends, element }) => ends && element.matches(".critical"));
  let shown = [];

  function piecesIn(view) {
    const crossing = pieces.filter(({ frame }) => overlaps(frame, view));
    if (crossing.filter(({ ends }) => ends).length <= MOST_EDGES) return crossing;
    const anchors = (box) => degrees[box] < HUB && overlaps(data.boxes[box].frame, view);
    let room = MOST_EDGES;
    return crossing.filter(({ ends }) => !ends || ends.some(anchors) || room-- > MOST_EDGES / 2);
  }

  function showPieces(visible, picked) {
    const isPicked = ({ element, ends }) => element.classList.toggle("picked", !!ends?.includes(picked));
    // Edges may share a track, so the picked task's go on top of the others.
    const raised = visible.filter(isPicked);
    const elements = visible.filter((piece) => !raised.includes(piece)).map(({ element }) => element);
    const afterEdges = elements.findIndex((element) => element.matches("g:not(.cluster)"));
    elements.splice(Math.max(0, afterEdges), 0, ...raised.map(({ element }) => element));
    if (elements.length === shown.length && elements.every((each, at) => each === shown[at])) return;
    shown = elements;
    scene.replaceChildren(...elements);
  }

  function sketch(boxes, scale) {
    const pixel = 1 / scale;
    for (const { frame: [x, y, w, h], colour } of boxes) {
      if (colour === undefined) continue;
      pen.fillStyle = colour;
      pen.fillRect(x, y, Math.max(w, pixel), Math.max(h, pixel));
    }
    pen.beginPath();
    for (const { ends } of criticalEdges) {
      const [[x, y, w, h], [toX, toY, toW]] = ends.map((box) => data.boxes[box].frame);
      pen.moveTo(x + w / 2, y + h);
      pen.lineTo(toX + toW / 2, toY);
    }
    pen.lineWidth = pixel;
    pen.strokeStyle = criticalEdges.length > boxes.length / 4 ? "#7a3fd155" : "#7a3fd1";
    pen.stroke();
    pen.strokeStyle = "#c62834";
    pen.lineWidth = 2 * pixel;
    for (const { frame: [x, y, w, h], error } of boxes) {
      if (error) pen.strokeRect(x - 2 * pixel, y - 2 * pixel, w + 4 * pixel, h + 4 * pixel);
    }
  }

  return (left, top, scale, picked) => {
    const { clientWidth, clientHeight } = canvas;
    const view = [-left, -top, clientWidth, clientHeight].map((length) => length / scale);
    const boxes = data.boxes.filter(({ frame }) => overlaps(frame, view));
    canvas.width = clientWidth * devicePixelRatio;
    canvas.height = clientHeight * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.transform(scale, 0, 0, scale, left, top);
    byId("camera").setAttribute("transform", "matrix(" + [scale, 0, 0, scale, left, top].join() + ")");
    if (boxes.length > MOST_BOXES) sketch(boxes, scale);
    showPieces(boxes.length > MOST_BOXES ? [] : piecesIn(view), picked);
  };
}
`;
