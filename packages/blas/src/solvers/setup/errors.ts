import { FlowError } from "@flow/core";

const FIX = "Use ilu or the direct method, which choose their own pivots.";

export function zeroDiagonal(caller: string, row: number): FlowError {
  const problem = `A[${row}, ${row}] is 0, and it divides by the diagonal.`;
  return new FlowError("ZERO_PIVOT", `${caller}: ${problem} ${FIX}`);
}

export function singularBlock(caller: string, first: number, last: number): FlowError {
  const problem = `the block on A's diagonal in rows ${first} to ${last}, counted from 0, has no inverse.`;
  return new FlowError("ZERO_PIVOT", `${caller}: ${problem} ${FIX}`);
}
