import { tensor, zeros } from "@flow/gpu";
import { expect } from "chai";
import fc from "fast-check";
import { positionsOf, seeded } from "../../../../test/support/numbers.js";

// The model of a view is its shape and a function from indices to a storage position: no strides.

const sizeOf = (shape) => shape.reduce((size, length) => size * length, 1);
const upTo = (length) => Array.from({ length }, (_, i) => i);
const flatten = (shape, indices) =>
  indices.reduce((sum, index, axis) => sum * shape[axis] + index, 0);
const unflatten = (shape, flat) =>
  shape.map((length, axis) => Math.floor(flat / sizeOf(shape.slice(axis + 1))) % length);
const listed = ({ shape, at }) => upTo(sizeOf(shape)).map((flat) => at(unflatten(shape, flat)));

/** The indices that Python's `range(length)[start:stop:step]` holds. */
function picked(length, range) {
  const [start, stop, step = 1] = range ?? [null, null];
  const [from, to] = [start, stop].map((end) => (end !== null && end < 0 ? end + length : end));
  const inside =
    step > 0
      ? upTo(length).filter((i) => i >= (from ?? 0) && i < (to ?? length))
      : upTo(length).filter((i) => i <= (from ?? length) && i > (to ?? -1));
  return (step > 0 ? inside : inside.toReversed()).filter((_, i) => i % Math.abs(step) === 0);
}

/** Whether some strides give the model's positions. */
function isStrided(model) {
  const { shape, at } = model;
  if (sizeOf(shape) === 0) return true;
  const offset = at(shape.map(() => 0));
  const strides = shape.map((length, axis) =>
    length === 1 ? 0 : at(shape.map((_, other) => Number(other === axis))) - offset,
  );
  return positionsOf({ shape, strides, offset }).join() === listed(model).join();
}

const MOVES = {
  slice(random, view, { shape, at }) {
    const end = () => (random() < 0.5 ? null : random.integer(-6, 6));
    const ranges = upTo(random.integer(0, shape.length)).map(() =>
      random.pick([null, [end(), end()], [end(), end(), random.pick([-3, -2, -1, 1, 2, 3])]]),
    );
    const picks = shape.map((length, axis) => picked(length, ranges[axis]));
    const model = {
      shape: picks.map(({ length }) => length),
      at: (indices) => at(indices.map((index, axis) => picks[axis][index])),
    };
    return [view.slice(...ranges), model];
  },
  at(random, view, { shape, at }) {
    const given = shape
      .slice(0, random.integer(0, 3))
      .map((length) =>
        length === 0 || random() < 0.3 ? null : random.integer(-length, length - 1),
      );
    const kept = upTo(shape.length).filter((axis) => (given[axis] ?? null) === null);
    const whole = (indices) =>
      shape.map((length, axis) =>
        kept.includes(axis) ? indices[kept.indexOf(axis)] : upTo(length).at(given[axis]),
      );
    return [
      view.at(...given),
      { shape: kept.map((axis) => shape[axis]), at: (indices) => at(whole(indices)) },
    ];
  },
  transpose(random, view, { shape, at }) {
    const [keys, reverses] = [shape.map(random), random() < 0.3];
    const axes = upTo(shape.length).sort((a, b) => (reverses ? b - a : keys[a] - keys[b]));
    const given = axes.map((axis) => axis - random.pick([0, shape.length]));
    const model = {
      shape: axes.map((axis) => shape[axis]),
      at: (indices) => at(shape.map((_, axis) => indices[axes.indexOf(axis)])),
    };
    return [reverses ? view.T : view.transpose(...given), model];
  },
  reshape(random, view, old) {
    const shape = [];
    let rest = sizeOf(old.shape);
    for (let axes = random.integer(0, 3); axes > 0; axes--) {
      shape.push(random.pick(upTo(7).filter((length) => rest % length === 0)));
      rest /= shape.at(-1);
    }
    shape.push(rest);
    const model = { shape, at: (indices) => old.at(unflatten(old.shape, flatten(shape, indices))) };
    if (isStrided(model)) return [view.reshape(shape.with(-1, random.pick([rest, -1]))), model];
    expect(() => view.reshape(shape)).to.throw(/without a copy/);
    return [view, old];
  },
  broadcastTo(random, view, { shape, at }) {
    const added = upTo(random.integer(0, 1)).map(() => random.integer(1, 2));
    const wider = [...added, ...shape.map((n) => (n === 1 ? random.integer(1, 2) : n))];
    const model = {
      shape: wider,
      at: (indices) => at(indices.slice(added.length).map((index, axis) => index % shape[axis])),
    };
    return [view.broadcastTo(wider), model];
  },
  view(random, view, old, length) {
    const shape = upTo(random.integer(0, 3)).map(() => random.integer(1, 3));
    const strides = shape.map(() => random.integer(-4, 4));
    const offset = random.integer(0, length);
    const at = (indices) => indices.reduce((sum, i, axis) => sum + i * strides[axis], offset);
    const make = () => view.view({ shape, strides, offset });
    if (listed({ shape, at }).every((i) => i >= 0 && i < length)) return [make(), { shape, at }];
    expect(make).to.throw(/Keep the view inside it/);
    return [view, old];
  },
};

