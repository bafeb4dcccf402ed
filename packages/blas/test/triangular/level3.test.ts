import { symm, syr2k, syrk, trmm, trsm } from "@flow/blas";
import { repeat, scalar, tensor, when, zeros } from "@flow/gpu";
import { withWorkspace } from "@flow/gpu/internal";
import { expect } from "chai";
import { BOTH, describeOn } from "../../../../test/support/devices.js";
import {
  conjugate,
  isComplex,
  plus,
  realTypeOf,
  seeded,
  times,
} from "../../../../test/support/numbers.js";
import { triangleGemm } from "../../src/triangular/triangle-gemm.js";
import { dotOf, randomScalar, runsOn, slackFor } from "../level3/reference.js";
import {
  combined,
  isStored,
  mapped,
  matricesOf,
  matrixView,
  productOf,
  randomFlags,
  solutionOf,
  symmetricOf,
  triangleView,
  triangularOf,
  TYPES,
  typesOn,
} from "./reference.js";

/** Mostly small, with one beyond the first halving. */
function sizesFor(random, run) {
  const batch = run % 3 === 2 ? [2, 1, 3].slice(random.integer(0, 2)) : [];
  const n = run === 0 ? random.integer(65, 70) : random.pick([0, 1, 2, 7, 9, 33]);
  const shared = random() < 0.5 ? batch : batch.slice(1);
  return { batch, shared, n, width: run === 0 ? 19 : random.pick([0, 1, 3, 17]) };
}

const anyScalar = (random, dtype, run) =>
  randomScalar(random, dtype, { onDevice: run % 4 === 3, zero: run > 0 && random() < 0.2 });

describeOn(BOTH, "level 3 on triangles", (on) => {
  function property(title, check) {
    for (const dtype of typesOn(on)) {
      it(`${title}, in ${dtype}`, async () => {
        for (let run = 0; run < runsOn(on, 1, on.kind === "host" ? 9 : 4); run++) {
          const random = seeded(100 * run + TYPES.indexOf(dtype));
          await check({ random, dtype, run, ...sizesFor(random, run) });
        }
      });
    }
  }

  property(
    "trsm and trmm match plain loops",
    async ({ random, dtype, run, batch, shared, n, width }) => {
      for (const routine of [trsm, trmm]) {
        const options = randomFlags(random, "upper", "unit", "conjA");
        const A = await triangleView(random, dtype, [...shared, n, n], options);
        const B = await matrixView(random, dtype, [...batch, n, width]);
        const alpha = anyScalar(random, dtype, run);
        const triangles = matricesOf(A, batch).map((a) => triangularOf(a, options));
        const expected = matricesOf(B, batch)
          .flatMap((b, m) =>
            (routine === trsm ? solutionOf : productOf)(triangles[m], b, options.upper).flat(),
          )
          .map((value) => times(alpha.value, value));
        await on.device.run(routine(alpha.argument, A.view, B.view, options));
        B.mirror.expect(B.view, expected, 4 * slackFor(dtype, n));
        await B.mirror.verify(`${routine.name} ${run} ${JSON.stringify(options)}`);
      }
    },
  );

  property("symm matches plain loops", async ({ random, dtype, run, batch, shared, n, width }) => {
    const options = randomFlags(random, "upper", "hermitian");
    const A = await triangleView(random, dtype, [...shared, n, n], options);
    const B = await matrixView(random, dtype, [...batch, n, width]);
    const C = await matrixView(random, dtype, [...batch, n, width]);
    const [alpha, beta] = [0, 1].map(() => anyScalar(random, dtype, run));
    const [a, b] = [A, B].map((each) => matricesOf(each, batch));
    const expected = matricesOf(C, batch).flatMap((c, m) =>
      mapped(productOf(symmetricOf(a[m], options), b[m]), (sum, i, j) =>
        combined(alpha.value, sum, beta.value, c[i][j]),
      ).flat(),
    );
    await on.device.run(symm(alpha.argument, A.view, B.view, beta.argument, C.view, options));
    C.mirror.expect(C.view, expected, slackFor(dtype, n));
    await C.mirror.verify(`symm ${run}`);
  });

  property(
    "syrk and syr2k match plain loops",
    async ({ random, dtype, run, batch, shared, n, width }) => {
      for (const isPair of on.device.info.software ? [isComplex(dtype)] : [false, true]) {
        const options = randomFlags(random, "upper", "hermitian");
        const A = await matrixView(random, dtype, [...shared, n, width]);
        const B = isPair ? await matrixView(random, dtype, [...batch, n, width]) : A;
        const C = await triangleView(random, dtype, [...batch, n, n], options);
        const real = options.hermitian ? realTypeOf(dtype) : dtype;
        const [alpha, beta] = [isPair ? dtype : real, real].map((type) =>
          anyScalar(random, type, run),
        );
        const [a, b] = [A, B].map((each) => matricesOf(each, batch));
        const mirrored = options.hermitian ? conjugate : (value) => value;
        const term = (x, y) =>
          times(
            alpha.value,
            dotOf(
              width,
              (k) => x[k],
              (k) => mirrored(y[k]),
            ),
          );
        const expected = matricesOf(C, batch).flatMap((c, m) =>
          mapped(c, (old, i, j) => {
            if (!isStored(i, j, options.upper)) return old;
            const sum = plus(
              term(a[m][i], b[m][j]),
              isPair ? mirrored(term(a[m][j], b[m][i])) : [0, 0],
            );
            if (!options.hermitian || i !== j) return combined([1, 0], sum, beta.value, old);
            return [sum[0] + beta.value[0] * old[0], 0];
          }).flat(),
        );
        await on.device.run(
          isPair
            ? syr2k(alpha.argument, A.view, B.view, beta.argument, C.view, options)
            : syrk(alpha.argument, A.view, beta.argument, C.view, options),
        );
        C.mirror.expect(C.view, expected, 2 * slackFor(dtype, width));
        await C.mirror.verify(`${isPair ? "syr2k" : "syrk"} ${run} ${JSON.stringify(options)}`);
      }
    },
  );

  it("covers a triangle with blocks, each element once", async () => {
    const random = seeded(3);
    for (const n of on.kind === "host" ? [3, 4, 5, 8, 11, 12, 13, 16, 23, 29, 37] : [23]) {
      const upper = random() < 0.5;
      const A = await matrixView(random, "f32", [2, n, 3]);
      const B = await matrixView(random, "f32", [3, n]);
      const C = await triangleView(random, "f32", [2, n, n], { upper });
      const [a, [b]] = [matricesOf(A, [2]), matricesOf(B, [])];
      const expected = matricesOf(C, [2]).flatMap((c, m) =>
        mapped(c, (old, i, j) =>
          isStored(i, j, upper)
            ? plus(
                old,
                dotOf(
                  3,
                  (k) => a[m][i][k],
                  (k) => b[k][j],
                ),
              )
            : old,
        ).flat(),
      );
      await on.device.run(
        withWorkspace("blocks", (workspace) =>
          triangleGemm(1, A.view, B.view, 1, C.view, { upper, edge: 4 }, workspace),
        ),
      );
      C.mirror.expect(C.view, expected, slackFor("f32", 3));
      await C.mirror.verify(`n = ${n}`);
    }
  });

  it("keeps an infinity from the rows that do not depend on it", async () => {
    const A = tensor([
      [2, NaN],
      [1, 4],
    ]);
    const [x, y] = [tensor([2, Infinity]), tensor([2, Infinity])];
    await on.device.run([trsm(1, A, x), trmm(1, A, y)]);
    expect([...(await x.read()), ...(await y.read())]).to.eql([1, Infinity, 4, Infinity]);
  });

  it("reads the old values of whatever overlaps the output", async () => {
    const [A, B, C] = [0, 1, 2].map(() =>
      tensor([
        [2, 9],
        [4, 8],
      ]),
    );
    await on.device.run([trsm(1, A, A), trmm(B.at(0, 0), B, B), syr2k(1, C, C, C.at(0, 0), C)]);
    expect([...(await A.read())]).to.eql([1, 4.5, 0, -1.25]);
    expect([...(await B.read())]).to.eql([8, 36, 80, 200]);
    expect([...(await C.read())]).to.eql([174, 9, 168, 176]);
  });

  it("solves between two blocks of one matrix, in a loop and under a flag", async () => {
    const both = tensor([
      [2, 0, 8],
      [0, 4, 64],
    ]);
    const halve = trsm(1, both.slice(null, [0, 2]), both.at(null, 2));
    await on.device.run([repeat(halve, { times: 2 }), when(scalar(0, { dtype: "i32" }), halve)]);
    expect([...(await both.read())]).to.eql([2, 0, 2, 0, 4, 4]);
  });

  it("takes single elements", async () => {
    const [A, B] = [tensor([[4]]), tensor([[6]])];
    await on.device.run([trsm(2, A, B), syrk(1, B, 1, A)]);
    expect([await A.item(), await B.item()]).to.eql([13, 3]);
  });
});

