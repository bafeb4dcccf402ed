export { destroyOnExit } from "./dawn/exit.js";
export { dawn } from "./dawn/instance.js";
