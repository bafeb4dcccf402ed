// The heat equation on a plate whose rim is kept cold, under a flame that can move.
import { assign, math, type Operations, type Tensor, tensor, zeros } from "@flow/gpu";

const { add, exp, mul, sub } = math;

const DIFFUSION = 0.2; // Above 0.25, the explicit scheme is unstable.
const COOLING = 0.0002;
const POWER = 0.06;
const RADIUS = 7;

export interface Plate {
  readonly temperature: Tensor<"f32">;
  /** Its column and row. Write to it between runs. */
  readonly flame: Tensor<"f32">;
  /** Two steps in time: into a spare tensor, and back. */
  readonly advance: Operations;
}

export function createPlate(width: number, height: number): Plate {
  const [temperature, spare] = [zeros([height, width]), zeros([height, width])];
  const flame = zeros([2]);

  const inner = (length: number): number[] => Array.from({ length: length - 2 }, (_, i) => i + 1);
  const dx = sub(tensor(inner(width)), flame.at(0));
  const dy = sub(tensor(inner(height), { shape: [height - 2, 1] }), flame.at(1));
  const heating = mul(POWER, exp(mul(-1 / RADIUS ** 2, add(mul(dx, dx), mul(dy, dy)))));

  // Slices are views, so the stencil is five shifted windows on one tensor, and one kernel.
  const shifted = (t: Tensor, down: number, right: number): Tensor =>
    t.slice([1 + down, height - 1 + down], [1 + right, width - 1 + right]);
  const step = (from: Tensor, to: Tensor): Operations => {
    const around = add(
      shifted(from, -1, 0),
      shifted(from, 1, 0),
      shifted(from, 0, -1),
      shifted(from, 0, 1),
    );
    const kept = mul(1 - 4 * DIFFUSION - COOLING, shifted(from, 0, 0));
    return assign(shifted(to, 0, 0), add(kept, mul(DIFFUSION, around), heating));
  };
  return { temperature, flame, advance: [step(temperature, spare), step(spare, temperature)] };
}