describe("the arguments of level 3 on triangles", () => {
  const [square, tall, complex] = [zeros([3, 3]), zeros([4, 3]), zeros([3, 3], { dtype: "c64" })];
  const refusals = [
    [() => trsm(1, tall, tall), "trsm: A is 4×3 but must be a square matrix"],
    [
      () => trsm(1, square, tall),
      "A is 3×3 but B is 4×3; B must be a matrix of 3 rows. Did you mean B.T?",
    ],
    [() => trmm(1, square, zeros([4])), "B must have length 3"],
    [() => trsm(1, zeros([2, 3, 3]), square), "the leading axes of A must broadcast to those of B"],
    [() => trsm(1, square, square, { lower: true }), "lower"],
    [() => trsm(1, square, square, { upper: 1 }), "upper"],
    [() => trsm(1, square, zeros([3]).broadcastTo([3, 3])), "B overlaps itself"],
    [
      () => trsm(1, zeros([1, 1], { dtype: "f16" }), zeros([1], { dtype: "f16" })),
      "must be one of f32, f64, c64, c128",
    ],
    [() => symm(1, square, tall.T, 0, square), "C must be 3×4"],
    [() => syrk(1, tall, 0, square), "A must be a matrix of 3 rows. Did you mean A.T?"],
    [() => syr2k(1, square, tall.T, 0, square), "B must be 3×3"],
    [() => syr2k(1, square, undefined, 0, square), "B must be a tensor"],
    [
      () => syrk({ re: 1, im: 1 }, complex, 0, complex, { hermitian: true }),
      "alpha must be a real number or an f32 scalar",
    ],
    [
      () => syr2k(1, complex, complex, complex.at(0, 0), complex, { hermitian: true }),
      "beta must be a real",
    ],
  ];
  for (const [call, message] of refusals) {
    it(`says: ${message}`, () => expect(call).to.throw(message));
  }
});
