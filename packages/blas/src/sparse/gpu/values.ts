import {
  arithmeticOf,
  coordinatesOf,
  type KernelBuilder,
  type RoutineContext,
  type View,
  WORKGROUP_SIZE,
} from "@flow/gpu/internal";

/** A `Gathering`, with its arrays as tensors. */
export interface Gather {
  readonly blocks: number;
  /** The elements in a block. */
  readonly area: number;
  readonly order: View | undefined;
  readonly starts: View | undefined;
  readonly conjugate: boolean;
}

/** A thread for each element of `target` adds up its terms, in the order in which they were given. */
export function gatherOnGpu(
  context: RoutineContext,
  gather: Gather,
  source: View,
  target: View,
): void {
  const { blocks, area, conjugate } = gather;
  context.kernel((builder) => {
    const arithmetic = arithmeticOf(builder.dialect, source.storage.dtype);
    const from = builder.elements("values", source.storage);
    const to = builder.elements("gathered", target.storage, { writable: true });
    const order = gather.order && builder.input("order", gather.order.storage, "u32");
    const starts = gather.starts && builder.input("starts", gather.starts.storage, "u32");
    const size = area === 1 ? "1u" : builder.parameter("area", area);
    const steps = coordinatesOf(builder, source.shape, "position").map(
      (coordinate, axis) => `${coordinate} * ${builder.parameter("stride", source.strides[axis])}`,
    );
    const place = [builder.parameter("offset", source.offset), ...steps].join(" + ");
    const locate = `position = ${order ? `${order}[at]` : "at"} * ${size} + slot % ${size};`;
    const addRest = `for (at++; at < ${starts}[block + 1u]; at++) {
    ${locate}
    let term = ${from.load(place)};
    sum = ${arithmetic.add("sum", "term")};
  }`;
    const body = `let slot = group * ${WORKGROUP_SIZE}u + local;
if (slot < ${builder.parameter("slots", blocks * area)}) {
  let block = slot / ${size};
  var at = ${starts ? `${starts}[block]` : "block"};
  var ${locate}
  var sum = ${from.load(place)};
  ${starts ? addRest : ""}
  let value = ${conjugate ? arithmetic.conjugate("sum") : "sum"};
  ${to.store("slot", "value")}
}`;
    const groups = Math.ceil((blocks * area) / WORKGROUP_SIZE);
    return { workgroupSize: WORKGROUP_SIZE, groups, body };
  });
}

/** Gives a function from a u32 position along the first axis of `view` to its element. */
export function vectorReader(
  builder: KernelBuilder,
  hint: string,
  { storage, offset, strides: [stride] }: View,
): (position: string) => string {
  const elements = builder.elements(hint, storage);
  if (offset === 0 && stride === 1) return (position) => elements.load(position);
  const [first, step] = [builder.parameter("offset", offset), builder.parameter("stride", stride)];
  return (position) => elements.load(`${first} + (${position}) * ${step}`);
}
