import { Flow, toDot, toGraphlib, toMermaid } from "@flow/core";
import { toSvg } from "@flow/core/report";
import { expect } from "chai";
import { AWKWARD_NAMES, chainFlow, outlinedCapture, solverFlow } from "../helpers/pictures.js";
import { nothing } from "../helpers/waiting.js";

const PICTURES = [toDot, toMermaid, toSvg];

const count = (text, part) => text.split(part).length - 1;

describe("pictures of a flow", () => {
  it("shows conditions, modules and the inside of captures in Mermaid", () => {
    const lines = toMermaid(solverFlow()).split("\n");
    expect(lines.filter((line) => !/style|direction|^$/.test(line))).to.deep.equal([
      "flowchart TB",
      'subgraph n0["solver"]',
      '  n1[["load<br>subflow"]]',
      '  subgraph n2["iterate"]',
      '    n3["copy → r"]',
      '    subgraph n4["repeat 3 times"]',
      '      subgraph n5["fused"]',
      '        n6["axpy → x"]',
      '        n7["nrm2"]',
      "      end",
      "    end",
      "  end",
      '  n8{"done#63;"}',
      '  subgraph n9["verify<br>module check"]',
      '    n10("print")',
      "  end",
      "end",
      'n3 -->|"r"| n6',
      'n6 -->|"x"| n7',
      "n1 --> n2",
      "n2 --> n8",
      'n8 -.->|"0"| n2',
      'n8 -.->|"1"| n9',
    ]);
  });

  it("leaves nothing in a name for Mermaid to interpret", () => {
    for (const name of AWKWARD_NAMES) {
      const flow = new Flow("names");
      flow.task(name, nothing);
      const lines = /n1\("(.*)"\)/.exec(toMermaid(flow))[1].split("<br>");
      const decode = (line) => line.replace(/#(\d+);/g, (_, code) => String.fromCodePoint(code));
      expect(lines.map(decode).join("\n")).to.equal(name);
      expect(lines.join().replace(/#\d+;/g, "")).not.to.match(/["#$&*<>\\_`|]|direction\s/);
    }
  });

  it("numbers a kernel whose operations lie in different scopes", () => {
    const flow = new Flow("split");
    const operations = [undefined, 0].map((scope) => ({ name: "a", scope, step: 2, writes: [] }));
    flow.task("t", outlinedCapture({ operations, scopes: [{ kind: "when", label: "when f" }] }));
    expect(count(toDot(flow), '"fused, kernel 3"')).to.equal(2);
  });

  for (const picture of PICTURES) {
    describe(picture.name, () => {
      it("is the same for the same flow, whatever was drawn in between", () => {
        const first = picture(solverFlow());
        picture(chainFlow(5));
        expect(picture(solverFlow())).to.equal(first);
      });

      it("draws the inside of a shared module or capture once", () => {
        const capture = outlinedCapture({ operations: [{ name: "axpy", step: 0, writes: [] }] });
        let flow = new Flow("bottom");
        flow.task("first", capture);
        flow.task("second", capture);
        for (let level = 0; level < 40; level++) {
          const above = new Flow("level");
          above.module("left", flow);
          above.module("right", flow);
          flow = above;
        }
        const text = picture(flow);
        expect([count(text, "axpy"), count(text, "same capture as first")]).to.deep.equal([1, 1]);
      });

      it("draws flows that are empty or could never run", () => {
        const flow = new Flow("knot");
        expect(picture(flow)).to.include("knot");
        const [a, b] = [flow.task("alpha", nothing), flow.module("omega", flow)];
        a.precede(a, b.precede(a));
        expect(picture(flow)).to.include("alpha").and.include("omega").and.not.include("NaN");
      });

      it("draws modules nested 10,000 deep", () => {
        let flow = chainFlow(1);
        for (let level = 0; level < 10_000; level++) {
          const above = new Flow("level");
          above.module("down", flow);
          flow = above;
        }
        expect(picture(flow).includes("step 0")).to.equal(true);
      });

      it("refuses what is no flow", () => {
        for (const wrong of [undefined, null, {}, "flow"]) {
          expect(() => picture(wrong)).to.throw(`${picture.name}: flow must be a Flow`);
        }
      });
    });
  }

  it("exports a chain of 100,000 tasks", () => {
    const flow = chainFlow(100_000);
    expect(count(toDot(flow), " -> ")).to.equal(99_999);
    expect(count(toMermaid(flow), " --> ")).to.equal(99_999);
    expect(count(toSvg(flow), '"edge strong"')).to.equal(99_999);
    expect(toGraphlib(flow).edgeCount()).to.equal(99_999);
  });
});
