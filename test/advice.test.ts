// Each message that gives advice is provoked, and then its advice is followed.
import { gunzipSync, gzipSync } from "node:zlib";
import * as blas from "@flow/blas";
import * as classic from "@flow/blas/classic";
import { parseMatrixMarket } from "@flow/blas/io";
import { FlowError } from "@flow/core";
import {
  assign,
  kernel,
  math,
  openDevice,
  reduce,
  repeat,
  scalar,
  tensor,
  when,
  zeros,
} from "@flow/gpu";
import { expect } from "chai";
import { FLOAT_TYPES, isComplex, readElements } from "./support/numbers.js";

const TYPES = [...FLOAT_TYPES, "i32", "u32"];
const PAIRS = TYPES.flatMap((a) => TYPES.filter((b) => b !== a).map((b) => [a, b]));
const isInteger = (dtype) => !FLOAT_TYPES.includes(dtype);

const device = await openDevice({ backend: "host" });

const ones = (...shape) => tensor(Array(shape.reduce((a, b) => a * b)).fill(1), { shape });
const vectorOf = (dtype, ...values) =>
  tensor(isComplex(dtype) ? values.map((re) => ({ re, im: 0 })) : values, { dtype });
const sparseOf = (dtype) =>
  blas.fromTriplets({ shape: [1, 1], rows: [0], cols: [0], values: vectorOf(dtype, 3) });
const file = (kind, ...lines) => [`%%MatrixMarket ${kind}`, ...lines, ""].join("\n");

function messageOf(mistake) {
  try {
    mistake();
  } catch (error) {
    if (error instanceof FlowError) return error.message;
    throw error;
  }
  throw new Error(`Nothing was refused in ${mistake}`);
}

/** Runs code that a message quotes, as a user who pastes it does. */
function pasted(code, names) {
  const scope = { assign, math, scalar, zeros, ...names };
  // oxlint-disable-next-line no-implied-eval
  return new Function(...Object.keys(scope), `return ${code}`)(...Object.values(scope));
}

const quotedFormula = (message) => /math\.(?:cast\(.*?"\)|re\(\w+\))(?=[.,])/.exec(message)[0];

/** `tensors`, with the copies that `message` asks for in their places. */
async function withCopies(message, tensors) {
  const steps = [
    ...message.matchAll(/In place of (\S+), pass copy = (.*?\)), and first run (.*?\)\))\./g),
  ];
  expect(steps, message).not.to.have.length(0);
  const result = { ...tensors };
  for (const [, path, make, fill] of steps) {
    const names = { ...tensors, reads: tensors };
    const copy = pasted(make, names);
    await device.run(pasted(fill, { ...names, copy }));
    result[path.split(".").at(-1)] = copy;
  }
  return result;
}

async function resultOf(out, operationOn) {
  await device.run(operationOn(out));
  return [...(await out.read())];
}

/** The real parts of a formula of one axis. */
async function evaluate(formula, length = 1) {
  return resultOf(zeros([length], { dtype: "f64" }), (out) =>
    assign(out, math.cast(math.re(formula), "f64")),
  );
}

