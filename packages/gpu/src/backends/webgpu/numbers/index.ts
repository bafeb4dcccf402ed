// Numbers in WGSL: every operator and reducer of the compiler, with IEEE results on any driver.
//
// A kernel that uses them declares `var<private> flow_zero: u32`, sets it from a uniform that holds
// 0, and passes its code through `linkLibrary`.

export { halfFromBits } from "./halves.js";
export { linkLibrary } from "./link.js";
export { applyOperator } from "./operators.js";
export { wgslReducer } from "./reducers.js";
export { fromWords, toWords, wgslType, wordsOf } from "./types.js";
