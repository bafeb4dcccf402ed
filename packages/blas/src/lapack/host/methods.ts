// The unblocked factorisations. Each gives the first column that failed, counted from 1, or 0.
import type { Complex } from "@flow/gpu";
import { type Paced, worked } from "@flow/gpu/internal";
import type { HostPanel } from "./panel.js";

const real = (re: number): Complex => ({ re, im: 0 });
const conjugate = ({ re, im }: Complex): Complex => ({ re, im: -im });

function times(a: Complex, b: Complex): Complex {
  return { re: a.re * b.re - a.im * b.im, im: a.re * b.im + a.im * b.re };
}

export function* choleskyOnHost(A: HostPanel): Paced<number> {
  let failure = 0;
  for (let j = 0; j < A.columns; j++) {
    for (let k = 0; k < j; k++) A.subtract(j, j, k, conjugate(A.get(j, k)));
    const root = real(Math.sqrt(A.get(j, j).re));
    if (!(root.re > 0)) failure ||= j + 1;
    A.set(j, j, root);
    A.divide(j + 1, j, root);
    if (worked(A.rows * (j + 1))) yield;
  }
  return failure;
}

export function* eliminationOnHost(A: HostPanel): Paced<number> {
  let failure = 0;
  for (let j = 0; j < A.columns; j++) {
    const { row, size } = A.largest(j, j);
    A.steps[j] = real(A.first + row);
    for (let c = 0; c < A.columns; c++) {
      const held = A.get(j, c);
      A.set(j, c, A.get(row, c));
      A.set(row, c, held);
    }
    if (size === 0) failure ||= j + 1;
    else A.divide(j + 1, j, A.get(j, j));
    for (let c = j + 1; c < A.columns; c++) {
      A.subtract(j + 1, c, j, A.get(j, c));
      if (worked(A.rows)) yield;
    }
  }
  return failure;
}

/** A column is first scaled to a size of 1, so that its squares neither overflow nor underflow. */
export function* householderOnHost(A: HostPanel): Paced<number> {
  for (let j = 0; j < A.columns; j++) {
    const scale = Math.max(A.largest(j, j).size, Number.MIN_VALUE);
    A.divide(j, j, real(scale));
    const [{ re, im }, squares] = [A.get(j, j), A.dot(j + 1, j, j).re];
    const isDone = squares === 0 && im === 0;
    const beta = isDone ? re : (re < 0 ? 1 : -1) * Math.sqrt(re * re + im * im + squares);
    const tau = (A.steps[j] = isDone ? real(0) : { re: (beta - re) / beta, im: -im / beta });
    if (!isDone) {
      A.divide(j + 1, j, { re: re - beta, im });
      A.set(j, j, real(1));
      for (let c = j + 1; c < A.columns; c++) {
        A.subtract(j, c, j, times(conjugate(tau), A.dot(j, j, c)));
        if (worked(2 * A.rows)) yield;
      }
    }
    A.set(j, j, real(beta * scale));
  }
  return 0;
}