describe("advice on types", () => {
  const sample = (dtype) => (isInteger(dtype) ? 3 : ["f64", "c128"].includes(dtype) ? 0.1 : 0.5);

  for (const [name, compute] of Object.entries({ add: (a, b) => a + b, mul: (a, b) => a * b })) {
    it(`lets any two meet in math.${name}, and loses nothing`, async () => {
      for (const types of PAIRS) {
        const scales = ["c64,f32", "c128,f64"].includes(String(types.toSorted()));
        if (name === "mul" && scales) continue;
        const operands = types.map((dtype) => vectorOf(dtype, sample(dtype)));
        const message = messageOf(() => math[name](...operands));
        const strangers = /each (.*) operand/.exec(message)[1].split(" or ");
        const mended = operands.map((value) =>
          strangers.includes(value.dtype) ? pasted(quotedFormula(message), { value }) : value,
        );
        expect(await evaluate(math[name](...mended)), message).to.deep.equal([
          compute(...types.map(sample)),
        ]);
      }
    });
  }

  it("casts the mask of mul(gt(x, 0), x), and not x", async () => {
    const x = tensor([-1.5, 2.5]);
    const message = messageOf(() => math.mul(math.gt(x, 0), x));
    expect(message).to.include("each i32 operand");
    const mask = pasted(quotedFormula(message), { value: math.gt(x, 0) });
    expect(await evaluate(math.mul(mask, x), 2)).to.deep.equal([-0, 2.5]);
  });

  it("converts any expression to any out", async () => {
    for (const [from, to] of PAIRS) {
      const [expression, out] = [vectorOf(from, 3), zeros([1], { dtype: to })];
      const message = messageOf(() => assign(out, expression));
      await device.run(assign(out, pasted(quotedFormula(message), { expression })));
      expect(await readElements(out), message).to.deep.equal([[3, 0]]);
    }
  });

  it("leads to a type that the function takes", async () => {
    const REFUSED = {
      exp: ["i32"],
      log1p: ["c64", "c128"],
      bitOr: ["f32", "c64"],
      sqrt: ["u32"],
      floor: ["c128"],
      not: ["c64"],
    };
    for (const [name, types] of Object.entries(REFUSED)) {
      const call = (value) => (name === "bitOr" ? math.bitOr(value, 0) : math[name](value));
      for (const value of types.map((dtype) => vectorOf(dtype, 0))) {
        const mended = pasted(quotedFormula(messageOf(() => call(value))), { value });
        expect(await evaluate(call(mended))).to.deep.equal([
          name === "exp" || name === "not" ? 1 : 0,
        ]);
      }
    }
    const [x, value] = [vectorOf("f32", 2), vectorOf("i32", 3)];
    const exponent = pasted(quotedFormula(messageOf(() => math.pow(x, value))), { value });
    expect(await evaluate(math.pow(x, exponent))).to.deep.equal([8]);
  });

  it("makes room for a number that does not fit", async () => {
    for (const [dtype, number, sum] of [
      ["i32", 0.5, 3.5],
      ["i32", 2 ** 31, 2 ** 31 + 3],
      ["u32", -4, -1],
      ["f16", { re: 1, im: 1 }, 4],
    ]) {
      const value = vectorOf(dtype, 3);
      const mended = pasted(quotedFormula(messageOf(() => math.add(value, number))), { value });
      expect(await evaluate(math.add(mended, number))).to.deep.equal([sum]);
    }
  });

  it("makes copies that a dense routine takes", async () => {
    for (const types of PAIRS) {
      const [x, y] = types.map((dtype) => vectorOf(dtype, sample(dtype)));
      const mended = await withCopies(
        messageOf(() => blas.axpy(1, x, y)),
        { x, y },
      );
      await device.run(blas.axpy(1, mended.x, mended.y));
      expect(await readElements(mended.y)).to.deep.equal([
        [sample(types[0]) + sample(types[1]), 0],
      ]);
    }
  });

  it("mends the type of a vector beside a sparse matrix", async () => {
    for (const own of ["f32", "f64", "c64", "c128"]) {
      for (const other of TYPES.filter((dtype) => dtype !== own)) {
        const [A, x, y] = [sparseOf(own), vectorOf(other, 2), zeros([1], { dtype: own })];
        const wrongOutput = messageOf(() => blas.gebsrmv(1, A, y, 0, x));
        expect(wrongOutput).to.include(`Make y with { dtype: "${own}" }`);
        if (isComplex(other) && !isComplex(own)) continue;
        const mended = await withCopies(
          messageOf(() => blas.gebsrmv(1, A, x, 0, y)),
          { x },
        );
        await device.run(blas.gebsrmv(1, A, mended.x, 0, y));
        expect(await readElements(y)).to.deep.equal([[6, 0]]);
      }
    }
  });

  it("gives ways to multiply a real sparse matrix by a complex vector", async () => {
    const [A, x, y] = [sparseOf("f32"), tensor([{ re: 1, im: 2 }]), zeros([1], { dtype: "c64" })];
    const message = messageOf(() => blas.gebsrmv(1, A, x, 0, y));
    expect(message).to.match(/await A\.astype\("c64"\).*math\.re\(x\) and math\.im\(x\)/);
    const complex = await A.astype("c64");
    expect(await resultOf(y, () => blas.gebsrmv(1, complex, x, 0, y))).to.deep.equal([3, 6]);
    const [part, parts] = [zeros([1]), zeros([2, 1])];
    const steps = [math.re(x), math.im(x)].map((each, i) => [
      assign(part, each),
      blas.gebsrmv(1, A, part, 0, parts.at(i)),
    ]);
    expect(await resultOf(parts, () => steps)).to.deep.equal([3, 6]);
  });

  it("makes values that a sparse matrix takes", async () => {
    for (const dtype of [undefined, "f64"]) {
      const make = (values) =>
        blas.csr({ shape: [1, 1], rowPtr: [0, 1], colInd: [0], values, dtype });
      const given = vectorOf("i32", 3);
      const { values } = await withCopies(
        messageOf(() => make(given)),
        { values: given },
      );
      expect(await make(values).values.item()).to.equal(3);
    }
  });

  describe("in a kernel", () => {
    const make = (options) =>
      kernel({
        name: "k",
        wgsl: "fn main() {}",
        workgroupSize: 1,
        workgroups: 1,
        host: ({ x, y }) => y.set(x),
        ...options,
      });

    it("makes an input that WGSL takes", async () => {
      for (const x of ["f16", "f64", "c64", "c128"].map((dtype) => vectorOf(dtype, 3))) {
        const writes = { y: zeros([1]) };
        const reads = await withCopies(
          messageOf(() => make({ reads: { x }, writes })),
          { x },
        );
        expect(await resultOf(writes.y, () => make({ reads, writes }))).to.deep.equal([3]);
      }
    });

    it("passes a large integer exactly", async () => {
      for (const n of [2 ** 24 + 1, 2 ** 32 - 1, -(2 ** 24) - 1]) {
        const message = messageOf(() => make({ params: { n }, writes: { y: scalar() } }));
        const x = pasted(/scalar\(.*?\)/.exec(message)[0], { n });
        const y = zeros([1], { dtype: x.dtype });
        expect(await resultOf(y, () => make({ reads: { x }, writes: { y } }))).to.deep.equal([n]);
      }
    });
  });
});

