// For tests of operations along an axis.

/** The row-major positions of each line of `shape` along `axis`. */
export function linesOf(shape, axis) {
  const sizeOf = (lengths) => lengths.reduce((a, b) => a * b, 1);
  const [length, step] = [shape[axis], sizeOf(shape.slice(axis + 1))];
  return Array.from({ length: sizeOf(shape.toSpliced(axis, 1)) }, (_, line) => {
    const first = Math.floor(line / step) * length * step + (line % step);
    return Array.from({ length }, (_, i) => first + i * step);
  });
}

/** Tells the zeros apart, and reports one place where chai would print both long arrays. */
export function requireSame(what, found, wanted) {
  if (found.length !== wanted.length) throw new Error(`${what}: the lengths differ`);
  const at = Array.from(wanted).findIndex((value, i) => !Object.is(value, found[i]));
  if (at >= 0) throw new Error(`${what}: position ${at} is ${found[at]}, not ${wanted[at]}`);
}
