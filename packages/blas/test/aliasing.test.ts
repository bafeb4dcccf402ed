// An input that overlaps the output must act as a copy of it would.
import { csr, diagonal, gbmv, gebsrmm, gebsrmv, gemm, gemv, ger } from "@flow/blas";
import { tensor } from "@flow/gpu";
import { expect } from "chai";
import { BOTH, describeOn } from "../../../test/support/devices.js";

/** [[a, b], [c, d]], over the four elements of `values`. */
const over = (values) => csr({ shape: [2, 2], rowPtr: [0, 2, 4], colInd: [0, 1, 0, 1], values });

// Each changes M, which starts as [[1, 2], [3, 4]].
const CASES = {
  "gemm of its own output, scaled by its elements": [
    (M) => gemm(M.at(0, 1), M, M.T, M.at(1, 0), M),
    [13, 28, 31, 62],
  ],
  "gemv from a row to a column": [(M) => gemv(1, M, M.at(0), 1, M.T.at(0)), [6, 2, 14, 4]],
  "gbmv into its band": [
    (M) => gbmv(1, M, M.at(1), 0, M.at(0), { rows: 2, kl: 1, ku: 0 }),
    [3, 17, 3, 4],
  ],
  "ger of a row and a column": [(M) => ger(M.at(0, 1), M.at(0), M.T.at(0), M), [3, 8, 7, 16]],
  "gebsrmv into its values": [(M) => gebsrmv(1, over(M), M.at(1), 1, M.at(0)), [12, 27, 3, 4]],
  "gebsrmm into its values": [(M) => gebsrmm(1, over(M), M, M.at(0, 0), M.T), [8, 17, 13, 26]],
  "diagonal into its values": [
    (M) => diagonal(over(M), M.at(1).slice([null, null, -1])),
    [1, 2, 4, 1],
  ],
};

describeOn(BOTH, "operands that share a storage", (on) => {
  for (const [name, [operationOn, wanted]] of Object.entries<any>(CASES)) {
    it(`work in ${name}`, async () => {
      const M = tensor([1, 2, 3, 4], { shape: [2, 2] });
      await on.device.run(operationOn(M));
      expect([...(await M.read())]).to.deep.equal(wanted);
    });
  }
});
