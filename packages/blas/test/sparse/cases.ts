// Random sparse matrices beside a plain list of their entries, and products checked against that list.
import { fromTriplets, gebsr, gebsrmm, gebsrmv } from "@flow/blas";
import {
  awkwardView,
  isComplex,
  Mirrored,
  plus,
  randomElement,
  ROUNDOFF,
  times,
} from "../../../../test/support/numbers.js";
import { scalar } from "@flow/gpu";

export const TYPES = ["f32", "f64", "c64", "c128"];

export const numbersOf = (dtype, pairs) =>
  pairs.flatMap((pair) => (isComplex(dtype) ? pair : pair[0]));

/**
 * `lengthOf(blockRow)` blocks in each block row, unsorted and with repeats. Padding holds NaN.
 * With `borrowed`, the values are an awkward view.
 */
export function randomMatrix(random, dtype, { shape, block, lengthOf, ...options }) {
  const { direction = "row", indexBase = 0, borrowed = false } = options;
  const [height, width] = block;
  const blockColumns = Math.ceil(shape[1] / width);
  const [rowPtr, colInd, slots, entries] = [[indexBase], [], [], []];
  for (let blockRow = 0; blockRow * height < shape[0]; blockRow++) {
    for (let left = blockColumns > 0 ? lengthOf(blockRow) : 0; left > 0; left--) {
      const blockColumn = random.integer(0, blockColumns - 1);
      colInd.push(blockColumn + indexBase);
      for (let slot = 0; slot < height * width; slot++) {
        const [i, j] =
          direction === "row"
            ? [Math.floor(slot / width), slot % width]
            : [slot % height, Math.floor(slot / height)];
        const [row, column] = [blockRow * height + i, blockColumn * width + j];
        const inside = row < shape[0] && column < shape[1];
        slots.push(inside ? randomElement(random, dtype) : [NaN, NaN]);
        if (inside) entries.push({ row, column, value: slots.at(-1) });
      }
    }
    rowPtr.push(colInd.length + indexBase);
  }
  let values = numbersOf(dtype, slots);
  if (borrowed) {
    const { view } = awkwardView(
      random,
      dtype,
      random.pick([[slots.length], [colInd.length, ...block]]),
    );
    void view.write(values);
    values = view;
  }
  const A = gebsr({ shape, block, rowPtr, colInd, values, direction, indexBase, dtype });
  return { A, entries };
}

/** `count` triplets in any order, with repeats, whose values are an awkward view. */
export function randomTriplets(random, dtype, shape, count) {
  const entries = Array.from({ length: count }, () => ({
    row: random.integer(0, shape[0] - 1),
    column: random.integer(0, shape[1] - 1),
    value: randomElement(random, dtype),
  }));
  const [rows, cols, numbers] = ["row", "column", "value"].map((key) =>
    entries.map((entry) => entry[key]),
  );
  const { view: values } = awkwardView(random, dtype, [count]);
  void values.write(numbersOf(dtype, numbers));
  return { A: fromTriplets({ shape, rows, cols, values }), entries };
}

/** A view with guard elements around it: packed by "rows" or by "columns", or else awkward. */
export function denseView(random, dtype, shape, layout, options) {
  if (!layout) return awkwardView(random, dtype, shape, options);
  const [rows, columns = 1] = shape;
  const mirror = new Mirrored(random, dtype, rows * columns + 8);
  const strides = (layout === "rows" ? [columns, 1] : [1, rows]).slice(0, shape.length);
  const view = mirror.storage.view({ shape, strides, offset: 4 });
  return { view, mirror, values: mirror.valuesOf(view) };
}

/** A scalar argument in one of its forms, and its value. */
export function randomFactor(random, dtype) {
  const value = random.pick([
    [0, 0],
    [1, 0],
    randomElement(random, dtype),
    randomElement(random, dtype),
  ]);
  const number = isComplex(dtype) ? { re: value[0], im: value[1] } : value[0];
  return { value, argument: random() < 0.3 ? scalar(number, { dtype }) : number };
}

const PLAIN_FACTORS = [1, 0].map((number) => ({ value: [number, 0], argument: number }));

/** Runs gebsrmm, or gebsrmv where `columns` is undefined, and checks all of the output's storage. */
export async function checkProduct(device, random, { A, entries }, options = {}) {
  const { columns, layouts = [], factors = PLAIN_FACTORS, transpose, conjA } = options;
  const shape = transpose ? A.shape.toReversed() : A.shape;
  const { dtype } = A.values;
  const [trailing, width] = columns === undefined ? [[], 1] : [[columns], columns];
  const B = denseView(random, dtype, [shape[1], ...trailing], layouts[0], { repeats: true });
  const C = denseView(random, dtype, [shape[0], ...trailing], layouts[1]);
  const [alpha, beta] = factors;

  const sums = C.values.map(() => [0, 0]);
  const terms = Array(shape[0]).fill(0);
  for (const entry of entries) {
    const [row, column] = transpose ? [entry.column, entry.row] : [entry.row, entry.column];
    const value = conjA ? [entry.value[0], -entry.value[1]] : entry.value;
    terms[row]++;
    for (let j = 0, at = row * width; j < width; j++, at++) {
      sums[at] = plus(sums[at], times(value, B.values[column * width + j]));
    }
  }
  const wanted = sums.map((sum, at) =>
    plus(times(alpha.value, sum), times(beta.value, C.values[at])),
  );
  // Terms have random signs, so n of them sum to about √n, and n roundings of that add up to about n.
  const longest = terms.reduce((most, count) => Math.max(most, count), 0);
  C.mirror.expect(C.view, wanted, 8 * (longest + 4) * ROUNDOFF[dtype]);

  const routine = columns === undefined ? gebsrmv : gebsrmm;
  await device.run(routine(alpha.argument, A, B.view, beta.argument, C.view, { transpose, conjA }));
  await C.mirror.verify(`${dtype} ${A.shape.join("×")} in ${A.block.join("×")} by ${columns}`);
}
