// The functions that JavaScript engines get wrong, or compute with more than 2 ulp of error.

/** Two parts of 26 bits each, so that products of parts are exact. */
function split(x: number): [high: number, low: number] {
  const spread = x * (2 ** 27 + 1);
  const high = spread - (spread - x);
  return [high, x - high];
}

/** (1 + t)^y = e^(y·t + tail) for |t| < 2^-20, with y·t kept exact. */
function powerNearOne(t: number, y: number): number {
  const [[a, b], [c, d]] = [split(t), split(y)];
  const head = y * t;
  const tail = a * c - head + a * d + b * c + b * d - head * t * (1 / 2 - t * (1 / 3 - t / 4));
  const sum = head + tail;
  const size = Math.exp(sum);
  return size === Infinity ? size : size + size * (head - sum + tail);
}

/** V8's is hundreds of ulp off for a base next to ±1 and an exponent above 2^31. */
export function pow(x: number, y: number): number {
  const t = Math.abs(x) - 1;
  if (!(Math.abs(y) > 2 ** 31 && t !== 0 && Math.abs(t * y) < 1000)) return x ** y;
  return Math.sign(x) ** y * powerNearOne(t, y);
}

/** Near 0 it is Lambert's continued fraction, cut off after 15, less its leading term. */
export function tanh(x: number): number {
  if (x === 0) return x;
  if (Math.abs(x) > 0.625) return Math.sign(x) * (1 - 2 / (Math.exp(2 * Math.abs(x)) + 1));
  const z = x * x;
  const above = 675_675 + z * (45_045 + z * (594 + z));
  const below = 2_027_025 + z * (945_945 + z * (51_975 + z * (630 + z)));
  return x - x * z * (above / below);
}

/** Deno's loses the sign of an angle that underflows. */
export function atan2(y: number, x: number): number {
  const angle = Math.atan2(y, x);
  return angle === 0 && y < 0 ? -0 : angle;
}
