// Starts each example by `npm run example`, as the README says, and checks its answer against plain loops.
import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { repeat } from "@flow/gpu";
import { expect } from "chai";
import { createPlate } from "../examples/heat/plate.js";
import { launchChromium } from "./support/browser.js";
import { BOTH, describeOn } from "./support/devices.js";
import { attempt, outputOf, ROOT } from "./support/project.js";

const RUN = ["run", "--silent", "example"];
const example = (name, ...args) => outputOf("npm", [...RUN, name, "--", ...args]);
const range = (length) => [...Array(length).keys()];
const sumOf = (length, term) => range(length).reduce((sum, i) => sum + term(i), 0);
const largestError = (actual, expected) =>
  expected.reduce((most, value, i) => Math.max(most, Math.abs(actual[i] - value)), 0);

describe("npm run example", () => {
  let folder;
  before(() => void (folder = fs.mkdtempSync(join(tmpdir(), "flow-examples-"))));
  after(() => fs.rmSync(folder, { recursive: true }));

  it("lists every example", async () => {
    const listed = (await outputOf("npm", RUN)).match(/(?<=^ {2})\S+/gm);
    const present = fs.readdirSync(join(ROOT, "examples")).map((name) => name.replace(/\.ts$/, ""));
    expect(listed).to.have.members([...present, "solver"]);
  });

  it("refuses an unknown name, and offers the known ones", async () => {
    const { status, stderr } = await attempt("npm", [...RUN, "frist"]);
    expect(status).to.equal(2);
    expect(stderr).to.match(/no example "frist"[^]*first/);
  });

  it("hands the solver its arguments", async () => {
    expect(await example("solver", "--help")).to.contain("--report");
  });

  it("reads a file argument from the user's folder", async () => {
    const ring = "%%MatrixMarket matrix coordinate pattern general\n2 2 2\n1 2\n2 1\n";
    fs.writeFileSync(join(folder, "ring.mtx"), ring);
    const args = ["--prefix", ROOT, ...RUN, "pagerank", "ring.mtx"];
    expect(await outputOf("npm", args, { cwd: folder })).to.contain("page 2: 0.50000000");
  });

  it("first", async () => {
    expect(Number(await example("first"))).to.be.closeTo(Math.hypot(6, 9, 12), 1e-5);
  });

  it("mlp", async () => {
    const saved = (await example("mlp", folder)).match(/(?<=^Saved ).*/gm);
    expect(saved).to.deep.equal(range(8).map((i) => join(folder, `batch-${i}.f32.out`)));
    const floats = (path) => new Float32Array(Uint8Array.from(fs.readFileSync(path)).buffer);
    const madeUp = (length, seed) => range(length).map((i) => Math.sin(seed + i * i) / 2);
    const layers = [1, 2, 4].map((stride) => [stride, madeUp(4096, stride), madeUp(128, -stride)]);
    const forward = (x, [stride, weights, bias]) =>
      range(128 * 64).map((position) => {
        const [i, sample] = [position >> 6, position % 64];
        let sum = bias[i];
        for (const [p, column] of [i >> 4, (i >> 4) ^ stride].entries()) {
          const start = 256 * (2 * (i >> 4) + p) + 16 * (i % 16);
          for (let j = 0; j < 16; j++)
            sum += weights[start + j] * x[64 * (16 * column + j) + sample];
        }
        return Math.max(sum, 0);
      });
    for (const path of saved) {
      const expected = layers.reduce(forward, floats(path.replace(/\.out$/, "")));
      expect(Math.max(...expected)).to.be.above(1);
      expect(largestError(floats(path), expected)).to.be.below(1e-4);
    }
  });

  it("workers", async () => {
    const [n, sum] = (await example("workers")).match(/[\d.]+/g).map(Number);
    const isComposite = new Uint8Array(n + 1);
    let expected = 0;
    for (let i = 2; i <= n; i++) {
      if (isComposite[i]) continue;
      expected += Math.log(i);
      for (let multiple = i * i; multiple <= n; multiple += i) isComposite[multiple] = 1;
    }
    expect(n).to.equal(2_000_000);
    expect(sum).to.be.closeTo(expected, 2);
  });

  it("two-devices", async () => {
    const output = await example("two-devices");
    const element = (i, j) =>
      sumOf(256, (k) => (((256 * i + k) % 7) - 3) * (((256 * k + j) % 5) - 2));
    const column = (...rows) => rows.map((i) => element(i, 0)).join(", ");
    expect(output).to.contain(`starts ${column(0, 1, 2)}\nand ends ${column(253, 254, 255)}\n`);
    // A's rows repeat after 7, and B's columns after 5.
    const period = range(7).map((i) => range(5).map((j) => element(i, j)));
    const norm = Math.sqrt(sumOf(256, (i) => sumOf(256, (j) => period[i % 7][j % 5] ** 2)));
    expect(Number(/‖C‖ = (.*)/.exec(output)[1]) / norm).to.be.closeTo(1, 1e-6);
  });

  const withoutDriver = { VK_DRIVER_FILES: "/no/driver", VK_ICD_FILENAMES: "/no/driver" };
  for (const [title, extra] of [
    ["kernel", {}],
    ["kernel, with no Vulkan driver", withoutDriver],
  ]) {
    it(title, async () => {
      const env = { ...process.env, ...extra };
      const lines = (await outputOf("npm", [...RUN, "kernel"], { env })).split("\n");
      const staysBounded = (position) => {
        const [re, im] = [-2.25 + 0.05 * (position % 72), -1.15 + 0.1 * Math.floor(position / 72)];
        let [x, y] = [0, 0];
        for (let n = 1; n < 48; n++) [x, y] = [x * x - y * y + re, 2 * x * y + im];
        return x * x + y * y <= 4;
      };
      const drawn = lines.slice(0, 24).join("");
      const wrong = range(72 * 24).filter((i) => (drawn[i] === "@") !== staysBounded(i));
      // On the set's edge, f32 may decide otherwise.
      expect(wrong.length).to.be.at.most(4);
      expect(lines[24]).to.contain(`${drawn.match(/@/g).length} of 1728 points`);
    });
  }
});

