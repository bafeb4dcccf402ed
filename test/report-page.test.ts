// The report and the SVG in a real browser.
import { axpy, scal } from "@flow/blas";
import { Flow } from "@flow/core";
import { toHtml, toSvg } from "@flow/core/report";
import { openDevice } from "@flow/gpu";
import { expect } from "chai";
import { build } from "esbuild";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { SCRIPT } from "../packages/core/src/report/page/script/index.js";
import { AWKWARD_NAMES, chainFlow } from "../packages/core/test/helpers/pictures.js";
import { nothing } from "../packages/core/test/helpers/waiting.js";
import { launchChromium } from "./support/browser.js";
import { awkwardFlow, flowOf, recorded, vector } from "./support/recordings.js";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const AWKWARD_LINES = AWKWARD_NAMES.flatMap((name) => name.split("\n"));

describe("in Chromium", () => {
  let browser, page, problems;

  before(async function () {
    browser = await launchChromium(this);
    page = await browser.newPage({ viewport: { width: 1200, height: 800 } });
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
    page.on("request", (request) => problems.push(`request for ${request.url()}`));
  });
  beforeEach(() => void (problems = []));
  afterEach(() => expect(problems).to.deep.equal([]));
  after(() => browser?.close());

  const nextFrame = () => page.evaluate("new Promise(requestAnimationFrame)");
  const textsOf = (selector) => page.locator(selector).allTextContents();
  const boxOf = (name) => page.locator("#scene g", { has: page.getByText(name, { exact: true }) });
  const centreOf = ({ x, y, width, height }) => [x + width / 2, y + height / 2];

  async function open(recording) {
    await page.setContent(toHtml(recording));
    await nextFrame();
  }

  /** The first pixel of the timeline in the colour of a picked task, or null. */
  function pickedBar() {
    return page.evaluate(() => {
      const canvas = document.getElementById("timeline");
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      const at = new Uint32Array(data.buffer).indexOf(0xfff26b0b);
      const { x, y } = canvas.getBoundingClientRect();
      return at < 0 ? null : [x + (at % canvas.width) + 1, y + at / canvas.width + 4];
    });
  }

  async function expectPicked(name) {
    await nextFrame();
    expect(await textsOf("#picked-title")).to.deep.equal([name]);
    expect(await textsOf("#tasks .picked td:first-child")).to.deep.equal([name]);
    const [ring, box] = [
      await page.locator("#ring").boundingBox(),
      await boxOf(name).boundingBox(),
    ];
    for (const axis of [0, 1]) expect(centreOf(ring)[axis]).to.be.closeTo(centreOf(box)[axis], 3);
    expect(await pickedBar()).not.to.equal(null);
  }

  it("reads toSvg as XML, with names that are literal and fit their boxes", async () => {
    const flow = awkwardFlow();
    flow.task("nul \0", nothing);
    const { texts, overflowing } = await page.evaluate((source) => {
      const svg = new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
      document.body.replaceChildren(svg);
      const all = [...svg.querySelectorAll("text")];
      const tooWide = all.filter(
        (text) => text.getBBox().width > text.parentNode.firstChild.getBBox().width,
      );
      return { texts: all.map((text) => text.textContent), overflowing: tooWide.length };
    }, toSvg(flow));
    expect(texts).to.include.members([...AWKWARD_LINES, "nul ␀"]);
    expect(overflowing).to.equal(0);
  });

  it("shows names and errors literally in the report", async () => {
    const flow = awkwardFlow();
    const message = `on purpose ${AWKWARD_NAMES.join(" ")}`;
    const fail = () => new Promise((_, reject) => setTimeout(reject, 20, new Error(message)));
    flow.task("<i>fails</i>", fail);
    await open(await recorded(flow));
    expect(await page.title()).to.equal(flow.name);
    expect(await textsOf("#scene text")).to.include.members(AWKWARD_LINES);
    expect(await textsOf("#tasks td:first-child")).to.include.members(AWKWARD_NAMES);
    expect(await textsOf(".failure")).to.deep.equal([`<i>fails</i> failed. Error: ${message}`]);
    await page.click(".failure button");
    await expectPicked("<i>fails</i>");
    expect(await textsOf("#picked-error")).to.deep.equal([`Error: ${message}`]);
  });

  it("keeps its shape under huge names", async () => {
    const huge = "huge name\n".repeat(500);
    const flow = new Flow(huge);
    flow.task(huge, nothing);
    await open(await recorded(flow));
    for (const part of ["header", "#tasks tbody tr", "#scene .function"]) {
      expect((await page.locator(part).boundingBox()).height, part).to.be.below(120);
    }
  });

  it("shows a task in every view, wherever it is picked, and pans and zooms", async () => {
    const device = await openDevice({ backend: "host" });
    const [x, y] = [vector("x"), vector("y")];
    await open(
      await recorded(flowOf(device.capture([axpy(2, x, y)]), device.capture([scal(2, y)]))),
    );
    await page.mouse.click(...centreOf(await boxOf("scal → y").boundingBox()));
    await expectPicked("c1");
    expect(await textsOf(":is(#path, #kernels) .picked td:first-child")).to.deep.equal([
      "c1",
      "scal",
    ]);

    await page.click("#kernels tr:has-text('axpy')");
    await expectPicked("c0");
    const bar = await pickedBar();
    await page.keyboard.press("Escape");
    await nextFrame();
    expect(await pickedBar()).to.equal(null);
    await page.mouse.click(...bar);
    await expectPicked("c0");

    const before = await boxOf("c0").boundingBox();
    await page.mouse.move(40, 400);
    await page.mouse.down();
    await page.mouse.move(70, 400);
    await page.mouse.up();
    await expectPicked("c0");
    expect((await boxOf("c0").boundingBox()).x).to.be.closeTo(before.x + 30, 1);
    await page.mouse.wheel(0, -200);
    await page.waitForFunction(
      (width) => document.querySelector("#scene .capture").getBoundingClientRect().width > width,
      1.3 * before.width,
    );
  });

  it("finds one of 10,000 tasks, with only those near it in the document", async () => {
    await open(await recorded(chainFlow(10_000)));
    await page.fill("#search", "step 7777");
    await expectPicked("step 7777");
    expect(await page.locator("*").count()).to.be.below(3000);
  });
});

