import { runInNewContext } from "node:vm";
import { eye, openDevice, scalar, tensor, zeros, zerosLike } from "@flow/gpu";
import { expect } from "chai";
import { rejection, skipOutsideNode } from "../../../../test/support/devices.js";

const ARRAYS = {
  f16: Float32Array,
  f32: Float32Array,
  f64: Float64Array,
  c64: Float32Array,
  c128: Float64Array,
  i32: Int32Array,
  u32: Uint32Array,
};

function refuses(code, pattern, call) {
  expect(call).to.throw(pattern).with.property("code", code);
}

function detach(array) {
  structuredClone(array.buffer, { transfer: [array.buffer] });
  return array;
}

describe("making tensors", () => {
  it("checks the arguments of zerosLike and eye", () => {
    expect(zerosLike(zeros([2]), { dtype: "i32" })).to.deep.include({ dtype: "i32", shape: [2] });
    expect(eye(0)).to.deep.include({ dtype: "f32", shape: [0, 0] });
    refuses("INVALID_ARGUMENT", /zerosLike: t must be a tensor/, () => zerosLike([2, 2]));
    refuses("INVALID_ARGUMENT", /eye: n must be an integer/, () => eye([2, 2]));
    refuses("LIMIT_EXCEEDED", /eye/, () => eye(100_000));
  });

  for (const [dtype, Kind] of Object.entries(ARRAYS)) {
    it(`works in ${dtype}`, async () => {
      const parts = dtype.startsWith("c") ? 2 : 1;
      const rows = [
        [1, 2, 3, 4],
        [5, 6, 7, 8],
      ];
      const t = tensor(rows, { dtype });
      expect(t).to.deep.include({ dtype, shape: [2, 4 / parts], strides: [4 / parts, 1] });
      expect(t).to.include({ offset: 0, size: 8 / parts });
      expect(await t.read()).to.deep.equal(Kind.from(rows.flat()));
      expect(await zeros([2, 3], { dtype }).read()).to.deep.equal(new Kind(6 * parts));
      expect(zerosLike(t.T)).to.deep.include({ dtype, shape: t.T.shape, strides: [2, 1] });
      expect(await zerosLike(t).read()).to.deep.equal(new Kind(8));
      const identity = parts === 2 ? [1, 0, 0, 0, 0, 0, 1, 0] : [1, 0, 0, 1];
      expect(await eye(2, { dtype }).read()).to.deep.equal(Kind.from(identity));
      expect(await tensor([], { dtype }).read()).to.deep.equal(new Kind(0));
      expect(await scalar(7, { dtype }).item()).to.deep.equal(parts === 2 ? { re: 7, im: 0 } : 7);
    });
  }

  it("takes the type from a typed array or from { re, im }, and otherwise f32", async () => {
    const kinds = [Float64Array, Int32Array, Uint32Array, Float32Array, Uint8Array, Int16Array];
    const made = kinds.map((Kind) => tensor(Kind.of(1, 200)));
    expect(made.map(({ dtype }) => dtype).join()).to.equal("f64,i32,u32,f32,f32,f32");
    for (const t of made) expect([...(await t.read())]).to.deep.equal([1, 200]);
    const z = tensor([{ re: 1, im: 2 }]);
    expect([z.dtype, z.shape, await z.item()]).to.deep.equal(["c64", [1], { re: 1, im: 2 }]);
    expect([scalar().shape, await scalar().item()]).to.deep.equal([[], 0]);
  });

  it("rounds to f16 once, to even", async () => {
    const data = [1 + 2 ** -11, 1 + 2 ** -11 + 2 ** -40, 65519, 65520, -(2 ** -25), NaN];
    const halves = await tensor(Float64Array.from(data), { dtype: "f16" }).read();
    expect([...halves]).to.deep.equal([1, 1 + 2 ** -10, 65504, Infinity, -0, NaN]);
  });

  it("copies its data and its shape, and cannot be altered from outside", async () => {
    const [data, shape] = [Float32Array.of(1, 2), [2, 1]];
    const t = tensor(data, { shape });
    data[0] = shape[0] = 9;
    (await t.read()).fill(8);
    expect(() => Object.assign(t, { shape: [1, 2] })).to.throw(TypeError);
    expect([t.shape, ...(await t.read())]).to.deep.equal([[2, 1], 1, 2]);
  });

  it("takes shared and offset arrays, rows of typed arrays, and arrays of another realm", async () => {
    const shared = new Float32Array(new SharedArrayBuffer(24), 8, 3);
    shared.set([1, 2, 3]);
    const foreign = runInNewContext("Float32Array.of(1, 2, 3)");
    for (const data of [shared, Float32Array.of(9, 1, 2, 3).subarray(1), [shared], foreign]) {
      expect([...(await tensor(data).read())]).to.deep.equal([1, 2, 3]);
    }
    for (const into of [shared, foreign]) {
      expect(await tensor([4, 5, 6]).read({ into })).to.equal(into);
      expect([...into]).to.deep.equal([4, 5, 6]);
    }
  });

  it("gives zeros no memory, even to read one", async function () {
    skipOutsideNode(this);
    const before = process.memoryUsage().arrayBuffers;
    const huge = zeros([2 ** 31 - 1], { dtype: "f64" });
    expect(await huge.at(-1).item()).to.equal(0);
    expect(process.memoryUsage().arrayBuffers - before).to.be.below(2 ** 24);
    expect([...(await huge.slice([0, 2]).read({ into: Float64Array.of(1, 2) }))]).to.eql([0, 0]);
  });
});

