// Each limit on the indexing operations, factorisations and solvers is met before any work is done.
import { fromTriplets, symm } from "@flow/blas";
import { gels, getrf, ormqr, potrf, syev } from "@flow/blas/lapack";
import { gmres } from "@flow/blas/solvers";
import { eye, math, scatter, sort, topk, zeros } from "@flow/gpu";
import { expect } from "chai";
import { BOTH, describeOn, PLAIN_GPU } from "./support/devices.js";

// A tensor takes no memory until it is used.
const integers = (...shape) => zeros(shape, { dtype: "i32" });
const repeated = (...shape) => zeros([]).broadcastTo(shape);

function expectRefusals(on, cases) {
  for (const [make, message] of cases) {
    it(`is refused with ${message}`, () => {
      expect(() => on.device.capture(make()))
        .to.throw(message)
        .with.property("code", "LIMIT_EXCEEDED");
    });
  }
}

describeOn(BOTH, "work with over 2³¹ − 1 elements", (on) => {
  const [long, wide] = [2 ** 20, 2 ** 16];
  const empty = fromTriplets({ shape: [2 ** 22, 2 ** 22], rows: [], cols: [], values: [] });
  const table = math.add(math.iota([wide, 1], 0), math.iota([wide]));
  expectRefusals(on, [
    [() => eye(50_000), /^eye: .* 2500000000 elements/],
    [() => scatter(zeros([4, long]), integers(long), 1), /^scatter: the shape 1048576×1048576/],
    [() => topk(integers(wide, 1), integers(wide, 1), table), /^topk: the shape 65536×65536/],
    [
      () => gels(repeated(long, 1), repeated(long, 1), zeros([4096, 1, 1])),
      /^gels: it needs a workspace of 4096×1048576×1, .* limit is 2147483647/,
    ],
    [
      () => gmres(empty, zeros([2 ** 22]), zeros([2 ** 22]), { restart: 600 }),
      /^gmres: it needs a workspace of 600×4194304/,
    ],
  ]);
});

describeOn(PLAIN_GPU, "work past the limit for one tensor", (on) => {
  const n = 6000;
  expectRefusals(on, [
    [() => sort(zeros([2 ** 25 + 1])), /^sort: .* 134217732 bytes/],
    [() => sort(zeros([2 ** 25 + 2], { dtype: "f16" })), /^sort: .*workspace.* 134217736 bytes/],
    [() => potrf(zeros([n, n])), /^potrf: .* 144000000 bytes/],
    [() => getrf(zeros([n, n]), integers(n)), /^getrf: .* 144000000 bytes/],
    [() => syev(repeated(n, n), zeros([n])), /^syev: .*workspace.* 144000000 bytes/],
    [() => symm(1, repeated(n, n), zeros([n, 2]), 0, zeros([n, 2])), /^symm: .*workspace/],
    [() => ormqr(repeated(n * n, 2), zeros([2]), zeros([n * n])), /^ormqr: /],
  ]);
});
