import { assign, math, repeat, scalar, sort, tensor, topk, when, zeros } from "@flow/gpu";
import { expect } from "chai";
import { BOTH, describeOn, PLAIN_GPU } from "../../../../test/support/devices.js";
import { awkwardView, roundTo, seeded } from "../../../../test/support/numbers.js";
import { linesOf, requireSame } from "../../../../test/support/rows.js";

const THOROUGH = Number(process.env.FLOW_EFFORT ?? 1) > 1;
const SPECIALS = [NaN, -NaN, Infinity, -Infinity, 0, -0, 1, 1 + 2 ** -52, -1, -1 - 2 ** -52];

/** Of every size and sign, with repeats. */
function keysFor(random, dtype, length) {
  const fresh = () =>
    dtype === "i32" || dtype === "u32"
      ? random() * 2 ** 32
      : (random() - 0.5) * 2 ** random.integer(-20, 12);
  const common = [...SPECIALS, 2 ** 31, 2 ** 31 - 1, 2 ** -1074, 2 ** -149, fresh(), fresh()];
  return Array.from({ length }, () =>
    roundTo(dtype, random() < 0.2 ? random.pick(common) : fresh()),
  );
}

function compare(a, b) {
  if (Number.isNaN(a) || Number.isNaN(b)) return Number.isNaN(a) - Number.isNaN(b);
  return a < b ? -1 : a > b ? 1 : 0;
}

function expected(data, shape, { axis = shape.length - 1, descending = false, k = shape[axis] }) {
  const [keys, indices] = [[], []];
  const places = linesOf(shape.with(axis, k), axis);
  for (const [row, line] of linesOf(shape, axis).entries()) {
    const order = [...line.keys()];
    order.sort((i, j) => (descending ? -1 : 1) * compare(data[line[i]], data[line[j]]));
    for (const [i, place] of places[row].entries()) {
      [keys[place], indices[place]] = [data[line[order[i]]], order[i]];
    }
  }
  return { keys, indices };
}

async function checkSort(device, dtype, shape, data, options = {}) {
  const [keys, indices] = [tensor(data, { dtype, shape }), zeros(shape, { dtype: "i32" })];
  await device.run(sort(keys, { ...options, indices }));
  const wanted = expected(data, shape, options);
  requireSame(`indices of ${dtype} ${shape.join("×")}`, await indices.read(), wanted.indices);
  requireSame(`keys of ${dtype} ${shape.join("×")}`, await keys.read(), wanted.keys);
}

async function checkTop(device, dtype, [rows, length, k], data, smallest = false) {
  const [values, indices] = [dtype, "i32"].map((type) => zeros([rows, k], { dtype: type }));
  const x = tensor(data, { dtype, shape: [rows, length] });
  await device.run(topk(values, indices, x, { smallest }));
  const wanted = expected(data, x.shape, { k, descending: !smallest });
  requireSame(`indices, ${k} of ${rows}×${length}`, await indices.read(), wanted.indices);
  requireSame(`values, ${k} of ${rows}×${length}`, await values.read(), wanted.keys);
}

// Tiles have 1280 keys on a software adapter, and 3840 on most others.
const SHAPES = [[1, 1], [300, 2], [9, 64], [130, 65], [3, 1280], [2, 1281], [1, 3840], [2, 3841]]; // prettier-ignore
const TOPS = [[70, 9, 3], [7, 300, 1], [3, 512, 128], [2, 7683, 10], [1, 8000, 300], [1, 4000, 2500]]; // prettier-ignore

