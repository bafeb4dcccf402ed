import {
  type KernelBuilder,
  packed,
  type ProductContext,
  sizeOf,
  type View,
  WORKGROUP_SIZE,
} from "@flow/gpu/internal";
import type { ValueSource } from "../values.js";

/** Adds a kernel that packs the values in the structure's order. */
function gatherValues(context: ProductContext, { view, order }: ValueSource): View {
  const count = sizeOf(view.shape);
  const storage = context.scratch(view.storage.dtype, count);
  context.kernel((builder) => {
    const steps = view.shape.map((length, axis) => {
      const size = builder.parameter("length", length);
      return `at += rest % ${size} * ${builder.parameter("stride", view.strides[axis])}; rest /= ${size};`;
    });
    const from = builder.elements("values", view.storage);
    const to = builder.elements("packed", storage, { writable: true });
    const body = `let slot = group * ${WORKGROUP_SIZE}u + local;
if (slot < ${builder.parameter("slots", count)}) {
  var rest = ${order ? `${builder.input("order", order.storage, "u32")}[slot]` : "slot"};
  var at = ${builder.parameter("offset", view.offset)};
  ${steps.toReversed().join("\n  ")}
  ${to.store("slot", from.load("at"))}
}`;
    return { workgroupSize: WORKGROUP_SIZE, groups: Math.ceil(count / WORKGROUP_SIZE), body };
  });
  return { storage, ...packed([count]) };
}

/** The values as a vector in the structure's order, gathered first unless one stride walks them. */
export function valueVector(context: ProductContext, source: ValueSource): View {
  return source.order || source.view.shape.length > 1 ? gatherValues(context, source) : source.view;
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