describe("the report's source", () => {
  it("has a page script that passes the linter and the type checker", () => {
    const folder = mkdtempSync(join(tmpdir(), "flow-page-"));
    const types = JSON.stringify(join(ROOT, "packages/core/src/report/page/data.js"));
    const compilerOptions = { allowJs: true, checkJs: true, noEmit: true, strict: false };
    const config = { extends: join(ROOT, "tsconfig.base.json"), compilerOptions };
    try {
      writeFileSync(join(folder, "page.mjs"), `/** @import { PageData } from ${types} */${SCRIPT}`);
      writeFileSync(join(folder, "tsconfig.json"), JSON.stringify(config));
      for (const [tool, ...options] of [
        ["tsc", "-p"],
        ["oxlint", "--deny-warnings"],
      ]) {
        execFileSync(join(ROOT, "node_modules/.bin", tool), [...options, "."], {
          cwd: folder,
          encoding: "utf8",
        });
      }
    } catch (error) {
      expect.fail(error.stdout || error.message);
    } finally {
      rmSync(folder, { recursive: true });
    }
  });

  it("stays out of bundles that do not use it, as do dagre and graphlib", async () => {
    async function modulesFor(contents) {
      const stdin = { contents, resolveDir: ROOT };
      const { metafile } = await build({
        stdin,
        bundle: true,
        format: "esm",
        write: false,
        metafile: true,
      });
      return Object.keys(Object.values(metafile.outputs)[0].inputs).join();
    }
    const [core, report] = ["index.ts", "report/index.ts"].map(
      (path) => `./packages/core/src/${path}`,
    );
    expect(await modulesFor(`export { Flow, Executor } from "${core}"`)).not.to.match(
      /dagre|export\/|report\//,
    );
    expect(await modulesFor(`export { record, toChromeTrace } from "${report}"`)).not.to.include(
      "dagre",
    );
    expect(await modulesFor(`export { toSvg } from "${report}"`)).to.include("dagre");
  });
});