describeOn(BOTH, "sort and topk", (on) => {
  for (const dtype of ["f16", "f32", "f64", "i32", "u32"]) {
    // A software adapter is slow to compile, and types differ only in their ranks and their words.
    const takesAll = () => THOROUGH || dtype === "f32" || !on.device.info.software;

    it(`sorts rows of ${dtype} stably, either way`, async () => {
      const random = seeded(1);
      const some = [[9, 64], ...(dtype === "f64" ? [[3, 100], [1, 1281]] : [])]; // prettier-ignore
      for (const [i, shape] of (takesAll() ? SHAPES : some).entries()) {
        const data = keysFor(random, dtype, shape[0] * shape[1]);
        await checkSort(on.device, dtype, shape, data, { descending: i % 2 === 1 });
      }
    });

    it(`finds the top k of ${dtype}, the first of equals first`, async () => {
      const random = seeded(2);
      const some = [TOPS[0], ...(dtype === "f64" ? [[2, 2563, 9]] : [])];
      for (const [i, sizes] of (takesAll() ? TOPS : some).entries()) {
        const data = keysFor(random, dtype, sizes[0] * sizes[1]);
        await checkTop(on.device, dtype, sizes, data, i % 2 === 1);
      }
    });
  }

  it("takes keys that are equal, sorted, reversed or all NaN", async () => {
    for (const key of [() => 7, (i) => i, (i) => -i, () => NaN]) {
      const data = Array.from({ length: 4100 }, (_, i) => key(i));
      await checkSort(on.device, "f32", [4100], data);
      await checkTop(on.device, "f32", [1, 4100, 5], data);
      await checkTop(on.device, "f32", [1, 4100, 5], data, true);
    }
  });

  it("sorts long rows without indices", async () => {
    const data = keysFor(seeded(3), "i32", 4000);
    const keys = tensor(data, { dtype: "i32" });
    await on.device.run(sort(keys));
    requireSame("keys", await keys.read(), expected(data, [4000], {}).keys);
  });

  it("works along any axis of any view, and writes nothing else", async () => {
    const random = seeded(4);
    const shape = [4, 5, 3];
    for (const axis of [0, 1, 2]) {
      const [keys, indices] = ["f32", "i32"].map((dtype) => awkwardView(random, dtype, shape));
      const [values, places] = ["f32", "i32"].map((t) =>
        awkwardView(random, t, shape.with(axis, 2)),
      );
      const data = keys.values.map(([re]) => re);
      await on.device.run([
        topk(values.view, places.view, math.neg(keys.view), { axis }),
        sort(keys.view, { axis: axis - 3, indices: indices.view }),
      ]);
      const [all, top] = [expected(data, shape, { axis }), expected(data, shape, { axis, k: 2 })];
      for (const [{ view, mirror }, numbers] of [
        [keys, all.keys],
        [indices, all.indices],
        [values, top.keys.map((key) => -key)],
        [places, top.indices],
      ]) {
        mirror.expect(
          view,
          numbers.map((number) => [number, 0]),
          0,
        );
        await mirror.verify(`axis ${axis}`);
      }
    }
  });

  it("may put the top k where it found them", async () => {
    const [x, indices] = [tensor([1, 5, 2, 9]), zeros([2], { dtype: "i32" })];
    await on.device.run(topk(x.slice([0, 2]), indices, x));
    expect([...(await x.read()), ...(await indices.read())]).to.deep.equal([9, 5, 2, 9, 3, 1]);
  });

  it("obeys when and repeat", async () => {
    const [x, flag] = [tensor([3, 1, 2]), scalar(0, { dtype: "i32" })];
    const capture = on.device.capture(
      repeat([assign(x, math.neg(x)), when(flag, sort(x))], { times: 2 }),
    );
    await capture.run();
    expect([...(await x.read())]).to.deep.equal([3, 1, 2]);
    await flag.write([1]);
    await capture.run();
    expect([...(await x.read())]).to.deep.equal([1, 2, 3]);
  });

  it("does nothing with no keys, or with k = 0", async () => {
    const [none, x] = [zeros([3, 0]), tensor([[2], [1], [3]])];
    const indices = zeros([3, 0], { dtype: "i32" });
    await on.device.run([sort(none, { indices }), sort(none, { axis: 0 }), topk(none, indices, x)]);
    expect([...(await x.read())]).to.deep.equal([2, 1, 3]);
  });
});

describeOn(PLAIN_GPU, "sort", (on) => {
  it("fits the bindings and the workgroup memory", async () => {
    const data = keysFor(seeded(5), "f32", 4000);
    const [keys, indices] = [tensor(data), zeros([4000], { dtype: "i32" })];
    await on.device.run(when(scalar(1, { dtype: "i32" }), sort(keys, { indices })));
    requireSame("indices", await indices.read(), expected(data, [4000], {}).indices);
  });
});

describe("sort and topk", () => {
  it("say what is wrong with their arguments", () => {
    const [x, two] = [zeros([5]), zeros([2])];
    const integers = (...shape) => zeros(shape, { dtype: "i32" });
    const same = integers(5);
    for (const [make, message] of [
      [() => sort([3, 1]), /sort: keys must be a tensor/],
      [() => sort(scalar()), /a scalar has no axis/],
      [() => sort(zeros([2], { dtype: "c64" })), /keys is c64, and complex numbers have no order/],
      [() => sort(x, { axis: 1 }), /axis must be from -1 to 0/],
      [() => sort(x, { descending: 1 }), /descending must be a boolean/],
      [() => sort(x, { reverse: true }), /reverse/],
      [() => sort(x, { indices: zeros([5]) }), /indices is f32 but positions are i32/],
      [() => sort(x, { indices: integers(4) }), /indices is \[4\] but keys is \[5\]/],
      [() => sort(same, { indices: same }), /keys and indices share elements/],
      [() => topk(x, same, two), /values is \[5\] but the expression is \[2\].*at most 2/],
      [() => topk(two, integers(2), zeros([3, 5])), /Give values the same axes/],
      [() => topk(two, integers(2), same), /values is f32 but the expression is i32/],
      [() => topk(two, integers(2), x, { smallest: "yes" }), /smallest must be a boolean/],
    ]) {
      expect(make).to.throw(message);
    }
  });
});