describe("views", () => {
  it("read and write the elements that a model of indices names", async () => {
    const property = fc.asyncProperty(
      fc.array(fc.constantFrom(1, 2, 3, 4, 18), { maxLength: 3 }),
      fc.array(fc.constantFrom(...Object.values(MOVES)), { minLength: 1, maxLength: 5 }),
      fc.constantFrom("i32", "f64", "c64"),
      fc.nat(),
      async (shape, moves, dtype, seed) => {
        fc.pre(sizeOf(shape) < 1000);
        const numbersOf = (values) => values.flatMap((n) => (dtype === "c64" ? [n, n + 0.5] : n));
        const [random, contents] = [seeded(seed), upTo(sizeOf(shape))];
        const whole = tensor(numbersOf(contents), { shape, dtype });
        let [view, model] = [whole, { shape, at: (indices) => flatten(shape, indices) }];
        for (const move of moves) [view, model] = move(random, view, model, contents.length);

        const positions = listed(model);
        expect([view.shape, view.size]).to.deep.equal([model.shape, positions.length]);
        expect(positionsOf(view).join()).to.equal(positions.join());
        expect((await view.read()).join()).to.equal(numbersOf(positions).join());
        const write = () => view.write(numbersOf(positions.map((_, i) => 5000 + i)));
        if (new Set(positions).size < positions.length) {
          expect(write).to.throw(/overlaps itself/);
        } else {
          await write();
          for (const [i, position] of positions.entries()) contents[position] = 5000 + i;
        }
        expect((await whole.read()).join()).to.equal(numbersOf(contents).join());
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 1500 });
  });

  it("survive steps of any size", async () => {
    let view = tensor([1, 2, 3]).slice([1, null]);
    for (let i = 0; i < 30; i++) view = view.slice([null, null, 2 ** 52]);
    expect([...(await view.read())]).to.deep.equal([2]);
  });

  it("refuse bad arguments by name", () => {
    const t = zeros([2, 3]);
    const cases = [
      [() => t.slice(0, 1), /ranges\[0\] must be null or \[start, stop, step\?\]/],
      [() => t.slice(null, undefined), /ranges\[1\]/],
      [() => t.slice([0]), /ranges\[0\]/],
      [() => t.slice([0.5, 1]), /the start of ranges\[0\]/],
      [() => t.slice([0, NaN]), /the stop of ranges\[0\]/],
      [() => t.slice([0, 1, 0]), /the step of ranges\[0\]/],
      [() => t.slice(null, null, null), /3 arguments for a tensor with 2 axes/],
      [() => t.at(0, 3), /indices\[1\] must be inside an axis of length 3/],
      [() => t.at(-3), /indices\[0\]/],
      [() => t.at("0"), /indices\[0\] must be an integer/],
      [() => t.transpose(0, 0), /axes must be \[0, 1\] in some order/],
      [() => t.transpose([1, 0]), /axes\[0\] must be an integer/],
      [() => t.transpose(-1n, 0), /axes\[0\] must be an integer/],
      [() => t.reshape([4]), /6 elements but the shape \[4\]/],
      [() => t.reshape([4, -1]), /shape must be able to hold exactly 6/],
      [() => t.reshape([-1, -1]), /shape\[1\]/],
      [() => t.broadcastTo([3]), /2×3 does not broadcast/],
      [() => t.view({ shape: [2], strides: [1, 1] }), /strides must be a list of 1/],
      [() => t.view({ shape: [2], strides: [0.5] }), /strides\[0\]/],
      [() => t.view({ shape: [2], offset: -1 }), /offset must be/],
      [() => t.view({ shape: [2], stride: [1] }), /no option "stride"/],
    ];
    for (const [call, pattern] of cases) expect(call).to.throw(pattern).with.property("code");
  });
});
