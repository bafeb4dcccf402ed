// Set-up is long work on the host, so it is paced as all such work is.
export { copied, filled, inPieces, type Paced, paced, worked } from "@flow/gpu/internal";
export { endOfPiece, inRows } from "../../sparse/pacing.js";
