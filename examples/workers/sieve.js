// Runs on a worker thread.

/** The numbers from `start` on, with 1 in place of each that is not prime. */
export default function sieve({ start, length }) {
  const end = start + length;
  const numbers = Float32Array.from({ length }, (_, i) => start + i);
  for (let factor = 2; factor * factor < end; factor++) {
    const first = factor * Math.max(factor, Math.ceil(start / factor));
    for (let multiple = first; multiple < end; multiple += factor) numbers[multiple - start] = 1;
  }
  return numbers;
}
