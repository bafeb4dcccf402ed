// JavaScript drops arguments that a function does not take. Every public function must say so.
import * as blas from "@flow/blas";
import * as classic from "@flow/blas/classic";
import * as io from "@flow/blas/io";
import * as lapack from "@flow/blas/lapack";
import { FlowError } from "@flow/core";
import * as gpu from "@flow/gpu";
import { expect } from "chai";
import { warningsOf } from "./support/warnings.js";

const { math, openDevice, tensor, zeros } = gpu;
const sparse = () => blas.fromTriplets({ shape: [2, 2], rows: [0], cols: [1], values: [3] });

const ARITHMETIC = ["sub", "div", "min", "max", "pow", "mod", "atan2"];
const BITWISE = ["bitAnd", "bitOr", "bitXor", "shiftLeft", "shiftRight"];

/** These refuse an argument that they cannot use, so they drop none. */
const REFUSING = [
  ...["add", "mul", ...ARITHMETIC, ...BITWISE].map((name) => `math.${name}`),
  ...["slice", "at", "transpose"].map((name) => `tensor.${name}`),
];

/** How many they take, where `length` does not tell: it leaves out those with a default. */
const COUNTS = {
  tensor: 2,
  zeros: 2,
  zerosLike: 2,
  eye: 2,
  scalar: 2,
  scan: 4,
  sort: 2,
  topk: 4,
  random: 3,
  openDevice: 1,
  listAdapters: 1,
  gemv: 6,
  gemm: 6,
  ger: 5,
  symv: 6,
  symm: 6,
  syrk: 5,
  syr2k: 6,
  trmv: 3,
  trsv: 3,
  trmm: 4,
  trsm: 4,
  potrf: 2,
  potrs: 3,
  getrf: 3,
  getrs: 4,
  ormqr: 4,
  gels: 4,
  syev: 3,
  gebsrmv: 6,
  gebsrmm: 6,
  parseMatrixMarket: 2,
  scatter: 4,
  "math.iota": 2,
  "math.take": 3,
  "tensor.read": 1,
  "device.capture": 2,
  "device.run": 2,
  "capture.run": 1,
};
const BINARY = ["lt", "le", "gt", "ge", "eq", "ne", "and", "or", ...ARITHMETIC, ...BITWISE];

function countOf(title, fn) {
  if (title in COUNTS) return COUNTS[title];
  if (!title.startsWith("math.") || fn.length > 1) return fn.length;
  return BINARY.includes(title.slice("math.".length)) ? 2 : 1;
}

const host = () => openDevice({ backend: "host" });
const HOLDERS = {
  "@flow/gpu": ["", () => ({ ...gpu })],
  math: ["math.", () => math],
  "@flow/blas": ["", () => ({ ...blas })],
  "@flow/blas/classic": ["classic.", () => ({ ...classic })],
  "@flow/blas/io": ["", () => ({ ...io })],
  "@flow/blas/lapack": ["", () => ({ ...lapack })],
  "a tensor": ["tensor.", () => zeros([2])],
  "a sparse matrix": ["matrix.", sparse],
  "a device": ["device.", host],
  "a capture": ["capture.", async () => (await host()).capture([])],
};

function functionsOf(holder) {
  const prototype = Object.getPrototypeOf(holder);
  const members = Object.getOwnPropertyDescriptors(
    prototype === Object.prototype ? holder : prototype,
  );
  return Object.keys(members).filter(
    (name) => name !== "constructor" && typeof members[name].value === "function",
  );
}

/** A warning comes before any check, so `args` need not make sense. */
async function outcomeOf(holder, name, args) {
  let refused = false;
  const warnings = await warningsOf(async () => {
    try {
      await holder[name](...args);
    } catch (error) {
      if (!(error instanceof FlowError)) throw error;
      refused = true;
    }
  });
  return { refused, warnings };
}

describe("an argument too many", () => {
  // Each message is given once, so these two come before the tests that provoke them all.
  it("is not warned of in an array's callback, or when it is undefined", async () => {
    const xs = [tensor([1]), tensor([2])];
    const warnings = await warningsOf(async () => {
      xs.map(math.abs);
      xs.map(math.not);
      xs.reduce(math.and);
      await Promise.all(xs.map(io.formatMatrixMarket));
      blas.copy(xs[0], xs[1], undefined);
    });
    expect(warnings).to.deep.equal([]);
  });

  it("changes no result, and is warned of once", async () => {
    const [A, x, y, device] = [sparse(), tensor([1, 10]), zeros([2]), await host()];
    const warnings = await warningsOf(async () => {
      for (let i = 0; i < 2; i++)
        await device.run(blas.gebsrmv(1, A, x, 0, y, {}, { transpose: true }));
    });
    expect([...(await y.read())]).to.deep.equal([30, 0]);
    expect(warnings).to.have.length(1);
    expect(warnings[0].message).to.match(/^gebsrmv takes 6 arguments/);
  });

  for (const [what, [prefix, make]] of Object.entries(HOLDERS)) {
    it(`is warned of or refused by every function of ${what}`, async () => {
      // The test above has used up the warning of gebsrmv.
      const names = functionsOf(await make()).filter((name) => prefix + name !== "gebsrmv");
      expect(names).not.to.have.length(0);
      for (const name of names) {
        const [title, holder] = [prefix + name, await make()];
        const count = countOf(title, holder[name]);
        const declared = Array(count).fill(title.startsWith("math.") ? 1 : null);
        const plain = await outcomeOf(holder, name, declared);
        expect(plain.warnings, `${title} with its own arguments`).to.deep.equal([]);
        const { refused, warnings } = await outcomeOf(await make(), name, [
          ...declared,
          { conj: true },
        ]);
        if (REFUSING.includes(title)) {
          expect(refused, title).to.equal(true);
        } else {
          expect(
            warnings.map(({ code }) => code),
            title,
          ).to.deep.equal(["IGNORED_ARGUMENT"]);
          expect(warnings[0].message).to.include(`${name} takes ${count || "no"} argument`);
        }
      }
    });
  }
});
