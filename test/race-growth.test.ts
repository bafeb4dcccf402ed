// The race check on real views: it must find a race without comparing every pair.
import { Flow } from "@flow/core";
import { assign, zeros } from "@flow/gpu";
import { expect } from "chai";
import fc from "fast-check";
import { Budget } from "../packages/core/src/graph/checks/budget.js";
import { overlapOf } from "../packages/gpu/src/tensor/overlap.js";
import { describeOn } from "./support/devices.js";

const N = 400;
const many = (make) => Array.from({ length: N }, (_, i) => make(i));

function stepsIn(action) {
  const spend = Reflect.get(Budget.prototype, "spend");
  let steps = 0;
  Budget.prototype.spend = function () {
    steps++;
    return spend.call(this);
  };
  try {
    action();
  } finally {
    Budget.prototype.spend = spend;
  }
  return steps;
}

describeOn(["host"], "the race check on views", (on) => {
  const fill = (flow, view, after = []) =>
    flow.task("fill", on.device.capture(assign(view, 1)), { after });
  const [matrix, cube, vector] = [zeros([N, N]), zeros([3, N, N]), zeros([4 * N])];
  const [row, column] = [(i) => matrix.at(i), (i) => matrix.T.at(i)];
  const span = (i) => [20 * i, 20 * i + 20];
  const families = {
    rows: row,
    columns: column,
    "columns below the diagonal": (i) => column(i).slice([i, null]),
    "reversed columns": (i) => column(i).slice([null, null, -1]),
    "every 400th element": (i) => vector.slice([i, null, N]),
    "middle planes": (i) => cube.transpose(1, 0, 2).at(i),
    "last planes": (i) => cube.transpose(2, 0, 1).at(i),
    diagonals: (i) => matrix.view({ shape: [N - i], strides: [N + 1], offset: i }),
    blocks: (i) => matrix.slice(span(i % 20), span(Math.floor(i / 20))),
  };
  for (const [name, viewOf] of Object.entries(families)) {
    it(`takes a few steps for each of 400 ${name}, and finds a race among them`, () => {
      const flow = new Flow(name);
      many((i) => fill(flow, viewOf(i)));
      expect(stepsIn(() => flow.validate())).to.be.below(20 * N);
      fill(flow, viewOf(N - 2).slice([0, 1]));
      expect(() => flow.validate()).to.throw("also writes");
    });
  }

  it("takes a few steps for columns, then rows, between writes of the whole", () => {
    const flow = new Flow("phases");
    let after = [fill(flow, matrix)];
    for (const viewOf of [column, row]) {
      after = [
        fill(
          flow,
          matrix,
          many((i) => fill(flow, viewOf(i), after)),
        ),
      ];
    }
    expect(stepsIn(() => flow.validate())).to.be.below(20 * N);
  });

  it("agrees with a comparison of every pair, on random slices", () => {
    const small = zeros([6, 8]);
    const slice = (size) =>
      fc
        .tuple(fc.nat(size - 1), fc.nat(3), fc.constantFrom(1, 1, 2, 3))
        .map(([from, more, step]) => [from, Math.min(size, from + 1 + more), step]);
    const views = fc.tuple(slice(6), slice(8)).map((slices) => small.slice(...slices));
    const verdicts = [0, 0];
    const property = fc.property(fc.array(views, { minLength: 3, maxLength: 6 }), (all) => {
      const flow = new Flow("random");
      for (const view of all) fill(flow, view);
      const racy = all.some((a, i) => all.slice(0, i).some((b) => overlapOf(a, b) === "yes"));
      verdicts[Number(racy)]++;
      if (racy) expect(() => flow.validate()).to.throw("also writes");
      else flow.validate();
    });
    fc.assert(property, { seed: 7, numRuns: 300 });
    expect(Math.min(...verdicts)).to.be.above(50);
  });
});
