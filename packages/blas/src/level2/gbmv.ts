import type { Operand, Operation, Tensor } from "@flow/gpu";
import {
  formatShape,
  remember,
  requireOptional,
  requireOptions,
  requireOutput,
  type View,
  warnOfExtras,
} from "@flow/gpu/internal";
import { FLOATS, requireSameType, requireSizes, shapeMismatch } from "../checks.js";
import { type Multiplication, multiplicationOf } from "../level3/multiplication.js";
import { denseProduct } from "../level3/product.js";
import { asColumn, requireLengths, requireMatrix } from "./vectors.js";

export interface GbmvOptions {
  /** Of A. Its columns are those of `band`. */
  rows: number;
  /** How many diagonals lie below the main one. */
  kl: number;
  /** How many lie above it. */
  ku: number;
  /** Multiplies by the transpose of A. */
  transpose?: boolean;
  /** Uses the complex conjugate of A. With `transpose`, that is its conjugate transpose. */
  conjA?: boolean;
}

/** A(i, j) is band[ku + i − j, j], so A is a strided view, of which only the band may be read. */
export function bandAsMatrix(band: View, { rows, kl, ku, transpose }: GbmvOptions): View {
  // A lone diagonal may have any stride, even one so large that it would swallow `across`.
  const [down, across] = [kl + ku > 0 ? band.strides[0] : 0, band.strides[1]];
  const [shape, strides] = [
    [rows, band.shape[1]],
    [down, across - down],
  ].map((pair) => (transpose ? pair.toReversed() : pair));
  return { storage: band.storage, shape, strides, offset: band.offset + ku * down };
}

function bandMultiplication([band, x]: readonly View[], options: GbmvOptions): Multiplication {
  const { kl, ku, transpose, conjA } = options;
  return {
    ...multiplicationOf([bandAsMatrix(band, options), x], [], { conjA }),
    band: transpose ? { below: ku, above: kl } : { below: kl, above: ku },
  };
}

/**
 * y ← alpha·A·x + beta·y, for a band matrix with A(i, j) in `band[ku + i − j, j]`. The other slots of
 * `band` are never used.
 */
export function gbmv(
  alpha: Operand,
  band: Tensor,
  x: Tensor,
  beta: Operand,
  y: Tensor,
  options: GbmvOptions,
): Operation {
  warnOfExtras("gbmv", arguments, 6);
  requireSameType("gbmv", { band, x, y }, FLOATS);
  requireMatrix("gbmv", "band", band);
  requireOptions("gbmv", options, ["rows", "kl", "ku", "transpose", "conjA"]);
  const { rows, kl, ku, transpose, conjA } = options;
  requireSizes("gbmv", { rows, kl, ku });
  requireOptional("gbmv", "transpose", transpose, "boolean");
  requireOptional("gbmv", "conjA", conjA, "boolean");
  const [diagonals, columns] = band.shape;
  if (diagonals !== kl + ku + 1) {
    throw shapeMismatch(
      "gbmv",
      `band is ${formatShape(band.shape)} but must have kl + ku + 1 = ${kl + ku + 1} rows, one for each diagonal.`,
    );
  }
  const [height, width] = transpose ? [columns, rows] : [rows, columns];
  requireLengths(
    "gbmv",
    `${transpose ? "the transpose of A" : "A"} is ${height}×${width}`,
    { x: [x, width], y: [y, height] },
    `Did you mean transpose: ${!transpose}?`,
  );
  requireOutput("gbmv", "y", y);
  const made = denseProduct("gbmv", {
    alpha,
    inputs: [band, asColumn(x)],
    beta,
    out: asColumn(y),
    terms: Math.min(diagonals, width),
    describe: (inputs) => bandMultiplication(inputs, { rows, kl, ku, transpose, conjA }),
  });
  return remember(made, gbmv, arguments);
}
