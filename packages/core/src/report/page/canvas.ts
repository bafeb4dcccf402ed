// A canvas takes no style sheet, so this hands it the theme's colours.

const colours = new Map<string, string>();
const darkPreference = matchMedia("(prefers-color-scheme: dark)");
darkPreference.addEventListener("change", () => colours.clear());

/** One of the custom properties in theme.css. */
export function colour(name: string): string {
  if (!colours.has(name)) {
    colours.set(name, getComputedStyle(document.body).getPropertyValue(`--${name}`));
  }
  return colours.get(name)!;
}

/** Gives a function that has `paint` called once, before the next frame. A new theme does too. */
export function perFrame(paint: () => void): () => void {
  let request = 0;
  const schedule = (): void => {
    cancelAnimationFrame(request);
    request = requestAnimationFrame(paint);
  };
  darkPreference.addEventListener("change", schedule);
  return schedule;
}

/** Empties the canvas, and gives it a pixel for each of the screen's. */
export function freshPen(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const pen = canvas.getContext("2d")!;
  pen.scale(devicePixelRatio, devicePixelRatio);
  return pen;
}
