import * as fs from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import { formatNpy, parseMatrixMarket, parseNpy } from "@flow/blas/io";
import { tensor } from "@flow/gpu";
import { expect } from "chai";
import fc from "fast-check";
import { attempt } from "../../../../test/support/project.js";
import { formatColumns, parseColumns } from "../../src/cli/columns.js";
import { bundledCommand, commandInFolder, coordinates, tridiagonal } from "./support.js";

const TWICE = tridiagonal(3, () => 2, 0);
const B = [1.5, -2, 3000];
const npy = (data, options) => formatNpy(tensor(data, options));

describe("the command's vectors", () => {
  const { inFolder, write, run } = commandInFolder();

  async function solved(contents, name = "b.txt", matrix = TWICE) {
    const { status, err } = await run(matrix, "--rhs", write(name, await contents), "--out=x.npy");
    expect(status, err).to.equal(0);
    const x = parseNpy(fs.readFileSync(inFolder("x.npy")));
    return { b: Array.from(await x.read(), (value) => 2 * value + 0), shape: x.shape, err };
  }

  const SAME = {
    "a column": "1.5\n-2\n3000\n",
    "a row": "1.5 -2 3000",
    "a row with commas": "1.5,-2,3000\n",
    "a list": "[1.5, -2, 3e3]",
    "a column in MATLAB's brackets": "[1.5; -2; 3e3]",
    "Windows' mark and line ends": "\ufeff1.5\r\n-2\r\n3000\r\n\r\n",
    "old line ends": "1.5\r-2\r3000",
    "PowerShell's UTF-16": Buffer.from("\ufeff1.5\r\n-2\r\n3000\r\n", "utf16le"),
    "comments and gaps": "# loads\n% in newtons\n  +1.5 # left\n\n\t-2.\n3E+03 \n",
    "Fortran's exponents": " 0.15D+01\n-0.2D+01\n 0.3D+04\n",
    "a typeset minus": "1.5\n−2\n3000\n",
    "a title and a name": "Loads of 2024\n\nb\n1.5\n-2\n3000\n",
    quotes: '"b"\n"1.5"\n"-2"\n"3000"\n',
    "a spreadsheet's margins": ",,\n,b,\n,1.5,\n,-2,\n,3000,\n,,\n",
    "decimal commas": "1,5\n-2\n3000\n",
    "decimal commas in quotes": '"1,5"\n"-2,0"\n"3000,0"\n',
    "decimal commas and semicolons": "sep=;\n1,50;\n-2,00;\n3000,00;\n",
    "separators of thousands": '1.50\n-2.00\n"3,000.00"\n',
    "points between thousands": "1,50\n-2\n3.000,00\n",
    "fixed spaces between thousands": "1,5\n-2\n3\u00a0000\n",
    "pandas' row numbers": ",0\n0,1.5\n1,-2\n2,3000\n",
    "named row numbers": "index\tb\n1\t1.5\n2\t-2\n3\t3000\n",
    "R's write.csv": '"","x"\n"1",1.5\n"2",-2\n"3",3000\n',
    "R's write.table": '"x"\n"1" 1.5\n"2" -2\n"3" 3000\n',
    gzip: gzipSync("1.5\n-2\n3000\n"),
    "an array of Matrix Market": "%%MatrixMarket matrix array real general\n3 1\n1.5\n-2\n3000\n",
    "its coordinates": coordinates("real general", "1 3", ["1 3 3000", "1 1 1.5", "1 2 -2"]),
    "NumPy's f32": npy(B),
  };
  for (const [name, contents] of Object.entries(SAME)) {
    it(`read from ${name}`, async () => {
      expect(await solved(contents)).to.deep.equal({ b: B, shape: [3], err: "" });
    });
  }

  it("read as several right-hand sides", async () => {
    const b = [5, 1, 6, 2, 7, 3];
    for (const contents of [
      "5 1\n6 2\n7 3\n",
      "5, 1\n6, 2\n7, 3\n",
      "p,q\n5,1\n6,2\n7,3\n",
      "b,load\n5,1\n6,2\n7,3\n",
      "i,v\n5.0,1\n6.0,2\n7.0,3\n",
      "5,0;1\n6;2,0\n7;3\n",
      "5,0\t1\n6\t2,0\n7\t3\n",
      npy(b, { shape: [3, 2], dtype: "i32" }),
    ]) {
      expect(await solved(contents)).to.deep.equal({ b, shape: [3, 2], err: "" });
    }
    expect((await solved(npy(B, { shape: [3, 1] }))).shape).to.deep.equal([3, 1]);
    expect((await solved("1 5\n2 6\n3 7\n")).err).to.include("If it only numbers the rows");
  });

  it("make the whole system complex if a part is", async () => {
    const b = [1, 2, 0, -3, 4, 0];
    const matrix = coordinates("complex general", "3 3", ["1 1 2 0", "2 2 2 0", "3 3 2 0"]);
    for (const contents of ["1+2i\n-3i\n4\n", " (1+2j)\n (0+-3j)\n (4+0j)", "1 + 2i\n0 - 3i\n4"]) {
      expect((await solved(contents)).b).to.deep.equal(b);
    }
    const inParts = await solved("1 2\n0 -3\n4 0\n", "b.txt", matrix);
    expect(inParts.b).to.deep.equal(b);
    expect(inParts.err).to.include("real and imaginary parts");
    expect((await solved("1\n2\n3\n", "b.txt", matrix)).b).to.deep.equal([1, 0, 2, 0, 3, 0]);
  });

  for (const [contents, cause, name = "b.txt"] of [
    ["", "holds no numbers"],
    ["1\n2\n", "it has 2 values, but the matrix has 3 rows"],
    ["3\n1\n2\n3\n", "If the first line is a count"],
    ["1x\n2\n3\n", 'Line 1, "1x", is not all numbers'],
    ["1 2 3\n4 5 6\n", "Transpose it"],
    ["1\nnan\n3\n", "the value in row 2 is NaN"],
    ["1 1\n2 1\n3 -1e999\n", "row 3, column 2 is -Infinity"],
    ["1\n#N/A\n3\n4\n", 'line 2: "#N/A" is not a number'],
    ["1\n2%\n3\n", 'line 2: "2%" is not a number'],
    ["1\n(2)\n3\n", 'line 2: "(2)" is not a number'],
    ["1\n2\n3\nTotal 6\n", 'line 4: "Total" is not a number'],
    ["1 1\n2\n3 3\n", "line 2: each line must have as many numbers"],
    ["1;1\n;2\n3;3\n", "line 2: column 1 is empty"],
    ["1,5\n2,5\n3,5\n", 'line 1: "1,5" may be one number, or 2'],
    ["1,234\n2\n3\n", "may mark decimals or thousands"],
    ["1,5\n2.000\n3\n", "line 2 has a point"],
    [
      "b =\n\n   1.0e+03 *\n\n    6.0\n   10.0\n    8.0\n",
      'line 3: "1.0e+03 *" scales the numbers',
    ],
    ["node,load\n3,8\n1,6\n2,10\n", "line 2: column 1 seems to number the rows"],
    [",0\n2,8\n0,6\n1,10\n", "does not count up from 0 or 1"],
    ['"x"\n"3" 8\n"1" 6\n"2" 10\n', "Put the rows in the matrix's order"],
    ["PK\x03\x04", "Save it as .csv"],
    ["3 1\n1\n2\n3\n", "expected a banner", "b.mtx"],
    ["1\n2\n3\n", "not a .npy file", "b.npy"],
  ]) {
    it(`are refused: ${cause}`, async () => {
      const { status, err } = await run(TWICE, "--rhs", write(name, contents));
      expect(err).to.include(`--rhs ${name}: `).and.include(cause).and.not.include("\n");
      expect(status).to.equal(1);
    });
  }

  it("are refused as a first guess with other columns than b", async () => {
    const { err } = await run(TWICE, "--x0", write("x.txt", "4 1\n4 1\n4 1\n"));
    expect(err).to.match(/^--x0 x.txt: .* Give a column for each right-hand side.$/);
  });

  it("come back exactly from the columns that they are written as", async () => {
    const number = fc.oneof(fc.double({ noNaN: true, noDefaultInfinity: true }), fc.nat(2000));
    const table = fc.tuple(
      fc.array(number, { minLength: 18, maxLength: 18 }),
      fc.integer({ min: 1, max: 3 }),
      fc.constantFrom("f64", "c128"),
      fc.constantFrom(" ", ", ", "\t"),
    );
    const property = fc.asyncProperty(table, async ([all, width, dtype, separator]) => {
      const data = all.slice(0, 3 * width * (dtype === "c128" ? 2 : 1)).map((value) => value + 0);
      const x = tensor(data, { dtype, shape: [3, width] });
      const { values } = parseColumns(await formatColumns(x, separator));
      expect([values.shape, [...(await values.read())]]).to.deep.equal([[3, width], data]);
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

describe("the command's outputs", () => {
  const { inFolder, write, run } = commandInFolder();
  const read = (name) => fs.readFileSync(inFolder(name), "utf8");

  it("follow the extension", async () => {
    const rhs = ["--rhs", write("b.txt", "8 1\n4 3\n6 5\n")];
    for (const name of ["x.MTX", "x.csv", "x.tsv", "x", "x.txt.gz"]) {
      expect((await run(TWICE, ...rhs, "--out", name)).out).to.include(`Solution    ${name}`);
    }
    const x = parseMatrixMarket(read("x.MTX"), { as: "dense" });
    expect([...(await x.read())]).to.deep.equal([4, 0.5, 2, 1.5, 3, 2.5]);
    const plain = "4 0.5\n2 1.5\n3 2.5\n";
    expect([read("x"), read("x.csv"), read("x.tsv")]).to.deep.equal(
      [" ", ", ", "\t"].map((separator) => plain.replaceAll(" ", separator)),
    );
    expect(String(gunzipSync(fs.readFileSync(inFolder("x.txt.gz"))))).to.equal(plain);
  });

  for (const flag of ["--out", "--report"]) {
    for (const [path, cause] of [
      ["none/x.txt", /no such file or folder \(.*none\)/],
      [".", /a folder, not a file/],
      ["a.mtx/x.txt", /a file, not a folder/],
      ["./a.mtx", /would replace the matrix/],
      ["b.txt", /would replace the right-hand side/],
    ] as const) {
      it(`refuse ${flag} ${path} before any work`, async () => {
        const { status, out, err } = await run(TWICE, "--rhs", write("b.txt", "1 2 3"), flag, path);
        expect(err).to.match(new RegExp(`^The \\w+ cannot be written: .*${flag} another path\\.$`));
        expect(err).to.match(cause);
        expect({ status, out }).to.deep.equal({ status: 1, out: "" });
        expect([read("a.mtx"), read("b.txt")]).to.deep.equal([TWICE, "1 2 3"]);
      });
    }
  }

  it("refuse one path for both", async () => {
    const { err } = await run(TWICE, "--out", "x.txt", "--report", "./x.txt");
    expect(err).to.include("it would replace the solution");
  });

  describe("on a POSIX system", () => {
    before(function () {
      if (process.platform === "win32") this.skip();
    });

    it("replace the file behind a link, and keep its permissions", async () => {
      fs.chmodSync(inFolder(write("real.txt", "old")), 0o600);
      fs.symlinkSync("real.txt", inFolder("x.txt"));
      await run(TWICE, "--out", "x.txt");
      expect(read("real.txt")).to.equal("1\n1\n1\n");
      expect(fs.statSync(inFolder("real.txt")).mode & 0o777).to.equal(0o600);
      expect(fs.readdirSync(inFolder())).to.have.members(["a.mtx", "real.txt", "x.txt"]);
    });

    it("leave the old file when there is no room for the new", async () => {
      const matrix = inFolder(
        write(
          "a.mtx",
          tridiagonal(20_000, () => 2, 0),
        ),
      );
      const args = [matrix, "--backend", "host", "--out", inFolder(write("x.npy", "old"))];
      const node = [process.execPath, await bundledCommand()];
      const script = 'ulimit -f 100 && exec "$@"';
      const { status, stderr } = await attempt("sh", ["-c", script, "sh", ...node, ...args]);
      expect(stderr).to.match(/^The solution cannot be written: .*too large/);
      expect([status, read("x.npy")]).to.deep.equal([1, "old"]);
      expect(fs.readdirSync(inFolder())).to.have.members(["a.mtx", "x.npy"]);
    });
  });
});
