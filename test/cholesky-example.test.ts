// The tiled Cholesky example: its graph, its factor on every back end, and what it prints and saves.
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Executor, toGraphlib } from "@flow/core";
import { tensor } from "@flow/gpu";
import { expect } from "chai";
import { tiledCholesky } from "../examples/cholesky/tiled.js";
import { BOTH, describeOn, rejection } from "./support/devices.js";
import { outputOf, ROOT } from "./support/project.js";

const range = (length) => [...Array(length).keys()];
const covariance = (i, j) => 1 / (1 + Math.abs(i - j));

function plainFactor(n) {
  const L = range(n).map(() => new Float64Array(n));
  for (let i = 0; i < n; i++) {
    for (let j = 0; j <= i; j++) {
      let rest = covariance(i, j);
      for (let k = 0; k < j; k++) rest -= L[i][k] * L[j][k];
      L[i][j] = i === j ? Math.sqrt(rest) : rest / L[j][j];
    }
  }
  return L;
}

describeOn(BOTH, "the tiled Cholesky", (on) => {
  const SPANS = [
    [0, 5],
    [5, 10],
    [10, 15],
    [15, 18],
  ];
  const matrix = () => tensor(range(18).map((i) => range(18).map((j) => covariance(i, j))));
  const tilesOf = (A) =>
    SPANS.map((rows, i) => SPANS.slice(0, i + 1).map((columns) => A.slice(rows, columns)));

  it("gives the factor, on uneven tiles of one matrix", async () => {
    const A = matrix();
    await new Executor().run(tiledCholesky(on.device, tilesOf(A)));
    const [found, L] = [await A.read(), plainFactor(18)];
    for (const [at, value] of found.entries()) {
      const [i, j] = [Math.floor(at / 18), at % 18];
      expect(value, `${i}, ${j}`).to.be.closeTo(j <= i ? L[i][j] : covariance(i, j), 1e-6);
    }
  });

  it("has the textbook's edges", () => {
    const graph = toGraphlib(tiledCholesky(on.device, tilesOf(matrix())));
    const before = (task) => [task, ...graph.predecessors(task).flatMap(before)];
    expect(graph.nodeCount()).to.equal(20);
    expect(graph.predecessors("gemm 3,2,1")).to.have.members([
      "trsm 2,1",
      "trsm 3,1",
      "gemm 3,2,0",
    ]);
    expect(before("potrf 1")).to.deep.equal(["potrf 1", "syrk 1,0", "trsm 1,0", "potrf 0"]);
  });

  it("fails for a matrix that is not positive definite", async () => {
    const A = matrix();
    await A.at(11, 11).write([0]);
    const error = await rejection(new Executor().run(tiledCholesky(on.device, tilesOf(A))));
    expect(error.cause.code).to.equal("NOT_POSITIVE_DEFINITE");
    expect(error.tasks.map(({ name }) => name)).to.deep.equal(["potrf 2"]);
  });
});

describe("npm run example cholesky", () => {
  let folder;
  before(() => void (folder = fs.mkdtempSync(join(tmpdir(), "flow-cholesky-"))));
  after(() => fs.rmSync(folder, { recursive: true }));

  it("prints the log-determinant, and saves a report and the picture in the docs", async () => {
    const out = join(folder, "out");
    const output = await outputOf("npm", ["run", "--silent", "example", "cholesky", out]);
    const wanted = plainFactor(512).reduce((sum, row, i) => sum + 2 * Math.log(row[i]), 0);
    expect(Number(/log det A = (.*)/.exec(output)[1])).to.be.closeTo(wanted, 1e-3);
    const read = (...path) => fs.readFileSync(join(...path), "utf8");
    expect(read(out, "cholesky.html")).to.contain("gemm 3,2,1");
    const labelsIn = (...path) => read(...path, "cholesky.svg").match(/[^>]+(?=<\/text>)/g);
    expect(labelsIn(out)).to.have.members(labelsIn(ROOT, "docs"));
  });
});