describe("tensors refuse", () => {
  it("data that is ragged, detached, endless or no numbers", () => {
    const endless = [];
    endless.push(endless);
    const cases = [
      [[[1, 2], [3]], /data\[1\] must be a list of 2/],
      [[[1], 2], /data\[1\] must be a list of 1/],
      [[1, [2]], /data\[1\] must be a number/],
      [[1, undefined], /data\[1\] must be a number.* undefined/],
      [Array(3), /data\[0\] must be a number/],
      [["1"], /data\[0\] must be a number.* "1"/],
      [[{ re: 1, im: 0 }, 2], /data\[1\] must be { re, im }/],
      [BigInt64Array.of(1n), /data\[0\] must be a number.* 1n/],
      [detach(new Float32Array(2)), /data is detached/],
      [[detach(new Float32Array(2))], /data is detached/],
      [endless, /data must be at most 64 deep/],
      ...[undefined, null, "12", new ArrayBuffer(4), new Set([1]), tensor([1])].map((data) => [
        data,
        /data must be a number, { re, im }, a typed array or a list/,
      ]),
    ];
    for (const [data, pattern] of cases) {
      refuses("INVALID_ARGUMENT", pattern, () => tensor(data));
      refuses("INVALID_ARGUMENT", /write: .*data/, () => zeros([2]).write(data));
    }
  });

  it("numbers that their type cannot hold", () => {
    for (const [dtype, value] of [
      ["i32", 1.5],
      ["i32", 2 ** 31],
      ["u32", -1],
      ["u32", NaN],
    ]) {
      refuses("INVALID_ARGUMENT", /data\[1\] must be an integer/, () =>
        tensor([0, value], { dtype }),
      );
    }
    refuses("INVALID_ARGUMENT", /even length/, () => tensor([1, 2, 3], { dtype: "c64" }));
    refuses("INVALID_ARGUMENT", /for the type f32/, () =>
      scalar({ re: 1, im: 1 }, { dtype: "f32" }),
    );
  });

  it("sizes that are NaN, negative, fractional or huge", () => {
    const makers = [
      (shape) => zeros(shape),
      (shape) => tensor([1], { shape }),
      (shape) => scalar().reshape(shape),
      (shape) => scalar().broadcastTo(shape),
      (shape) => scalar().view({ shape }),
    ];
    for (const make of makers) {
      for (const length of [NaN, -2, 1.5, Infinity, 2 ** 53, "1", 1n, null, undefined]) {
        refuses("INVALID_ARGUMENT", /shape\[1\] must be an integer/, () => make([1, length]));
      }
      refuses("INVALID_ARGUMENT", /shape must be a list/, () => make(1));
      refuses("LIMIT_EXCEEDED", /2147483648 elements.* 2147483647/, () => make([2 ** 16, 2 ** 15]));
      refuses("LIMIT_EXCEEDED", /2147483648 elements/, () => make([0, 2 ** 31]));
      refuses("LIMIT_EXCEEDED", /100000 axes.* 64/, () => make(Array(1e5).fill(1)));
    }
    refuses("SHAPE_MISMATCH", /3 f32 elements.*2×2/, () => tensor([1, 2, 3], { shape: [2, 2] }));
  });

  it("misspelt options, and a value in place of the options", async () => {
    refuses("INVALID_ARGUMENT", /dtype must be one of/, () => zeros([1], { dtype: "float32" }));
    refuses("INVALID_ARGUMENT", /no option "type"/, () => tensor([1], { type: "f64" }));
    refuses("INVALID_ARGUMENT", /name must be a string/, () => scalar(1, { name: 5 }));
    refuses("INVALID_ARGUMENT", /options come second/, () => scalar({ dtype: "i32" }));
    for (const options of ["f64", null, [2, 2], new Map([["dtype", "f64"]])]) {
      refuses("INVALID_ARGUMENT", /options must be an object/, () => tensor([1], options));
    }
    const device = await openDevice({ backend: "host" });
    const error = await rejection(device.run([], AbortSignal.abort()));
    expect(error.message).to.match(/options must be an object with any of signal.* AbortSignal/);
  });

  it("an array to read into that does not fit, or is taken away meanwhile", async () => {
    const t = tensor([1, 2]);
    const cases = [
      [new Float64Array(2), /into must be a Float32Array/],
      [[0, 0], /into must be a Float32Array/],
      [new Float32Array(3), /into.length must be 2/],
      [detach(new Float32Array(2)), /into is detached/],
    ];
    for (const [into, pattern] of cases) {
      expect((await rejection(t.read({ into }))).message).to.match(pattern);
    }
    const into = new Float32Array(2);
    const reading = t.read({ into });
    detach(into);
    expect((await rejection(reading)).message).to.match(/into is detached/);
    expect((await rejection(t.item())).code).to.equal("SHAPE_MISMATCH");
  });

  it("a write of another shape, or to a view with repeats, and lose nothing", async () => {
    const t = tensor([1, 2, 3, 4, 5, 6], { shape: [2, 3] });
    refuses("SHAPE_MISMATCH", /data is \[5\] but the tensor is 2×3/, () =>
      t.write([0, 0, 0, 0, 0]),
    );
    refuses("SHAPE_MISMATCH", /data is 3×2/, () => t.write([0, 0, 0].map(() => [0, 0])));
    refuses("INVALID_ARGUMENT", /data\[5\]/, () => t.write([0, 0, 0, 0, 0, "0"]));
    refuses("OVERLAPPING_OUTPUT", /overlaps itself/, () =>
      t.at(0, 0).broadcastTo([2]).write([0, 0]),
    );
    expect([...(await t.read())]).to.deep.equal([1, 2, 3, 4, 5, 6]);
  });

  it("every use of any view after dispose, but finish what came before", async () => {
    const t = tensor([1, 2], { name: "gone" });
    const view = t.at(1);
    const earlier = t.read();
    view[Symbol.dispose]();
    t.dispose();
    expect([...(await earlier)]).to.deep.equal([1, 2]);
    for (const use of [() => t.write([1, 2]), () => t.T, () => t.slice(null), () => t.at(0)]) {
      refuses("DISPOSED", /gone has been disposed/, use);
    }
    expect((await rejection(t.read())).code).to.equal("DISPOSED");
    expect((await rejection(view.item())).code).to.equal("DISPOSED");
  });
});