describe("a hint at a transpose", () => {
  const CALLS = [
    [blas.gemm, { A: [4, 3], B: [2, 3], C: [4, 2] }],
    [blas.gemm, { A: [4, 3], B: [4, 3], C: [4, 4] }],
    [blas.gemm, { A: [4, 3], B: [4, 3], C: [3, 3] }],
    [blas.gemm, { A: [4, 3], B: [3, 2], C: [2, 4] }],
    [blas.gemm, { A: [5, 4, 3], B: [5, 2, 3], C: [5, 4, 2] }],
    [blas.gemm, { A: [6, 5, 3, 4], B: [3, 2], C: [6, 5, 4, 2] }],
    [blas.gemm, { A: [5, 4, 3], B: [3, 2], C: [5, 2, 4] }],
    [blas.gemv, { A: [4, 3], x: [4], y: [3] }],
    [(alpha, x, y, _, A) => blas.ger(alpha, x, y, A), { x: [3], y: [4], A: [4, 3] }],
    [
      (alpha, _, ...rest) => blas.gebsrmm(alpha, sparseOf("f32"), ...rest),
      { A: [1], B: [3, 1], C: [1, 3] },
    ],
  ];
  for (const [routine, shapes] of CALLS) {
    it(`fits ${JSON.stringify(shapes)}`, () => {
      const given = Object.fromEntries(
        Object.entries(shapes).map(([name, shape]) => [name, ones(...shape)]),
      );
      const call = ([a, b, c]) => routine(1, a, b, 0, c);
      const [, code] = /Did you mean (.*)\?/.exec(messageOf(() => call(Object.values(given))));
      expect(() =>
        call(Object.values({ ...given, [code[0]]: pasted(code, given) })),
      ).not.to.throw();
    });
  }

  it("is left out where it would not help", () => {
    expect(messageOf(() => blas.gemm(1, ones(4, 3), ones(2, 3), 0, ones(7, 7)))).not.to.include(
      "Did you",
    );
  });
});

