import { expect } from "chai";
import { wgslReducer, wordsOf } from "../../src/backends/webgpu/numbers/index.js";
import { assertEach, flush, formats, landmarks, seeded } from "./cases.js";
import { arrayOf, describeOnAdapter, load, runShader, store } from "./shader.js";

/** One workgroup a list. Accumulators meet in workgroup memory, as words, and in both orders. */
async function reduceEach(name, type, lists) {
  const reducer = wgslReducer(name, type);
  const resultType = name.startsWith("arg") ? "i32" : type;
  const words = reducer.toWords("mine");
  expect(words).to.have.lengthOf(reducer.words);
  let total = 0;
  const starts = Uint32Array.of(0, ...lists.map((list) => (total += list.length)));
  const result = await runShader({
    declarations: `var<workgroup> partial: array<${reducer.type}, 64>;`,
    body: `
      var mine: ${reducer.type} = ${reducer.identity};
      let start = starts[group.x];
      for (var at = thread; start + at < starts[group.x + 1]; at += 64) {
        let value = ${load(type, "values", "(start + at)")};
        mine = ${reducer.add("mine", "value", "at")};
      }
      partial[thread] = ${reducer.fromWords(words)};
      workgroupBarrier();
      if thread != 0 { return; }
      for (var other = 1; other < 64; other++) {
        let first = select(mine, partial[other], other % 2 == 0);
        let second = select(partial[other], mine, other % 2 == 0);
        mine = ${reducer.merge("first", "second")};
      }
      let result = ${reducer.finish("mine")};
      ${store(resultType, "result", "group.x")}`,
    inputs: { starts, values: arrayOf[type].from(lists.flat()) },
    outputWords: lists.length * wordsOf(resultType),
    groups: lists.length,
  });
  return new arrayOf[resultType](result);
}

const integerRanges = { i32: [-(2 ** 31), 2 ** 31 - 1], u32: [0, 2 ** 32 - 1] };

/** Empty, constant and mixed lists, and small integers with ties and a few odd values among them. */
function listsOf(type) {
  const random = seeded(1);
  const marks = type in formats ? landmarks(type) : [0, 1, -1, ...integerRanges[type]];
  const sprinkled = (length) => {
    const odd = [random.pick(marks), random.pick(marks)];
    const draw = () => (random.between(0, 50) ? random.between(-9, 9) : random.pick(odd));
    return Array.from({ length }, draw);
  };
  return [
    [],
    ...marks.flatMap((mark) => [[mark], Array(130).fill(mark)]),
    ...marks.flatMap((mark) => [0, Infinity, NaN].map((other) => [other, mark])),
    ...Array.from({ length: 100 }, () => sprinkled(random.between(1, 300))),
  ].map((list) => Array.from(arrayOf[type].from(list)));
}

function positionOf(extreme, list) {
  return Number.isNaN(extreme) ? list.findIndex(Number.isNaN) : list.indexOf(extreme);
}

/** Math.hypot, except that NaN wins over infinity. */
function norm(list) {
  return list.some(Number.isNaN) ? NaN : Math.hypot(...list);
}

describeOnAdapter("reducers in WGSL", () => {
  for (const type of Object.keys(arrayOf)) {
    const lists = listsOf(type);
    const [lowest, highest] = integerRanges[type] ?? [-Infinity, Infinity];
    const min = (list) => Math.min(highest, ...list);
    const max = (list) => Math.max(lowest, ...list);
    const argmin = (list) => positionOf(min(list), list);
    const argmax = (list) => positionOf(max(list), list);

    for (const [name, reference] of Object.entries({ min, max, argmin, argmax })) {
      it(`${type} ${name}`, async () => {
        assertEach(name, [lists], await reduceEach(name, type, lists), reference);
      });
    }

    it(`${type} sum`, async () => {
      // These sums are the same in any order.
      const exact = (x) => !Number.isFinite(x) || (Number.isInteger(x) && Math.abs(x) <= 100);
      const chosen = type in formats ? lists.filter((list) => list.every(exact)) : lists;
      const sum = (list) => arrayOf[type].of(list.reduce((total, x) => total + x, 0))[0];
      const equal = (actual, expected) => actual === expected || Object.is(actual, expected);
      assertEach("sum", [chosen], await reduceEach("sum", type, chosen), sum, equal);
    });
  }

  for (const [type, { fraction, lowest, highest }] of Object.entries(formats)) {
    it(`${type} norm neither overflows nor underflows on the way`, async () => {
      const random = seeded(2);
      const spread = (top, width) =>
        Array.from(
          { length: 150 },
          () => random.uniform(-1, 1) * 2 ** (top - random.between(0, width)),
        );
      const scaled = Array.from({ length: 400 }, () =>
        spread(random.between(lowest - 20, highest - 4), random.pick([0, 30, highest])),
      );
      const lists = [...listsOf(type), [2e20], [2e-28], ...scaled].map((list) =>
        type === "f32" ? list.map(Math.fround).map(flush) : list,
      );
      const close = (actual, expected) =>
        Object.is(actual, expected) ||
        Math.abs(actual - expected) / Math.max(expected, 2 ** lowest) <= 16 * 2 ** -fraction;
      const reference = (list) => arrayOf[type].of(norm(list))[0];
      assertEach("norm", [lists], await reduceEach("norm", type, lists), reference, close);
    });
  }
});