describeOn(BOTH, "the heat example's plate", (on) => {
  it("follows the heat equation", async () => {
    const [width, height, x, y] = [23, 17, 15, 4.5];
    const { temperature, flame, advance } = createPlate(width, height);
    await flame.write([x, y]);
    await on.device.run(repeat(advance, { times: 10 }));

    const step = (t) =>
      t.map((here, i) => {
        const [row, column] = [Math.floor(i / width), i % width];
        if (row % (height - 1) === 0 || column % (width - 1) === 0) return 0;
        const laplacian = t[i - 1] + t[i + 1] + t[i - width] + t[i + width] - 4 * here;
        const heating = 0.06 * Math.exp(-((column - x) ** 2 + (row - y) ** 2) / 49);
        return here + 0.2 * laplacian - 0.0002 * here + heating;
      });
    const expected = range(20).reduce(step, Array(width * height).fill(0));
    expect(largestError(await temperature.read(), expected)).to.be.below(1e-5);
  });
});

describe("npm run example heat", () => {
  let server, address;

  before(async () => {
    // In a process group of its own, which can be stopped as Ctrl-C would.
    server = spawn("npm", [...RUN, "heat"], {
      cwd: ROOT,
      detached: true,
      stdio: ["ignore", "pipe", "inherit"],
    });
    [address] = /http\S+/.exec(await once(server.stdout, "data"));
  });

  after(() => void process.kill(-server.pid, "SIGINT"));

  it("serves a script made from the source, whether or not there is a build", async () => {
    const response = await fetch(new URL("page.js", address));
    expect(response.status).to.equal(200);
    const folders = (await response.text()).match(/(?<=^\/\/ \S*packages\/)\w+\/\w+/gm);
    expect([...new Set(folders)]).to.have.members(["core/src", "gpu/src"]);
  });

  describe("in a browser", () => {
    // Without these, headless Chromium loses the device as soon as it draws to a canvas.
    const SOFTWARE_CANVAS = [
      "--enable-features=Vulkan",
      "--use-vulkan=swiftshader",
      "--use-angle=swiftshader",
      "--use-webgpu-adapter=swiftshader",
    ];
    let browser;

    before(async function () {
      browser = await launchChromium(this, { args: SOFTWARE_CANVAS });
    });

    after(() => browser?.close());

    /** The red, from 0 to 255, at points of a PNG. It is decoded in the browser. */
    async function redAt(page, png, points) {
      return page.evaluate(`(async () => {
      const image = await createImageBitmap(new Blob([Uint8Array.from(${JSON.stringify([...png])})]));
      const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
      context.drawImage(image, 0, 0);
      return ${JSON.stringify(points)}.map(([x, y]) => context.getImageData(x, y, 1, 1).data[0]);
    })()`);
    }

    it("draws heat where the pointer is, and none far from it", async () => {
      const page = await browser.newPage({ viewport: { width: 480, height: 480 } });
      await page.goto(address);
      const { x, y } = await page.locator("canvas").boundingBox();
      const [near, far] = [
        [x + 60, y + 180],
        [x + 60, y + 40],
      ];
      await page.mouse.move(...near);
      const step = 'Number(document.querySelector("output").value.split(" ")[1] ?? 0)';
      const failure = 'document.querySelector("[role=alert]").textContent';
      await page.waitForFunction(`${step} >= ${(await page.evaluate(step)) + 32} || ${failure}`);
      expect(await page.evaluate(failure)).to.equal("");
      const png = await page.screenshot();
      await page.goto("about:blank");
      const [hot, cold] = await redAt(page, png, [near, far]);
      expect(hot).to.be.above(200);
      expect(cold).to.be.below(20);
    });

    it("says so when there is no WebGPU", async () => {
      const page = await browser.newPage();
      await page.addInitScript("delete Navigator.prototype.gpu");
      await page.goto(address);
      expect(await page.getByRole("alert").textContent()).to.contain("needs WebGPU");
    });
  });
});