describe("advice in words", () => {
  const [x, z, M] = [
    tensor([1, 2]),
    tensor([{ re: 3, im: 4 }]),
    tensor([1, 2, 3, 4], { shape: [2, 2] }),
  ];
  const assigned = async (out, formula) => (await device.run(assign(out, formula)), out);
  const read = async (t) => [...(await t.read())];
  const dense = (text, dtype = "f64") => read(parseMatrixMarket(text, { as: "dense", dtype }));
  const csr = (options) => blas.csr({ shape: [1, 1], rowPtr: [0, 1], colInd: [0], ...options });
  const one = file("matrix array real general", "1 1", "5");
  const wide = (rows, columns) =>
    file("matrix coordinate real general", `${rows} ${columns} 1`, "1 1 5");
  const both = (symmetry) => file(`matrix coordinate real ${symmetry}`, "2 2 2", "1 2 5", "2 1 5");
  const repeats = file("matrix coordinate integer general", "1 1 2", "1 1 2e9", "1 1 2e9");
  const complexFile = file("matrix array complex general", "1 1", "1 2");
  const transferred = (array) => (
    structuredClone(array.buffer, { transfer: [array.buffer] }),
    array
  );
  const longSum = (first, count) => math.add(first, ...Array(count).fill(1));

  // The advice, the mistake, the advice followed, and what that gives.
  const CASES = [
    [
      "assign the formula to one first",
      () => blas.copy(math.neg(ones(1)), zeros([1])),
      async () => {
        const x = await assigned(zeros([1]), math.neg(ones(1)));
        return resultOf(zeros([1]), (y) => blas.copy(x, y));
      },
      [-1],
    ],
    [
      "Compare scalars, such as those that reduce gives",
      () => when(math.lt(ones(2), 2), []),
      () => {
        const largest = scalar();
        return resultOf(zeros([1]), (y) => [
          reduce(largest, "max", ones(2)),
          when(math.lt(largest, 2), assign(y, 1)),
        ]);
      },
      [1],
    ],
    [
      'scalar(0, { dtype: "i32" })',
      () => repeat([], { until: x, max: 2 }),
      () =>
        resultOf(zeros([1]), (y) =>
          repeat(assign(y, math.add(y, 1)), { until: scalar(0, { dtype: "i32" }), max: 2 }),
        ),
      [2],
    ],
    [
      "Assign it to a new tensor first",
      () => M.T.reshape([4]),
      async () => read((await assigned(zeros([2, 2]), M.T)).reshape([4])),
      [1, 3, 2, 4],
    ],
    [
      "Assign a part of it to a tensor",
      () => math.add(longSum(x, 500), 1),
      async () => evaluate(math.add(await assigned(zeros([2]), longSum(x, 500)), 1), 2),
      [502, 503],
    ],
    [
      "Use math.abs first",
      () => reduce(scalar(), "max", z),
      () => resultOf(scalar(), (out) => reduce(out, "max", math.abs(z))),
      [5],
    ],
    [
      "Cast math.re, math.im or math.abs of it",
      () => math.cast(z, "i32"),
      () => evaluate(math.cast(math.im(z), "i32")),
      [4],
    ],
    [
      'Make out with { dtype: "i32" }',
      () => blas.amax(x, scalar()),
      () => resultOf(scalar(0, { dtype: "i32" }), (out) => blas.amax(x, out)),
      [1],
    ],
    [
      "size 1 on those to reduce",
      () => reduce(zeros([2]), "sum", M),
      () => resultOf(zeros([2, 1]), (out) => reduce(out, "sum", M)),
      [3, 7],
    ],
    [
      "pick one with at()",
      () => blas.asum(x, zeros([2])),
      () => resultOf(zeros([2]), (out) => blas.asum(x, out.at(1))),
      [0, 3],
    ],
    [
      "options come second",
      () => scalar({ dtype: "i32" }),
      () => read(scalar(0, { dtype: "i32" })),
      [0],
    ],
    [
      "flat list of 2 elements, each { re, im } or two numbers",
      () => zeros([2], { dtype: "c64" }).write([1, 2]),
      async () => {
        const t = zeros([2], { dtype: "c64" });
        await t.write([1, 0, 2, 0]);
        return read(t);
      },
      [1, 0, 2, 0],
    ],
    [
      "Copy the data before the transfer",
      () => tensor(transferred(Float32Array.of(1))),
      () => {
        const data = Float32Array.of(1);
        const copy = data.slice();
        transferred(data);
        return read(tensor(copy));
      },
      [1],
    ],
    [
      "slice, reshape or broadcastTo",
      () => blas.copy(x, zeros([2, 2])),
      () => resultOf(zeros([2, 2]), (y) => blas.copy(x.broadcastTo([2, 2]), y)),
      [1, 2, 1, 2],
    ],
    [
      "Use reshape or at()",
      () => blas.gemv(1, x, x, 0, zeros([1])),
      () => resultOf(zeros([1]), (y) => blas.gemv(1, x.reshape([1, 2]), x, 0, y)),
      [5],
    ],
    [
      "gemv for a vector",
      () => blas.gemm(1, M, x, 0, zeros([2])),
      () => resultOf(zeros([2]), (y) => blas.gemv(1, M, x, 0, y)),
      [5, 11],
    ],
    [
      "size 1 on the axes to repeat",
      () => blas.opTensor("add", 1, x, 1, scalar(1), 0, zeros([2, 3])),
      () =>
        resultOf(zeros([2, 3]), (C) =>
          blas.opTensor("add", 1, x.reshape([2, 1]), 1, scalar(1), 0, C),
        ),
      [2, 2, 2, 3, 3, 3],
    ],
    [
      "await A.toDense()",
      () => blas.gemv(1, sparseOf("f32"), ones(1), 0, ones(1)),
      async () => {
        const A = await sparseOf("f32").toDense();
        return resultOf(ones(1), (y) => blas.gemv(1, A, ones(1), 0, y));
      },
      [3],
    ],
    [
      "use gebsrmm",
      () => blas.gebsrmv(1, sparseOf("f32"), ones(1, 2), 0, ones(1, 2)),
      () => resultOf(ones(1, 2), (C) => blas.gebsrmm(1, sparseOf("f32"), ones(1, 2), 0, C)),
      [3, 3],
    ],
    [
      "use gebsrmv",
      () => blas.gebsrmm(1, sparseOf("f32"), ones(1), 0, ones(1)),
      () => resultOf(ones(1), (y) => blas.gebsrmv(1, sparseOf("f32"), ones(1), 0, y)),
      [3],
    ],
    [
      "Leave dtype out",
      () => csr({ values: ones(1), dtype: "f64" }),
      () => read(csr({ values: ones(1) }).values),
      [1],
    ],
    [
      'Pass a dtype, such as "f32"',
      () => csr({ values: Int32Array.of(3) }),
      () => read(csr({ values: Int32Array.of(3), dtype: "f32" }).values),
      [3],
    ],
    [
      'pass dtype: "c64"',
      () => csr({ values: [1, 2] }),
      () => read(csr({ values: [1, 2], dtype: "c64" }).values),
      [1, 2],
    ],
    [
      "Float64Array.from(colInd, Number)",
      () => csr({ values: [1], colInd: BigInt64Array.of(0n) }),
      () =>
        read(csr({ values: [1], colInd: Float64Array.from(BigInt64Array.of(0n), Number) }).values),
      [1],
    ],
    [
      "Use reshape([-1])",
      () => classic.asum(4, M, 1, scalar()),
      () => resultOf(scalar(), (out) => classic.asum(4, M.reshape([-1]), 1, out)),
      [10],
    ],
    [
      "the tensor that it is a view of",
      () => classic.asum(2, M.T.at(1), 1, scalar()),
      () => resultOf(scalar(), (out) => classic.asum(2, M.reshape([-1]).slice([1, null]), 2, out)),
      [6],
    ],
    [
      'assign(copy, math.conj(B)) first, and pass that copy with "T"',
      () => classic.gebsrmm("C", 1, 1, sparseOf("c64"), z, 1, 0, z, 1),
      async () => {
        const copy = await assigned(vectorOf("c64", 0), math.conj(z));
        return resultOf(vectorOf("c64", 0), (C) =>
          classic.gebsrmm("T", 1, 1, sparseOf("c64"), copy, 1, 0, C, 1),
        );
      },
      [9, -12],
    ],
    [
      "gunzipSync",
      () => parseMatrixMarket(gzipSync(one)),
      () => dense(gunzipSync(gzipSync(one))),
      [5],
    ],
    [
      "Pass its bytes",
      () => parseMatrixMarket(Buffer.from(`\ufeff${one}`, "utf16le").toString()),
      () => dense(Buffer.from(`\ufeff${one}`, "utf16le")),
      [5],
    ],
    ['Use "c64" or "c128"', () => dense(complexFile), () => dense(complexFile, "c64"), [1, 2]],
    ['Use "f64"', () => dense(repeats, "i32"), () => dense(repeats, "f64"), [4e9]],
    [
      'field must be "real"',
      () => dense(file("matrix array integer general", "1 1", "0.5")),
      () => dense(file("matrix array real general", "1 1", "0.5")),
      [0.5],
    ],
    [
      'symmetry must be "general"',
      () => dense(both("symmetric")),
      () => dense(both("general")),
      [0, 5, 5, 0],
    ],
    [
      'Read it as "sparse" with dtype "f64", and call toDense()',
      () => dense(wide(1, 2 ** 26 + 1), "i32"),
      async () =>
        read((await parseMatrixMarket(wide(1, 2 ** 26 + 1), { dtype: "f64" }).toDense()).at(0, 0)),
      [5],
    ],
    [
      'Read it as "sparse".',
      () => dense(wide(1e5, 1e5)),
      () => read(parseMatrixMarket(wide(1e5, 1e5)).values),
      [5],
    ],
  ];

  for (const [advice, mistake, followed, wanted] of CASES) {
    it(advice, async () => {
      expect(messageOf(mistake)).to.include(advice);
      expect(await followed()).to.deep.equal(wanted);
    });
  }

  it("does not offer a sparse reading that would be refused too", () => {
    expect(messageOf(() => parseMatrixMarket(wide(1e9, 2)))).to.include("the limit is");
    expect(messageOf(() => dense(wide(1e9, 2)))).not.to.include("sparse");
  });
});
