export { formatMatrixMarket } from "./format.js";
export { parseMatrixMarket } from "./parse.js";
