export { formatMatrixMarket } from "./format.js";
export { parseMatrixMarket } from "./parse.js";
export { formatNpy } from "./npy/format.js";
export { parseNpy } from "./npy/parse.js";
