// A, b and the first guess, from the files that the options name.
import { resolve } from "node:path";
import { assign, math, openDevice, type Operations, type Tensor, zeros } from "@flow/gpu";
import { formatShape, isComplex } from "@flow/gpu/internal";
import type { SparseMatrix } from "../sparse/matrix.js";
import { gebsrmv } from "../sparse/products.js";
import { poisson, readMatrix } from "./matrices.js";
import type { Options } from "./options.js";
import type { Terminal } from "./terminal.js";
import { readVectors } from "./vectors.js";

/** All in f64, or all in c128. */
export interface System {
  readonly A: SparseMatrix;
  readonly b: Tensor;
  readonly x0?: Tensor;
}

const GRID_SIDE = 128;

/** Puts the file's name, in place of the reader's, before whatever goes wrong. */
async function about<T>(name: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    const problem = (cause as Error).message.replace(/^parse\w+: /, "");
    throw new Error(`${name}: ${problem}`, { cause });
  }
}

async function computed(out: Tensor, fill: (out: Tensor) => Operations): Promise<Tensor> {
  const host = await openDevice({ backend: "host" });
  await host.run(fill(out)).finally(() => host.close());
  return out;
}

function inType(v: Tensor, dtype: "f64" | "c128"): Tensor | Promise<Tensor> {
  if (v.dtype === dtype) return v;
  return computed(zeros(v.shape, { dtype }), (out) => assign(out, math.cast(v, dtype)));
}

async function rowSumsOf(A: SparseMatrix): Promise<Tensor> {
  const vector = (): Tensor => zeros([A.shape[0]], { dtype: A.values.dtype });
  const ones = vector();
  const b = await computed(vector(), (out) => [assign(ones, 1), gebsrmv(1, A, ones, 0, out)]);
  const sums = await b.read();
  if (sums.every((sum) => sum === 0)) {
    throw new Error(
      "the matrix is singular: each row adds up to zero. Fix one unknown, as a boundary " +
        "condition does, or give --rhs a b that has a solution.",
    );
  }
  if (sums.every(Number.isFinite)) return b;
  throw new Error("the default right-hand side, A·1, overflows. Scale the matrix, or give --rhs.");
}

export async function systemOf(options: Options, terminal: Terminal): Promise<System> {
  const { file, rhs, x0, block } = options;
  const { folder, print, warn } = terminal;
  const name = file ?? `Poisson problem on a ${GRID_SIDE}×${GRID_SIDE} grid`;
  let A = await about(name, () =>
    file === undefined ? poisson(GRID_SIDE) : readMatrix(resolve(folder, file)),
  );
  const [size, entries, complex] = [A.shape[0], A.values.size, isComplex(A.values.dtype)];
  const read = (flag: string, path: string): Promise<Tensor> =>
    about(`--${flag} ${path}`, () => {
      const note = (text: string): void => warn(`Note on --${flag} ${path}: ${text}`);
      return readVectors(resolve(folder, path), { size, complex, note });
    });
  const b = await (rhs ? read("rhs", rhs) : about(name, () => rowSumsOf(A)));
  const guess = x0 ? await read("x0", x0) : undefined;
  if (guess && guess.size !== b.size) {
    const shapes = `it is ${formatShape(guess.shape)}, but b is ${formatShape(b.shape)}`;
    throw new Error(`--x0 ${x0}: ${shapes}. Give a column for each right-hand side.`);
  }

  const dtype = [A.values, b, guess].some((v) => v && isComplex(v.dtype)) ? "c128" : "f64";
  if (dtype !== A.values.dtype) A = await A.astype(dtype);
  if (block) A = await about(name, () => A.toBlocks(block));
  const form = `${dtype === "c128" ? "complex " : ""}${options.dtype}${block ? `, in ${block.join("×")} blocks` : ""}`;
  print(`Matrix      ${name}: ${size}×${size}, ${entries} entries, ${form}`);
  const columns = b.size > size ? `, ${b.size / size} right-hand sides` : "";
  print(`b           ${rhs ?? "A·1, so that x is all ones (--rhs gives your own)"}${columns}`);
  return {
    A,
    b: await inType(b, dtype),
    x0: guess && (await inType(guess, dtype)).reshape(b.shape),
  };
}
