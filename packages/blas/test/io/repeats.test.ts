import { parseMatrixMarket } from "@flow/blas/io";
import { expect } from "chai";

describe("repeated entries of a file read as f32", () => {
  /** The first two nearly cancel, and only f64 can tell by how much. */
  async function firstValue(others) {
    const size = 100_003;
    const scattered = Array.from(
      { length: others },
      (_, i) => `${2 + ((i * 7919) % (size - 1))} 1 1`,
    );
    const header = ["%%MatrixMarket matrix coordinate real general", `${size} 1 ${others + 2}`];
    const text = [...header, "1 1 -1", "1 1 1.000000001", ...scattered].join("\n");
    return parseMatrixMarket(text, { dtype: "f32" }).values.at(0).item();
  }

  it("add up alike in a small file and in a large one in no order", async () => {
    expect(await firstValue(0)).to.be.closeTo(1e-9, 1e-15);
    expect(await firstValue(70_000)).to.equal(await firstValue(0));
  });
});
