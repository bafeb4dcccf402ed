import { ger, rot, symv, trmv, trsv } from "@flow/blas";
import * as classic from "@flow/blas/classic";
import { assign, math, tensor, zeros } from "@flow/gpu";
import { expect } from "chai";
import { BOTH, describeOn } from "../../../../test/support/devices.js";
import { seeded } from "../../../../test/support/numbers.js";
import { placesIn } from "../../src/triangular/packed.js";
import { randomScalar, runsOn, slackFor } from "../level3/reference.js";
import {
  combined,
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

const asVectors = ({ view }) => view.at(...view.shape.slice(1).map(() => null), 0);

describeOn(BOTH, "level 2 on triangles", (on) => {
  function property(title, check) {
    for (const dtype of typesOn(on)) {
      it(`${title}, in ${dtype}`, async () => {
        for (let run = 0; run < runsOn(on, 1, 6); run++) {
          const random = seeded(100 * run + TYPES.indexOf(dtype));
          // The largest spans several of a GPU's tiles both ways.
          const n = [67, 0, 1, 9, on.kind === "host" ? 65 : 300, 64][run % 6];
          const batch = run % 2 === 0 && n < 300 ? [2] : [];
          await check({ random, dtype, run, n, batch, shared: random() < 0.5 ? batch : [] });
        }
      });
    }
  }

  property("symv matches plain loops", async ({ random, dtype, run, n, batch, shared }) => {
    const options = { upper: random() < 0.5, hermitian: run % 4 < 2 };
    const A = await triangleView(random, dtype, [...shared, n, n], options);
    const x = await matrixView(random, dtype, [...batch, n, 1]);
    const y = await matrixView(random, dtype, [...batch, n, 1]);
    const [alpha, beta] = [0, 1].map(() =>
      randomScalar(random, dtype, { onDevice: run % 3 === 1 }),
    );
    const [a, b] = [A, x].map((each) => matricesOf(each, batch));
    const expected = matricesOf(y, batch).flatMap((old, m) =>
      productOf(symmetricOf(a[m], options), b[m]).map(([sum], i) =>
        combined(alpha.value, sum, beta.value, old[i][0]),
      ),
    );
    await on.device.run(
      symv(alpha.argument, A.view, asVectors(x), beta.argument, asVectors(y), options),
    );
    y.mirror.expect(y.view, expected, slackFor(dtype, n));
    await y.mirror.verify(`symv ${run}`);
  });

  property("trmv and trsv match plain loops", async ({ random, dtype, run, n, batch, shared }) => {
    for (const routine of on.device.info.software && dtype !== "f32" ? [trmv] : [trmv, trsv]) {
      const options = randomFlags(random, "upper", "unit", "conjA");
      const A = await triangleView(random, dtype, [...shared, n, n], options);
      const x = await matrixView(random, dtype, [...batch, n, 1]);
      const triangles = matricesOf(A, batch).map((a) => triangularOf(a, options));
      const expected = matricesOf(x, batch).flatMap((b, m) =>
        (routine === trsv ? solutionOf : productOf)(triangles[m], b, options.upper).flat(),
      );
      await on.device.run(routine(A.view, asVectors(x), options));
      x.mirror.expect(x.view, expected, 4 * slackFor(dtype, n));
      await x.mirror.verify(`${routine.name} ${run} ${JSON.stringify(options)}`);
    }
  });

  it("keeps an infinity from the rows that do not depend on it", async () => {
    const [A, x] = [tensor([1]).broadcastTo([70, 70]), tensor([...Array(69).fill(1), Infinity])];
    await on.device.run(trmv(A, x));
    expect([...(await x.read())]).to.eql([...Array(69).keys(), Infinity].map((i) => i + 1));
  });

  it("solves with a long band in the room that the band takes", async () => {
    // As a matrix, the longer would have more elements than a tensor can. Both take several dispatches.
    const n = on.kind === "host" || !on.device.info.software ? 47_000 : 8200;
    const [band, x] = [zeros([n, 2]), zeros([n])];
    await on.device.run([
      assign(band, tensor([1, -1])),
      assign(x, 1),
      classic.tbsv("L", "N", "N", n, 1, band.reshape([-1]), 2, x, 1),
    ]);
    expect((await x.read()).every((value, i) => value === i + 1)).to.equal(true);
  });

  it("finds the row and the column of each packed element", async () => {
    const n = 300;
    const [size, found] = [(n * (n + 1)) / 2, zeros([(n * (n + 1)) / 2], { dtype: "u32" })];
    const [row, column] = placesIn({ size });
    await on.device.run(assign(found, math.add(math.mul(column, n), row)));
    const wanted = [...Array(n * n).keys()].filter((at) => at % n <= at / n);
    expect((await found.read()).every((at, i) => at === wanted[i])).to.equal(true);
  });

  it("ger takes a batch, and conjugates y", async () => {
    const complex = (shape, ...numbers) =>
      tensor(Float32Array.from(numbers), { dtype: "c64", shape });
    const [x, y, A] = [
      complex([2, 1], 1, 1, 2, 0),
      complex([2], 0, 1, 3, 0),
      zeros([2, 1, 2], { dtype: "c64" }),
    ];
    await on.device.run(ger(2, x, y, A, { conjY: true }));
    expect([...(await A.read())]).to.eql([2, -2, 6, 6, 0, -4, 12, 0]);
  });

  it("rot takes a complex sine", async () => {
    const [x, y] = [
      { re: 1, im: 2 },
      { re: 3, im: 4 },
    ].map((z) => tensor([z], { dtype: "c64" }));
    await on.device.run(rot(x, y, 2, { re: 0, im: 1 }));
    expect([await x.item(), await y.item()]).to.eql([
      { re: -2, im: 7 },
      { re: 4, im: 9 },
    ]);
  });
});
