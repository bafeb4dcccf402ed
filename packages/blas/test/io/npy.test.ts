// The files in npy/ were written by NumPy 2.4.6, with the script beside them.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { fromTriplets, scal } from "@flow/blas";
import { formatNpy, parseMatrixMarket, parseNpy } from "@flow/blas/io";
import { FlowError } from "@flow/core";
import { tensor, zeros } from "@flow/gpu";
import { expect } from "chai";
import fc from "fast-check";
import { BOTH, describeOn, rejection } from "../../../../test/support/devices.js";
import { awkwardView, readElements, seeded } from "../../../../test/support/numbers.js";

const fixture = (name) => readFileSync(new URL(`npy/${name}.npy`, import.meta.url));
const contentsOf = async (t) => [t.dtype, t.shape, [...(await t.read())]];
const counting = Array.from({ length: 24 }, (_, i) => i);
const reals = counting.map((i) => i / 4 - 1);

const FILES = {
  "f16-big-fortran-v3": ["f16", [2, 3, 4], reals],
  f32: ["f32", [2, 3, 4], reals],
  "f64-big-v2": ["f64", [2, 3, 4], reals],
  "c64-big-fortran": ["c64", [2, 3, 4], counting.flatMap((i) => [reals[i], i])],
  "c128-scalar": ["c128", [], [1.5, -2]],
  "i32-fortran": ["i32", [2, 3, 4], counting.map((i) => i - 5)],
  "u32-empty": ["u32", [0, 3], []],
  "f16-special": ["f16", [5], [-0, Infinity, NaN, 2 ** -24, 65504]],
  i64: ["i32", [2], [0, 1]],
  "i64-big-fortran": ["i32", [2, 2], [-(2 ** 31), -1, 7, 2 ** 31 - 1]],
  u64: ["u32", [2], [0, 2 ** 32 - 1]],
  "i16-big": ["i32", [2], [-300, 2]],
  u16: ["u32", [2], [65535, 2]],
  i8: ["i32", [2], [-128, 127]],
  u8: ["u32", [2], [255, 1]],
  bool: ["i32", [2], [1, 0]],
};

/** A file of version 2.0 with this header, and the f32 numbers 1 and 2. */
function fileWith(header, length = header.length) {
  const [size, data] = [Uint32Array.of(length), Float32Array.of(1, 2)].map((a) =>
    Buffer.from(a.buffer),
  );
  return Buffer.concat([Buffer.from("\x93NUMPY\x02\0", "latin1"), size, Buffer.from(header), data]);
}

const headed = ({ descr = "'<f4'", order = "False", shape = "(2,)" }) =>
  fileWith(`{'descr': ${descr}, 'fortran_order': ${order}, 'shape': ${shape}, }\n`);

