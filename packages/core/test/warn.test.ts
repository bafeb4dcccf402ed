import { expect } from "chai";
import { warningsOf } from "../../../test/support/warnings.js";
import { warnOnce } from "../src/warn.js";

describe("warnOnce", () => {
  it("gives each message once", async () => {
    const warnings = await warningsOf(() => {
      for (const message of ["first", "second", "first"]) warnOnce("SAMPLE", message);
    });
    expect(warnings).to.deep.equal([
      { code: "SAMPLE", message: "first" },
      { code: "SAMPLE", message: "second" },
    ]);
  });
});
