export { potrf, potrs } from "./cholesky.js";
export { syev } from "./eigenvalues.js";
export { gels } from "./least-squares.js";
export { getrf, getrs } from "./lu.js";
export { geqrf, ormqr } from "./qr.js";