describe("parseNpy", () => {
  for (const [name, contents] of Object.entries(FILES)) {
    it(`reads NumPy's ${name}`, async () => {
      expect(await contentsOf(parseNpy(fixture(name)))).to.deep.equal(contents);
    });
  }

  it("packs a column-major array by rows", () => {
    expect(parseNpy(fixture("i32-fortran")).strides).to.deep.equal([12, 4, 1]);
  });

  it("copies from any view at any offset, and leaves the bytes as they are", async () => {
    const file = fixture("f64-big-v2");
    const whole = new Uint8Array(new SharedArrayBuffer(file.length + 9));
    whole.set(file, 3);
    const t = parseNpy(new DataView(whole.buffer, 3, file.length));
    expect([...whole.subarray(3, 3 + file.length)]).to.deep.equal([...file]);
    whole.fill(0);
    expect(await contentsOf(t)).to.deep.equal(FILES["f64-big-v2"]);
    expect(parseNpy(Uint8Array.from(file).buffer).size).to.equal(24);
  });

  it("reads the first of several arrays in one file, as NumPy does", async () => {
    const both = Buffer.concat([fixture("f32"), fixture("i64")]);
    expect(await contentsOf(parseNpy(both))).to.deep.equal(FILES.f32);
  });

  it("reads headers as other writers spell them", async () => {
    for (const header of [
      "{'descr':'<f4','fortran_order':False,'shape':(2,)}",
      '{ "shape" : ( 2L , ) ,\n "fortran_order": True, "descr": "=f4" }  \n',
      "{u'descr': u'<f', u'fortran_order': False, u'shape': (2,)}",
      "{'descr': 'float32', 'fortran_order': False, 'shape': (2,)}",
      `{'descr': 'f4', 'fortran_order': False, 'shape': (2,), }${" ".repeat(70_000)}\n`,
    ]) {
      expect(await contentsOf(parseNpy(fileWith(header)))).to.deep.equal(["f32", [2], [1, 2]]);
    }
  });

  const asText = (change) => Buffer.from(change(fixture("f32").toString("latin1")), "latin1");
  const REFUSALS = [
    ["data.npy", "INVALID_ARGUMENT", "such as await readFile(name)"],
    [Buffer.of(), "PARSE_ERROR", "the file is empty"],
    [Buffer.from("1,2\n3,4\n"), "PARSE_ERROR", "not a .npy file"],
    [Buffer.from("PK\x03\x04"), "PARSE_ERROR", "such as .npz"],
    [gzipSync(fixture("f32")), "PARSE_ERROR", "gzip"],
    [Buffer.from(fixture("f32").toString()), "PARSE_ERROR", "decoded as text"],
    [asText((text) => text.replaceAll("\n", "\r\n")), "PARSE_ERROR", "CRLF"],
    [asText((text) => text.replace("\x01", "\x04")), "UNSUPPORTED", "version is 4.0"],
    [fixture("i64-too-large"), "UNSUPPORTED", "the integer 4294967297, which does not fit i32"],
    [fixture("records"), "UNSUPPORTED", "holds records"],
    [headed({ descr: "'<f16'" }), "UNSUPPORTED", "long doubles"],
    [headed({ descr: "'|O'" }), "UNSUPPORTED", 'type is "|O"'],
    [headed({ descr: "4" }), "PARSE_ERROR", "must be a string"],
    [headed({ order: "0" }), "PARSE_ERROR", "must be True or False"],
    [headed({ shape: "(-1,)" }), "PARSE_ERROR", "must be whole numbers"],
    [headed({ shape: "(1,,2)" }), "PARSE_ERROR", '"(1,,2)"'],
    [headed({ shape: "121" }), "PARSE_ERROR", '"121"'],
    [headed({ shape: "(2000000000,)" }), "PARSE_ERROR", "needs 8,000,000,079"],
    [headed({ shape: "(65536, 65536)" }), "LIMIT_EXCEEDED", "2,147,483,647 elements"],
    [headed({ shape: `(0, ${"9".repeat(400)})` }), "LIMIT_EXCEEDED", "Split the array"],
    [headed({ shape: `(${"1,".repeat(200_000)})` }), "LIMIT_EXCEEDED", "64 axes"],
    [headed({ shape: "(2,), 'shape': (1,)" }), "PARSE_ERROR", 'a key too many, "shape"'],
    [headed({ shape: "(2,) 'x'" }), "PARSE_ERROR", "the header is damaged at"],
    [fileWith("{'descr': '<f4', 'shape': (2,)}"), "PARSE_ERROR", 'no "fortran_order"'],
    [fileWith("[1, 2]"), "PARSE_ERROR", "no dictionary"],
    [fileWith("{}", 2 ** 32 - 1), "LIMIT_EXCEEDED", "claims 4,294,967,295 bytes"],
  ];
  for (const [bytes, code, message] of REFUSALS) {
    it(`refuses a file with: ${message}`, () => {
      expect(() => parseNpy(bytes))
        .to.throw(FlowError, message)
        .with.property("code", code);
    });
  }

  it("is named by parseMatrixMarket, when that is given its file", () => {
    expect(() => parseMatrixMarket(fixture("f32"))).to.throw("parseNpy");
  });

  it("is not what parseMatrixMarket suggests for SciPy's sparse .npz", () => {
    expect(() => parseMatrixMarket(Buffer.from("PK\x03\x04"))).to.throw("scipy.io.mmwrite");
  });

  it("says that a file is cut off, wherever it is", () => {
    for (const file of Object.keys(FILES).map(fixture)) {
      for (let length = 1; length < file.length; length++) {
        expect(() => parseNpy(file.subarray(0, length))).to.throw("cut off");
      }
    }
  });

  it("gives a tensor that the file has room for, or a short error of its own, after any damage", () => {
    const byte = fc.oneof(fc.nat(255), fc.constantFrom(...Buffer.from("0129(),:'\"{}L<> ")));
    const edit = fc.tuple(fc.nat(90), fc.nat(2), fc.array(byte, { maxLength: 3 }));
    const edits = fc.array(edit, { minLength: 1, maxLength: 3 });
    const outcomes = new Set();
    const property = fc.property(
      fc.constantFrom(...Object.keys(FILES).map(fixture)),
      edits,
      (file, changes) => {
        const bytes = [...file];
        for (const [at, removed, added] of changes) bytes.splice(at, removed, ...added);
        let size = 0;
        try {
          ({ size } = parseNpy(Uint8Array.from(bytes)));
          outcomes.add("read");
        } catch (error) {
          if (!(error instanceof FlowError)) throw error;
          expect(error.message).to.match(/^parseNpy: [ -~…×]{10,250}$/);
          outcomes.add(error.code);
        }
        expect(size).to.be.below(bytes.length);
      },
    );
    fc.assert(property, { numRuns: 3000, seed: 1 });
    expect([...outcomes]).to.include.members(["read", "PARSE_ERROR", "UNSUPPORTED"]);
  });
});

