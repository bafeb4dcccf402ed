export { toHtml } from "./html/document.js";
export { record, type Recording } from "./recording.js";
export { toSvg } from "./svg.js";
export { toChromeTrace } from "./trace.js";
