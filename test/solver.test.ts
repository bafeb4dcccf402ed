import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { Executor } from "@flow/core";
import { listAdapters, openDevice, repeat, tensor } from "@flow/gpu";
import { expect } from "chai";
import { runSolver } from "../examples/solver/command.js";
import { conjugateGradients } from "../examples/solver/conjugate-gradients.js";
import { matrixFile, poisson } from "../examples/solver/matrices.js";
import { solve } from "../examples/solver/solve.js";
import { systemOf } from "../examples/solver/system.js";
import { requireCap, underCap } from "../packages/blas/test/io/capped.js";
import { BOTH, describeOn, GPU, PLAIN_GPU } from "./support/devices.js";
import { describeWithMatrices, matrixPath } from "./support/matrices.js";

const ROOT = fileURLToPath(new URL("..", import.meta.url));

const coordinates = (kind, size, entries) =>
  `%%MatrixMarket matrix coordinate ${kind}\n${size} ${entries.length}\n${entries.join("\n")}\n`;

/** `diagonal(i)` on the diagonal and `beside` next to it. */
function tridiagonal(size, diagonal, beside = -1) {
  const entries = Array.from({ length: size }, (_, i) => i + 1).flatMap((i) => [
    `${i} ${i} ${diagonal(i)}`,
    ...(i > 1 ? [`${i} ${i - 1} ${beside}`] : []),
  ]);
  return coordinates("real symmetric", `${size} ${size}`, entries);
}

const DEFINITE = tridiagonal(50, (i) => 2 + 1 / (i + 2) ** 2);
// Its negative eigenvalues are so near zero that only a long run meets one.
const BARELY_INDEFINITE = tridiagonal(600, () => 1.9998);

async function solveOn(device, source, { tolerance, maxIterations = 10_000, ...options }) {
  const host = await openDevice({ backend: "host" });
  const system = await systemOf(host, source, options);
  const { signal } = new AbortController();
  return solve(system, {
    device,
    host,
    executor: new Executor(),
    signal,
    tolerance,
    maxIterations,
  });
}

