export { FlowError } from "./errors.js";
