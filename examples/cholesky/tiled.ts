// Cholesky's factorisation by tiles. The loops are those of the sequential algorithm, and Flow finds
// the edges from the tiles that each task reads and writes.
import { gemm, syrk, trsm } from "@flow/blas";
import { potrf } from "@flow/blas/lapack";
import { Flow } from "@flow/core";
import type { Device, Operation, Tensor } from "@flow/gpu";

/** `A[i][j]`, for j up to i, are the tiles of a lower triangle. The flow turns them into those of L. */
export function tiledCholesky(device: Device<string>, A: readonly (readonly Tensor[])[]): Flow {
  const flow = new Flow("Cholesky", { infer: true });
  const add = (name: string, operation: Operation) => flow.task(name, device.capture(operation));
  for (let k = 0; k < A.length; k++) {
    add(`potrf ${k}`, potrf(A[k][k]));
    for (let i = k + 1; i < A.length; i++) add(`trsm ${i},${k}`, trsm(1, A[k][k], A[i][k].T));
    for (let j = k + 1; j < A.length; j++) {
      add(`syrk ${j},${k}`, syrk(-1, A[j][k], 1, A[j][j]));
      for (let i = j + 1; i < A.length; i++) {
        add(`gemm ${i},${j},${k}`, gemm(-1, A[i][k], A[j][k].T, 1, A[i][j]));
      }
    }
  }
  return flow;
}
