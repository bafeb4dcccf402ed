// The call that made an operation or a formula. With it, one can be recognised as having been seen
// before, and be made again on other tensors, with no need to look inside it.
import type { Storage } from "../tensor/storage.js";

/** The result must depend on nothing but the arguments. */
export type Maker = (...args: any[]) => object;

export interface Recipe {
  readonly maker: Maker;
  readonly args: readonly unknown[];
}

export const recipe = Symbol("recipe");

export interface Made {
  [recipe]?: Recipe;
}

/** Stands for an argument that is too large to copy. */
const UNKNOWN = Symbol("unknown");
const MOST_ITEMS = 64;
const MOST_DEPTH = 3;

const anchors = new WeakMap<object, Storage>();

/** Notes that `maker(...args)` gave `made`. What has no recipe is compiled anew each time. */
export function remember<T extends object>(made: T, maker: Maker, args: ArrayLike<unknown>): T {
  const copies: unknown[] = [];
  for (let i = 0; i < args.length; i++) {
    if (args[i] === made) return made;
    copies.push(copyOf(args[i], 0));
  }
  (made as Made)[recipe] = { maker, args: copies };
  return made;
}

/** The same functions, which remember their calls. */
export function remembering<Makers extends Record<string, Maker>>(makers: Makers): Makers {
  const entries = Object.entries(makers).map(([name, maker]) => {
    const wrapped: Maker = (...args) => remember(maker(...args), wrapped, args);
    Object.defineProperties(wrapped, { name: { value: name }, length: { value: maker.length } });
    return [name, wrapped];
  });
  return Object.fromEntries(entries);
}

/**
 * Lets a recipe name an object that cannot be made again, such as a sparse matrix. A plan then serves
 * that one object, and lives no longer.
 * @param storage the one that it reads and that users can reach too, with all that is derived from it
 */
export function markAsAnchor(anchor: object, storage: Storage): void {
  anchors.set(anchor, storage);
}

export function anchoredBy(value: object): Storage | undefined {
  return anchors.get(value);
}

export function isPlainObject(value: object): value is Record<string, unknown> {
  return Object.getPrototypeOf(value) === Object.prototype && !(recipe in value);
}

/** The caller may change its options and lists afterwards. */
function copyOf(value: unknown, depth: number): unknown {
  if (typeof value !== "object" || value === null) return value;
  const isList = Array.isArray(value);
  if (!isList && !isPlainObject(value)) return value;
  if (depth === MOST_DEPTH || (isList && value.length > MOST_ITEMS)) return UNKNOWN;
  if (isList) return value.map((item) => copyOf(item, depth + 1));
  const copy: Record<string, unknown> = {};
  for (const key in value) copy[key] = copyOf((value as typeof copy)[key], depth + 1);
  return copy;
}
