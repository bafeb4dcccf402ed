// The report and the SVG in a real browser.
import { axpy, scal } from "@flow/blas";
import { Flow } from "@flow/core";
import { toHtml, toSvg } from "@flow/core/report";
import { openDevice } from "@flow/gpu";
import { expect } from "chai";
import { build } from "esbuild";
import { setTimeout as sleep } from "node:timers/promises";
import { AWKWARD_NAMES, chainFlow } from "../packages/core/test/helpers/pictures.js";
import { deferred, nothing, throwing } from "../packages/core/test/helpers/waiting.js";
import { pagePlugin } from "../scripts/page.mjs";
import { launchChromium } from "./support/browser.js";
import { ROOT } from "./support/project.js";
import { awkwardFlow, flowOf, recorded, vector } from "./support/recordings.js";

const AWKWARD_LINES = AWKWARD_NAMES.flatMap((name) => name.split("\n"));

describe("in Chromium", () => {
  let browser, page, problems;

  before(async function () {
    browser = await launchChromium(this);
    page = await browser.newPage();
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
    page.on("request", (request) => problems.push(`request for ${request.url()}`));
  });
  beforeEach(async () => {
    problems = [];
    await page.setViewportSize({ width: 1200, height: 800 });
    await page.emulateMedia({ colorScheme: "light" });
  });
  afterEach(() => expect(problems).to.deep.equal([]));
  after(() => browser?.close());

  const nextFrame = () => page.evaluate("new Promise(requestAnimationFrame)");
  const textsOf = (selector) => page.locator(selector).allTextContents();
  const boxOf = (name) => page.locator("#scene g", { has: page.getByText(name, { exact: true }) });
  const centreOf = ({ x, y, width, height }) => [x + width / 2, y + height / 2];

  async function open(recording) {
    // Listeners on the window would outlive a change of its content.
    await page.goto("about:blank");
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

  async function expectPicked(title, name = title) {
    await nextFrame();
    expect(await textsOf("#picked-title")).to.deep.equal([title]);
    expect(await textsOf("#tasks .picked td:first-child")).to.deep.equal([title]);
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
    expect(await textsOf(".failure p")).to.deep.equal([`<i>fails</i> failed. Error: ${message}`]);
    await page.click(".failure p button");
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

  it("shows one failure, and the tasks that it cancelled", async () => {
    const flow = new Flow("f");
    for (let i = 0; i < 650; i++) flow.task(`t${i}`, ({ signal }) => sleep(60_000, 0, { signal }));
    flow.task("bad", throwing(new Error("on purpose")));
    await open(await recorded(flow));
    expect(await textsOf(".failure p")).to.deep.equal(["bad failed. Error: on purpose"]);
    expect(await page.textContent("header p")).to.match(/ · 1 failed · 650 cancelled$/);
    const count = (selector) => page.locator(selector).count();
    expect([await count("#scene .failed"), await count("#scene .cancelled")]).to.deep.equal([
      1, 650,
    ]);
    expect(await textsOf("#tasks [data-status=failed]")).to.deep.equal(["bad"]);
  });

  it("opens an error's inner errors and stacks, as text", async () => {
    const flow = new Flow("f");
    flow.task("bad", function culprit() {
      const cause = new AggregateError([new RangeError('"><b>inner</b>')], "all");
      throw new Error("on purpose", { cause });
    });
    await open(await recorded(flow));
    await page.click(".failure p button");
    for (const button of [".failure [data-details]", "#picked-details"]) {
      await page.click(button);
      expect(await page.innerText("#details-text")).to.match(
        /^Error: on purpose\n +at .*culprit.*Caused by AggregateError: all.*RangeError: "><b>inner<\/b>\n +at /s,
      );
      await page.keyboard.press("Escape");
      expect(await page.isVisible("#details")).to.equal(false);
      await expectPicked("bad");
    }
  });

  it("finds the exact name first, despite spaces, and by path, and finds kernels", async () => {
    const device = await openDevice({ backend: "host" });
    const flow = flowOf(device.capture(axpy(2, vector("x"), vector("y"))));
    flow.task("upload", nothing);
    flow.task("Load", nothing);
    flow.subflow("files", (child) =>
      child.task("load", nothing).precede(child.task("load all", nothing)),
    );
    await open(await recorded(flow));
    for (const query of ["load", " load "]) {
      await page.fill("#search", query);
      for (const title of ["files › load", "Load", "files › load all", "upload"]) {
        await expectPicked(title, title.split(" › ").at(-1));
        await page.keyboard.press("Enter");
      }
    }
    await page.fill("#search", "files > load");
    await expectPicked("files › load", "load");
    await page.fill("#search", "AXPY");
    await expectPicked("c0");
    expect(await textsOf("#kernels .found td:first-child")).to.deep.equal(["axpy"]);
    await page.fill("#search", "nothing");
    expect(await textsOf("#matches")).to.deep.equal(["No match"]);
  });

  /** Whether the element is what one sees at its top, and at its bottom. */
  function isInView(locator) {
    return locator.evaluate((element) => {
      const { x, top, bottom, width } = element.getBoundingClientRect();
      const seen = [top + 2, bottom - 2].map((y) => document.elementFromPoint(x + width / 2, y));
      return seen.every((each) => element.contains(each));
    });
  }

  it("fits 1280 × 600 with long errors, and scrolls to a bar on the third device", async () => {
    await page.setViewportSize({ width: 1280, height: 600 });
    const devices = await Promise.all([0, 1, 2].map(() => openDevice({ backend: "host" })));
    const flow = new Flow("f");
    let after = [];
    for (const [i, device] of devices.entries()) {
      after = [flow.task(`c${i}`, device.capture(scal(2, vector("x"))), { after })];
    }
    let started = 0;
    const all = deferred();
    for (let i = 0; i < 4; i++) {
      const error = new Error(`on purpose ${i} ${"long\n".repeat(500)}`);
      const fail = () => (++started === 4 && all.resolve(), all.promise.then(throwing(error)));
      flow.task(`bad ${i}`, fail, { after });
    }
    await open(await recorded(flow));
    await page.click(".failure p button");
    await expectPicked("bad 0");
    const rows = await page.locator("#tasks tbody tr").all();
    const seen = await Promise.all(rows.map(isInView));
    expect(seen.filter(Boolean).length).to.be.at.least(4);
    expect(await isInView(page.locator("#tasks .picked"))).to.equal(true);

    for (const name of ["c0", "c1", "c2", "bad 3"]) {
      await page.fill("#search", name);
      await expectPicked(name);
      const bar = await pickedBar();
      const under = await page.evaluate(([x, y]) => document.elementFromPoint(x, y)?.id, bar);
      expect(under, name).to.equal("timeline");
    }
  });

  it("works with the keyboard alone", async () => {
    await open(await recorded(chainFlow(60)));
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
      await nextFrame();
    };
    const stops = [];
    for (let i = 0; i < 11; i++) {
      await press("Tab");
      stops.push(await page.evaluate("document.activeElement.closest('[id]').id"));
    }
    const views = ["graph", "timeline"].flatMap((id) => [`${id}-out`, `${id}-in`, `${id}-fit`, id]);
    expect(stops).to.deep.equal(["search", ...views, "path", "tasks"]);

    await press("Shift+Tab");
    const focused = page.locator(":focus");
    const moves = [
      { keys: ["End"], name: "step 59" },
      { keys: ["PageUp", "PageUp", "ArrowUp"], name: "step 38" },
      { keys: ["Home", "ArrowDown"], name: "step 1" },
    ];
    for (const { keys, name } of moves) {
      await press(...keys, "Enter");
      await expectPicked(name);
      expect(await isInView(focused)).to.equal(true);
    }
    await press("Escape", "Tab", "Shift+Tab");
    expect(await focused.locator("td").first().textContent()).to.equal("step 1");

    await page.focus("#graph");
    const before = await boxOf("step 1").boundingBox();
    await press("ArrowRight", "ArrowUp");
    const panned = await boxOf("step 1").boundingBox();
    expect([panned.x - before.x, panned.y - before.y].map(Math.round)).to.deep.equal([-60, 60]);
    await press("-");
    expect((await boxOf("step 1").boundingBox()).width).to.be.below(0.7 * before.width);

    await page.focus("#timeline");
    const pictures = [];
    for (const key of ["0", "+", "ArrowRight", "0"]) {
      await press(key);
      pictures.push(await page.locator("#timeline").evaluate((canvas) => canvas.toDataURL()));
    }
    expect(pictures.map((picture) => pictures.indexOf(picture))).to.deep.equal([0, 1, 2, 0]);
  });

  it("follows a preference for dark, on its canvas too", async () => {
    const device = await openDevice({ backend: "host" });
    await open(await recorded(flowOf(device.capture(scal(2, vector("x"))))));
    /** Whether each of the page, the axis, a capture, an operation and its text is dark. */
    const darkness = () =>
      page.evaluate(() => {
        const axis = document.getElementById("timeline").getContext("2d").getImageData(2, 2, 1, 1);
        const colours = [
          getComputedStyle(document.documentElement).backgroundColor,
          axis.data.join(),
          ...[".capture .shape", ".operation .shape", ".operation text"].map(
            (part) => getComputedStyle(document.querySelector(`#scene ${part}`)).fill,
          ),
        ];
        return colours.map((colour) => colour.match(/\d+/g)[1] < 128);
      });
    expect(await darkness()).to.deep.equal([false, false, false, false, true]);
    await page.emulateMedia({ colorScheme: "dark" });
    await nextFrame();
    await nextFrame();
    expect(await darkness()).to.deep.equal([true, true, true, true, false]);
  });
});

describe("the report's source", () => {
  it("stays out of bundles that do not use it, as do dagre and graphlib", async () => {
    async function modulesFor(contents) {
      const stdin = { contents, resolveDir: ROOT };
      const { metafile } = await build({
        stdin,
        plugins: [pagePlugin],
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