describe("the solver's command", () => {
  let folder;
  before(() => (folder = mkdtempSync(join(tmpdir(), "flow-solver-"))));
  after(() => rmSync(folder, { recursive: true }));

  async function run(contents, ...args) {
    if (contents !== undefined) writeFileSync(join(folder, "a.mtx"), contents);
    const [printed, warned] = [[], []];
    const status = await runSolver(["--backend", "host", ...(contents ? ["a.mtx"] : []), ...args], {
      folder,
      signal: new AbortController().signal,
      print: (line) => printed.push(line),
      warn: (line) => warned.push(line),
    });
    const json = args.includes("--json") ? JSON.parse(printed.at(-1)) : undefined;
    return { status, json, out: printed.join("\n"), err: warned.join("\n") };
  }

  function start(command, args, options) {
    const child = spawn(command, args, options);
    const text = { out: "", err: "" };
    child.stdout.on("data", (data) => (text.out += data));
    child.stderr.on("data", (data) => (text.err += data));
    return { child, text, ended: once(child, "close").then(([status]) => ({ status, ...text })) };
  }

  it("runs by npm start, with paths from where npm was called", async () => {
    writeFileSync(join(folder, "b.mtx.gz"), gzipSync(DEFINITE));
    const args = ["--prefix", ROOT, "start", "--", "b.mtx.gz", "--json", "--report", "b.html"];
    const { status, out } = await start("npm", args, { cwd: folder }).ended;
    const hasGpu = (await listAdapters()).some(({ software }) => !software);
    expect(status).to.equal(0);
    expect(out.includes("no GPU, so using the host")).to.equal(!hasGpu);
    const json = JSON.parse(out.trim().split("\n").at(-1));
    expect(json).to.include({ backend: hasGpu ? "webgpu" : "host", dtype: "f64", converged: true });
    expect(readFileSync(join(folder, "b.html"), "utf8")).to.include("close enough?");
  });

  it("stops cleanly on Ctrl-C", async () => {
    const path = join(folder, "long.mtx");
    writeFileSync(
      path,
      tridiagonal(40_000, () => 2),
    );
    const args = ["--import=tsx", "examples/solver/main.ts", path, "--backend", "host"];
    const { child, text, ended } = start(process.execPath, args, { cwd: ROOT });
    child.stdout.on(
      "data",
      () => text.out.includes("iteration") && !child.killed && child.kill("SIGINT"),
    );
    expect(await ended).to.include({ status: 130, err: "Interrupted.\n" });
  });

  it("solves a Poisson problem when given no file, and shows its progress", async () => {
    const { status, out, json } = await run(undefined, "--json");
    expect(status).to.equal(0);
    expect(out).to.match(/Poisson[^]*Device[^]*iteration 100[^]*Iterations[^]*Time[^]*Residual/);
    expect(json.residual).to.be.within(1e-9, 1e-8);
  });

  it("takes a type, a tolerance and blocks", async () => {
    const plain = await run(undefined, "--dtype", "f32", "--json");
    expect(plain.json.residual).to.be.within(1e-6, 1e-5);
    const loose = await run(undefined, "--tolerance", "1e-2", "--block", "3x2", "--json");
    expect(loose.json.residual).to.be.within(1e-3, 1e-2);
    expect(loose.out).to.include("3×2 blocks");
  });

  it("solves a matrix whatever its units", async () => {
    for (const [dtype, unit] of [
      ["f32", 1e33],
      ["f32", 1e-33],
      ["f64", 1e300],
      ["f64", 1e-280],
    ] as const) {
      const { err, json } = await run(
        tridiagonal(50, () => 3 * unit, -unit),
        "--dtype",
        dtype,
        "--json",
      );
      expect(json.converged, err).to.equal(true);
    }
  });

  it("solves the smallest and the plainest matrices", async () => {
    for (const size of [1, 2, 40]) {
      const { json } = await run(
        tridiagonal(size, (i) => i, 0),
        "--json",
      );
      expect(json).to.include({ converged: true, iterations: 1 });
    }
  });

  it("says when the tolerance is out of reach", async () => {
    const matrix = tridiagonal(200, (i) => 2 + Math.sin(i) ** 2 / 1e3, -0.9999);
    const { status, err, json } = await run(matrix, "--tolerance", "1e-30", "--json");
    expect([status, json.converged]).to.deep.equal([1, false]);
    expect(json.residual).to.be.within(1e-30, 1e-13);
    expect(err).to.match(/^No convergence: the residual has stagnated/);
  });

  const symmetric = (...entries) => coordinates("real symmetric", "2 2", entries);
  const REFUSALS = {
    "a missing file": [undefined, ["none.mtx"], /^none.mtx: there is no such file/],
    "a folder": [undefined, ["."], /is a folder/],
    "a malformed file": [symmetric("1 1 1,5"), [], /^a.mtx: line 3: .*decimal comma/],
    "cut-off gzip data": [
      gzipSync(DEFINITE).subarray(0, 99),
      [],
      /gzip data is damaged or cut off/,
    ],
    "an oblong matrix": [
      coordinates("real general", "2 3", ["1 1 1"]),
      [],
      /not square: it is 2×3/,
    ],
    "an empty matrix": [coordinates("real general", "0 0", []), [], /is empty/],
    "a complex matrix": [coordinates("complex general", "1 1", ["1 1 1 0"]), [], /is complex/],
    "a matrix with NaN": [symmetric("1 1 1", "2 2 nan"), [], /an entry that is NaN/],
    "an unsymmetric matrix": [
      coordinates("real general", "3 3", ["1 1 4", "2 2 4", "3 3 4", "3 1 1", "1 3 2"]),
      [],
      /not symmetric: entry \((1, 3\) is 2, but \(3, 1\) is 1|3, 1\) is 1, but \(1, 3\) is 2)/,
    ],
    "a zero diagonal": [symmetric("1 1 1", "2 1 1"), [], /definite: diagonal entry \(2, 2\) is 0/],
    "a negative diagonal": [symmetric("1 1 -1", "2 2 1"), [], /entry \(1, 1\) is -1/],
    "an indefinite matrix": [symmetric("1 1 1", "2 1 2", "2 2 1"), [], /not positive definite/],
    "a barely indefinite matrix": [BARELY_INDEFINITE, [], /not positive definite: .* at iteration/],
    "a singular matrix": [symmetric("1 1 1", "2 1 -1", "2 2 1"), [], /not positive definite/],
    "a matrix beyond f32": [symmetric("1 1 1e50", "2 2 1"), ["--dtype", "f32"], /Use --dtype f64/],
  };
  for (const [name, [contents, args, cause]] of Object.entries(REFUSALS)) {
    it(`refuses ${name} in one line`, async () => {
      const { status, err } = await run(contents, ...args);
      expect(err).to.match(cause).and.not.include("\n");
      expect(status).to.equal(1);
    });
  }

  for (const [path, cause] of [
    ["none/a.html", /no such file or folder \(.*none\)/],
    [".", /a folder, not a file/],
    ["a.mtx/a.html", /a file, not a folder/],
    ["./a.mtx", /would replace the matrix/],
  ] as const) {
    it(`refuses --report ${path} before any work`, async () => {
      const { status, out, err } = await run(DEFINITE, "--report", path);
      expect(err).to.match(/^The report cannot be written: .*--report another path\.$/);
      expect(err).to.match(cause);
      expect({ status, out }).to.deep.equal({ status: 1, out: "" });
      expect(readFileSync(join(folder, "a.mtx"), "utf8")).to.equal(DEFINITE);
    });
  }

  it("keeps an old report when the matrix is refused, and replaces it after a run", async () => {
    const report = join(folder, "old.html");
    writeFileSync(report, "old");
    expect((await run("no matrix", "--report", report)).status).to.equal(1);
    expect(readFileSync(report, "utf8")).to.equal("old");
    const { out, json } = await run(BARELY_INDEFINITE, "--report", report, "--json");
    expect(json.converged).to.equal(false);
    expect(out).to.contain(`Report      ${report}`);
    expect(readFileSync(report, "utf8")).to.contain("close enough?");
  });

  describe("in 512 MiB of memory", () => {
    before(function () {
      return requireCap(this);
    });

    const claiming = (sizes) => () => symmetric("1 1 1").replace("2 2 1", sizes);
    const gigabyte = () => Buffer.concat(Array(1024).fill(gzipSync(Buffer.alloc(2 ** 20, " "))));
    for (const [name, contents, cause] of [
      ["billions of rows", claiming("2000000000 2000000000 1"), /line 2: .*the limit is/],
      ["billions of entries", claiming("9 9 2000000000"), /line 3: .*fewer entries/],
      ["the most empty rows", claiming(`${2 ** 25} ${2 ** 25} 1`), /rows are all zeros/],
      ["a gigabyte in gzip", gigabyte, /more than memory can hold/],
    ] as const) {
      it(`refuses ${name}`, async () => {
        const path = join(folder, "claim.mtx");
        writeFileSync(path, contents());
        const { status, stderr } = await underCap("examples/solver/main.ts", path);
        expect(stderr).to.match(cause);
        expect(status).to.equal(1);
      });
    }
  });

  it("explains its usage", async () => {
    const help = await run(undefined, "--help");
    expect([help.status, help.out.includes("--tolerance T")]).to.deep.equal([0, true]);
    const MISTAKES = [
      "--fast",
      "--dtype",
      "--dtype f16",
      "--backend cuda",
      "--block 3",
      "--block 0x2",
    ];
    for (const line of [
      ...MISTAKES,
      "--tolerance 0",
      "--tolerance -1",
      "--tolerance 1,5",
      "one two",
    ]) {
      const { status, err } = await run(undefined, ...line.split(" "));
      expect(err).to.include(line.split(" ")[0]).and.include("--help").and.not.include("\n");
      expect(status).to.equal(2);
    }
  });
});

