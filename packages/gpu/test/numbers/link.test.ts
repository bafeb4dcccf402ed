import { expect } from "chai";
import {
  applyOperator,
  linkLibrary,
  wgslReducer,
} from "../../src/backends/webgpu/numbers/index.js";

const functionsIn = (code) => Array.from(code.matchAll(/^fn (\w+)/gm), (match) => match[1]);

describe("linkLibrary", () => {
  it("leaves code alone that calls nothing", () => {
    const code = "var<private> flow_zero: u32; // no flow_f64_add here";
    expect(linkLibrary(code)).to.equal(code);
  });

  it("appends what the code mentions, transitively and once each", () => {
    const code = "flow_is_nan(a) | flow_is_finite(b) | flow_is_nan(c)";
    const linked = linkLibrary(code);
    expect(linked.startsWith(`${code}\n`)).to.equal(true);
    expect(functionsIn(linked)).to.have.members(["flow_is_nan", "flow_is_finite", "flow_f32_size"]);
  });
});

describe("an operator on a type that lacks it", () => {
  it("is refused by name", () => {
    expect(() => applyOperator("exp", "u32", ["a"])).to.throw("exp does not take u32");
    expect(() => applyOperator("sqrt", "i32", ["a"])).to.throw("sqrt does not take i32");
    expect(() => wgslReducer("norm", "u32")).to.throw("norm does not take u32");
  });
});
