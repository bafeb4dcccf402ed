// NVIDIA's own compiler takes what the generators write. Nothing runs, so no number is checked.
import { gemm } from "@flow/blas";
import { zeros } from "@flow/gpu";
import { expect } from "chai";
import { cacheFolder } from "../../../../scripts/adapters/system.mjs";
import { nvrtcEnvironment } from "../../../../scripts/cuda/nvrtc.mjs";
import { skipWithout } from "../../../../test/support/programs.js";
import { CUDA_LIMITS, traitsOf } from "../../src/backends/cuda/backend.js";
import { Libraries, loadKoffi } from "../../src/backends/cuda/libraries.js";
import { Compiler } from "../../src/backends/cuda/nvrtc.js";
import { STAMP } from "../../src/backends/cuda/runtime/profiler.js";
import { STEERING } from "../../src/backends/cuda/runtime/steering.js";
import { currentSystem } from "../../src/backends/cuda/system.js";
import { translate } from "../../src/backends/cuda/translate.js";
import { Lowering } from "../../src/compiler/lowering.js";
import { planOf } from "../../src/compiler/plan.js";
import { flatten, lowerAll } from "../../src/operation/operation.js";
import { FAMILIES } from "./families.js";

function sourcesOf(operations, architecture) {
  const [lowering, sources] = [new Lowering(CUDA_LIMITS), []];
  lowerAll(flatten("capture", operations), lowering);
  const compile = (source) => void sources.push(source);
  translate(planOf(lowering, true), traitsOf(architecture), { compile });
  return sources;
}

const THOROUGH = Number(process.env.FLOW_EFFORT ?? 1) > 1;

// The H100's, and the oldest that NVRTC 13 knows.
for (const architecture of THOROUGH ? [90, 75] : [90]) {
  describe(`the real NVRTC compiles, for sm_${architecture},`, () => {
    let compiler;
    before(async function () {
      const env = { XDG_CACHE_HOME: cacheFolder("nvrtc-kernels"), CUDA_PATH: "" };
      try {
        env.CUDA_PATH = nvrtcEnvironment();
      } catch (error) {
        skipWithout(this, `NVRTC (${error.message})`);
      }
      const libraries = new Libraries({ ...(await currentSystem()), env }, await loadKoffi());
      compiler = new Compiler(libraries, 13000, architecture);
    });

    async function compileAll(sources) {
      const distinct = new Map(
        sources.map(({ header, code, options }) => [header + code, options]),
      );
      expect(distinct.size).to.be.above(0);
      const images = await Promise.all(Array.from(distinct, (entry) => compiler.compile(...entry)));
      for (const image of images) {
        expect(Buffer.from(image).toString("latin1")).to.match(/^.ELF/).and.include("flow_main");
      }
    }

    it("the runtime's own kernels", () => compileAll([STAMP, STEERING]));

    for (const [i, [name, allTypes, build]] of FAMILIES.entries()) {
      const types = THOROUGH ? allTypes : [allTypes[i % allTypes.length]];
      it(`${name}, in ${types.join(", ")}`, async () => {
        for (const dtype of types) {
          const t = (...shape) => zeros(shape, { dtype: dtype as never });
          await compileAll(sourcesOf(build(t, dtype), architecture));
        }
      });
    }

    it("products on tensor cores only where there are some", () => {
      const t = () => zeros([1024, 1024], { dtype: "f16" });
      const sources = sourcesOf(gemm(1, t(), t(), 0, t()), architecture);
      expect(sources.some(({ header }) => header.includes("mma.sync"))).to.equal(
        architecture >= 80,
      );
    });
  });
}