describeOn(BOTH, "the solver", (on) => {
  it("carries on until the true residual agrees, past what f32 can hold", async () => {
    const side = 6;
    const solution = await solveOn(on.device, poisson(side), { dtype: "f32", tolerance: 1e-12 });
    const error = (await solution.x.read()).map((value) => 1 - value);
    const laplacian = (v) =>
      v.map((value, i) => {
        const [left, right] = [i % side > 0 ? v[i - 1] : 0, (i + 1) % side > 0 ? v[i + 1] : 0];
        return 4 * value - left - right - (v[i - side] ?? 0) - (v[i + side] ?? 0);
      });
    const residual = Math.hypot(...laplacian(error)) / Math.hypot(...laplacian(error.map(() => 1)));
    expect(solution.outcome).to.equal("converged");
    expect(residual).to.be.at.most(1e-12).and.be.closeTo(solution.residual, 1e-15);
  });
});

describeOn(["host"], "the solver", (on) => {
  it("gives up at its limit of iterations", async () => {
    const settings = { dtype: "f64", tolerance: 1e-14, maxIterations: 100 };
    const solution = await solveOn(on.device, poisson(64), settings);
    expect(solution).to.include({ outcome: "exhausted", iterations: 100 });
  });
});

describeOn([...GPU, ...PLAIN_GPU], "an iteration of the solver", (on) => {
  for (const dtype of GPU.includes(on.kind) ? ["f32", "f64"] : ["f32"]) {
    it(`takes three dispatches in ${dtype}, with its stopping test`, async () => {
      const varied = tensor(
        Array.from({ length: 36 }, (_, i) => 1 + i),
        { dtype },
      );
      const { start, iteration, stop } = conjugateGradients(poisson(6)(dtype), varied);
      await (await openDevice({ backend: "host" })).run(start(1, 0));
      const before = on.device.stats.dispatches;
      const count = tensor([0], { dtype: "i32" });
      await on.device.run(repeat(iteration, { until: stop, max: 12, count }));
      expect(await count.item()).to.equal(12);
      // One more zeroes the count.
      expect(on.device.stats.dispatches - before).to.be.within(3 * 12, 3 * 12 + 1);
    });
  }
});

