// What the page's views have in common. A view is a function (box, reveal) that shows a task.

export const SHARED = /* js */ `
const ROOT = 0;
const byId = (id) => document.getElementById(id);
/** @type {PageData} */
const data = JSON.parse(byId("data").textContent);

function clamp(value, least, most) {
  return Math.max(least, Math.min(most, value));
}

/** Gives a function that has the work done once, before the next frame. */
function perFrame(work) {
  let request = 0;
  return () => {
    cancelAnimationFrame(request);
    request = requestAnimationFrame(work);
  };
}

function showTooltip(text, { clientX, clientY }) {
  const tooltip = byId("tooltip");
  tooltip.hidden = !text;
  if (!text) return;
  tooltip.textContent = text;
  tooltip.style.left = "0";
  const { offsetWidth, offsetHeight } = tooltip;
  tooltip.style.left = clamp(clientX + 14, 0, innerWidth - offsetWidth - 8) + "px";
  tooltip.style.top = clamp(clientY + 16, 0, innerHeight - offsetHeight - 8) + "px";
}

/** Turns drags, pinches, the wheel and a view's buttons into calls. Points are within the view. */
function steer(id, { pan, zoom, fit, click, describe }) {
  const element = byId(id);
  const pointers = new Map();
  let travel = 0;
  const pointOf = ({ clientX, clientY }) => {
    const { left, top } = element.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  };
  const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    if (pointers.size === 0) travel = 0;
    pointers.set(event.pointerId, pointOf(event));
    element.setPointerCapture(event.pointerId);
    showTooltip("", event);
  });
  element.addEventListener("pointermove", (event) => {
    const now = pointOf(event);
    const last = pointers.get(event.pointerId);
    if (!last) return showTooltip(describe(now), event);
    const other = [...pointers.values()].find((point) => point !== last);
    pointers.set(event.pointerId, now);
    travel += distance(now, last);
    if (other) zoom((distance(now, other) + 1) / (distance(last, other) + 1), other);
    else pan(now.x - last.x, now.y - last.y);
  });
  element.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && travel < 5) click(pointOf(event));
  });
  element.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  element.addEventListener("pointerleave", (event) => showTooltip("", event));
  element.addEventListener("wheel", (event) => {
    event.preventDefault();
    const { deltaX, deltaY, deltaMode, ctrlKey } = event;
    // A touchpad's pinch comes as small turns of the wheel with Ctrl.
    const speed = deltaMode !== 0 ? 0.04 : ctrlKey ? 0.01 : 0.002;
    if (Math.abs(deltaX) > Math.abs(deltaY)) pan(-deltaX, 0);
    else zoom(Math.exp(clamp(-deltaY * speed, -0.7, 0.7)), pointOf(event));
  }, { passive: false });

  const centre = () => ({ x: element.clientWidth / 2, y: element.clientHeight / 2 });
  byId(id + "-in").addEventListener("click", () => zoom(1.6, centre()));
  byId(id + "-out").addEventListener("click", () => zoom(1 / 1.6, centre()));
  byId(id + "-fit").addEventListener("click", fit);
}
`;
