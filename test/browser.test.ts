import { once } from "node:events";
import { createServer } from "node:http";
import { expect } from "chai";
import { build } from "esbuild";
import { pagePlugin } from "../scripts/page.mjs";
import { launchChromium } from "./support/browser.js";
import { seeded } from "./support/numbers.js";
import { ENTRIES, ROOT } from "./support/project.js";

/** `modules` are those that left code in the bundle. */
async function bundle(contents, { minify = false } = {}) {
  const { outputFiles, metafile, warnings } = await build({
    stdin: { contents, resolveDir: ROOT },
    absWorkingDir: ROOT,
    tsconfig: "tsconfig.json",
    bundle: true,
    plugins: [pagePlugin],
    platform: "browser",
    format: "esm",
    minify,
    write: false,
    metafile: true,
    logLevel: "silent",
  });
  expect(warnings).to.deep.equal([]);
  const [{ inputs, imports }] = Object.values(metafile.outputs);
  const modules = Object.keys(inputs).filter((path) => inputs[path].bytesInOutput > 0);
  return { code: outputFiles[0].text, modules, imports };
}

const matching = (modules, pattern) => modules.filter((path) => pattern.test(path));

describe("a browser bundle", () => {
  const EVERYTHING = ENTRIES.map((entry, i) => `export * as entry${i} from "${entry}";`).join("\n");

  for (const minify of [false, true]) {
    it(`of every entry needs neither Node, Dawn nor koffi${minify ? ", minified" : ""}`, async () => {
      const { code, modules, imports } = await bundle(EVERYTHING, { minify });
      expect(imports).to.deep.equal([]);
      expect(matching(modules, /node_modules\/(webgpu|koffi|@koromix)\//)).to.deep.equal([]);
      // A bundler that takes this bundle as its input must not find them either.
      expect(code.match(/(import|require)\([^)]*["'`](webgpu|koffi|node:\w+)["'`]/g)).to.equal(
        null,
      );
    });
  }

  const SHEDDING = [
    ['export { axpy } from "@flow/blas"', /blas\/src\/(level2|level3|sparse|io)\/|dagre/],
    ['export { axpy } from "@flow/blas/classic"', /blas\/src\/(level2|level3|sparse)\//],
    ['export { gemm } from "@flow/blas"', /blas\/src\/(sparse|io)\//],
    ['export { Executor, Flow } from "@flow/core"', /dagre|core\/src\/(report|export|pipeline)\//],
    ['export { openDevice, tensor } from "@flow/gpu"', /dagre|rxjs|core\/src\/scheduler\/executor/],
  ];
  for (const [program, unused] of SHEDDING) {
    it(`drops what ${program.slice("export ".length)} does not use`, async () => {
      expect(matching((await bundle(EVERYTHING)).modules, unused)).not.to.have.length(0);
      expect(matching((await bundle(program)).modules, unused)).to.deep.equal([]);
    });
  }
});

/** Small integers, whose products are exact, in shapes that fill no tile. */
function problem() {
  const random = seeded(7);
  const list = (length) => Array.from({ length }, () => random.integer(-3, 3));
  const matrix = (rows, columns) => Array.from({ length: rows }, () => list(columns));
  const [A, B] = [matrix(18, 21), matrix(21, 13)];
  const S = {
    shape: [6, 18],
    block: [2, 3],
    rowPtr: [0, 2, 2, 5],
    colInd: [0, 4, 5, 1, 2],
    values: list(30),
  };

  const dense = (i, j) => A[i].reduce((sum, element, k) => sum + element * B[k][j], 0);
  const expected = Array.from({ length: 6 * 13 }, (_, position) => {
    const [i, j] = [Math.floor(position / 13), position % 13];
    let sum = 0;
    for (let p = S.rowPtr[i >> 1]; p < S.rowPtr[(i >> 1) + 1]; p++) {
      for (let k = 0; k < 3; k++)
        sum += S.values[6 * p + 3 * (i % 2) + k] * dense(3 * S.colInd[p] + k, j);
    }
    return 2 * sum + 1;
  });
  return { input: { A, B, S }, expected };
}

describe("in Chromium, a minified flow with gemm and gebsrmm", () => {
  const PAGE =
    '<!doctype html><link rel="icon" href="/"><script type="module" src="/main.js"></script>';
  const { input, expected } = problem();
  let browser, script;
  const server = createServer(({ url }, response) => {
    if (url === "/no-eval") response.setHeader("Content-Security-Policy", "default-src 'self'");
    if (url.startsWith("/isolated")) {
      response.setHeader("Cross-Origin-Opener-Policy", "same-origin");
      response.setHeader("Cross-Origin-Embedder-Policy", "require-corp");
    }
    if (url === "/isolated-no-workers")
      response.setHeader("Content-Security-Policy", "worker-src 'none'");
    response.setHeader("Content-Type", url === "/main.js" ? "text/javascript" : "text/html");
    response.end(url === "/main.js" ? script : PAGE);
  });

  before(async function () {
    browser = await launchChromium(this);
    script = (await bundle('export * from "./test/support/page-program.js"', { minify: true }))
      .code;
    await once(server.listen(0, "127.0.0.1"), "listening");
  });

  after(async () => {
    await browser?.close();
    server.close();
  });

  for (const [path, mayStart] of [
    ["isolated", true],
    ["isolated-no-workers", false],
    ["", false],
  ] as const) {
    it(`is followed by large work on the host, ${mayStart ? "with" : "without"} a worker, at /${path}`, async () => {
      const page = await browser.newPage();
      const [errors, workers] = [[], []];
      page.on("pageerror", (error) => errors.push(error.message));
      page.on("worker", (worker) => workers.push(worker));
      const hash = encodeURIComponent(JSON.stringify({ ...input, options: { backend: "host" } }));
      await page.goto(`http://127.0.0.1:${server.address().port}/${path}#${hash}`);
      const outcome = await page.evaluate(
        'import("/main.js").then(({ largeWork }) => largeWork())',
      );
      await page.close();

      expect(errors).to.deep.equal([]);
      expect(outcome).to.deep.equal({ values: [512 * 12], isInHeap: true });
      expect(workers).to.have.length(mayStart ? 1 : 0);
    });
  }

  it('is told to use "fastest" where it asks for CUDA', async () => {
    const page = await browser.newPage();
    const hash = encodeURIComponent(JSON.stringify({ ...input, options: { backend: "cuda" } }));
    await page.goto(`http://127.0.0.1:${server.address().port}/#${hash}`);
    const message = await page.evaluate(
      'import("/main.js").then(({ outcome }) => outcome).catch((error) => error.message)',
    );
    await page.close();
    expect(message).to.match(/not available in a browser\. Use backend: "fastest"/);
  });

  const PLACES = [
    { title: "on WebGPU", options: { backend: "webgpu" }, backend: "webgpu" },
    {
      title: "on the host without WebGPU",
      prepare: "delete Navigator.prototype.gpu",
      reason: /has no WebGPU/,
    },
    {
      title: "on the host without an adapter",
      prepare: "GPU.prototype.requestAdapter = async () => null",
      reason: /no WebGPU adapter/,
    },
  ];
  for (const { title, options, prepare, backend = "host", reason } of PLACES) {
    for (const canEvaluate of [true, false]) {
      it(`runs ${title}${canEvaluate ? "" : ", where eval is forbidden"}`, async () => {
        const page = await browser.newPage();
        const errors = [];
        page.on("pageerror", (error) => errors.push(error.message));
        if (prepare) await page.addInitScript(prepare);
        const hash = encodeURIComponent(JSON.stringify({ ...input, options }));
        await page.goto(
          `http://127.0.0.1:${server.address().port}/${canEvaluate ? "" : "no-eval"}#${hash}`,
        );
        const outcome = await page.evaluate('import("/main.js").then(({ outcome }) => outcome)');
        await page.close();

        expect(errors).to.deep.equal([]);
        expect(outcome.canEvaluate).to.equal(canEvaluate);
        expect(outcome.info.backend).to.equal(backend);
        if (reason) expect(outcome.info.reason).to.match(reason);
        expect(outcome.values).to.deep.equal(expected);
        expect(outcome.norm / Math.hypot(...expected)).to.be.closeTo(1, 1e-6);
        expect(outcome.report).to.contain("gebsrmm");
      });
    }
  }
});