describe("formatNpy", () => {
  for (const name of ["f32", "c128-scalar", "u32-empty", "f16-special"]) {
    it(`writes the very bytes of NumPy's ${name}`, async () => {
      const [dtype, shape, values] = FILES[name];
      const bytes = await formatNpy(tensor(values, { dtype, shape }));
      expect([...bytes]).to.deep.equal([...fixture(name)]);
    });
  }

  it("writes any view of any type, so that it reads back", () => {
    const types = fc.constantFrom("f16", "f32", "f64", "c64", "c128", "i32", "u32");
    const shapes = fc.array(fc.nat(4), { maxLength: 4 });
    const property = fc.asyncProperty(types, shapes, fc.nat(), async (dtype, shape, seed) => {
      const { view, values } = awkwardView(seeded(seed), dtype, shape, { repeats: true });
      const copy = parseNpy(await formatNpy(view));
      expect([copy.dtype, copy.shape, await readElements(copy)]).to.deep.equal([
        dtype,
        shape,
        values,
      ]);
    });
    return fc.assert(property, { numRuns: 200, seed: 2 });
  });

  it("refuses what is no tensor, or no longer one", async () => {
    const A = fromTriplets({ shape: [1, 1], rows: [0], cols: [0], values: [1] });
    expect((await rejection(formatNpy(A))).message).to.include("await t.toDense()");
    expect((await rejection(formatNpy([1, 2]))).code).to.equal("INVALID_ARGUMENT");
    const t = zeros([2]);
    t.dispose();
    expect((await rejection(formatNpy(t))).code).to.equal("DISPOSED");
  });
});

describeOn(BOTH, "formatNpy", (on) => {
  it("writes the values as the work asked for so far leaves them", async () => {
    const t = parseNpy(fixture("f32"));
    const [, bytes] = await Promise.all([
      on.device.run(scal(2, t)),
      formatNpy(t),
      on.device.run(scal(2, t)),
    ]);
    expect([...(await parseNpy(bytes).read())]).to.deep.equal(reals.map((value) => 2 * value));
  });
});
