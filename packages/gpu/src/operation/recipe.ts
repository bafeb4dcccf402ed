// The call that made an operation or a formula. With it, one can be recognised as having been seen
// before, and be made again on other tensors, with no need to look inside it.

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

/** Notes that `maker(...args)` gave `made`. What has no recipe is compiled anew each time. */
export function remember<T extends object>(made: T, maker: Maker, args: ArrayLike<unknown>): T {
  if ((made as Made)[recipe] !== undefined) return made;
  const copies = new Array<unknown>(args.length);
  for (let i = 0; i < args.length; i++) {
    if (args[i] === made) return made;
    copies[i] = copyOf(args[i], 0);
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