describeWithMatrices("the solver on real matrices", () => {
  // SciPy's counts. In f32, the recurrence stops on 1138_bus before the true residual agrees.
  const CASES = [
    { name: "gr_30_30", f64: 41, f32: 33 },
    { name: "nos4", f64: 77, f32: 67 },
    { name: "bcsstk01", f64: 47, f32: 33 },
    { name: "1138_bus", f64: 936, f32: 599, f32Slack: 0.25, long: true },
    { name: "bcsstk16", f64: 197, f32: 124, long: true },
    { name: "bcsstk16", f64: 197, f32: 124, long: true, block: [3, 3] },
  ];
  describeOn(BOTH, "takes about the known iterations", (on) => {
    for (const { name, block, long, f32Slack = 0.05, ...counts } of CASES) {
      for (const [dtype, tolerance, slack] of [
        ["f64", 1e-8, 0.05],
        ["f32", 1e-5, f32Slack],
      ]) {
        const title = `${name} in ${dtype}${block ? ", in 3×3 blocks" : ""}`;
        const isLong = long && dtype === "f64";
        it(isLong ? `${title} (too long for a software adapter)` : title, async function () {
          if (isLong && on.device.info.backend === "webgpu" && on.device.info.software) this.skip();
          const source = await matrixFile(matrixPath(`${name}.mtx`));
          const solution = await solveOn(on.device, source, { dtype, block, tolerance });
          expect(solution.outcome).to.equal("converged");
          expect(solution.residual).to.be.at.most(tolerance);
          expect(solution.iterations).to.be.closeTo(counts[dtype], 2 + slack * counts[dtype]);
        });
      }
    }
  });
});
