// Starts the examples of solvers as the README says, and checks their answers against closed forms.
import { expect } from "chai";
import { outputOf } from "./support/project.js";

const example = (name) => outputOf("npm", ["run", "--silent", "example", name]);
const upTo = (last) => Array.from({ length: last }, (_, i) => i + 1);
const sum = (values) => values.reduce((a, b) => a + b, 0);
const numbersAfter = (name, output) => output.match(`${name}: (.*)`)[1].split(" ").map(Number);

/** Of the matrix of `size` rows of (−1, 2, −1), whose eigenvectors are sines. */
const eigenvalue = (size, mode) => 2 - 2 * Math.cos((Math.PI * mode) / (size + 1));

describe("npm run example", () => {
  it("cg", async () => {
    const output = await example("cg");
    expect(output).to.match(/^5[01] iterations/);
    const x = numbersAfter("x", output);
    for (const i of upTo(100)) expect(x[i - 1]).to.be.closeTo((i * (101 - i)) / 2, 1e-8);
  });

  it("lobpcg", async () => {
    const output = await example("lobpcg");
    const all = upTo(48).flatMap((i) => upTo(30).map((j) => eigenvalue(48, i) + eigenvalue(30, j)));
    const found = numbersAfter("eigenvalues", output);
    for (const [i, exact] of all
      .toSorted((a, b) => a - b)
      .slice(0, 4)
      .entries()) {
      expect(found[i]).to.be.closeTo(exact, 1e-13);
    }
    expect(Number(/(\d+) passes/.exec(output)[1])).to.be.below(40);
  });

  it("time-stepping", async () => {
    const side = 48;
    const sine = (mode, at) => Math.sin((Math.PI * mode * at) / (side + 1));
    // What each sine of a plate that starts at 1 gives its middle.
    const shares = upTo(side).map(
      (mode) =>
        (2 * sine(mode, side / 2) * sum(upTo(side).map((at) => sine(mode, at)))) / (side + 1),
    );
    function middleAfter(timeSteps) {
      const left = (i, j) =>
        timeSteps.reduce(
          (part, dt) =>
            part / (1 + dt * (side + 1) ** 2 * (eigenvalue(side, i) + eigenvalue(side, j))) ** 10,
          shares[i - 1] * shares[j - 1],
        );
      return sum(upTo(side).flatMap((i) => upTo(side).map((j) => left(i, j))));
    }
    const lines = [
      ...(await example("time-stepping")).matchAll(/(\d+) iterations; hottest: (.*)/g),
    ];
    for (const [i, timeSteps] of [[1e-3], [1e-3, 1e-2]].entries()) {
      expect(Number(lines[i][2])).to.be.closeTo(middleAfter(timeSteps), 1e-6);
      expect(Number(lines[i][1])).to.be.within(10, 110);
    }
  });
});
