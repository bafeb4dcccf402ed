// Gives the linter's settings a small tree of bad imports, and of good ones, to see that they tell.
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, posix } from "node:path";
import { expect } from "chai";
import { attempt, ROOT } from "./support/project.js";

const CIRCLE = "import(no-cycle)";
const LAYERS = "eslint(no-restricted-imports)";

/** Pairs of a folder, such as "gpu/tensor", and the folders or entries that it imports. */
const REFUSED = {
  "core/graph": ["@flow/gpu", "@flow/blas/io", "gpu/tensor"],
  "blas/level1": ["gpu/tensor", "core/graph"],
  gpu: ["@flow/blas", "core/graph", "gpu/backends/webgpu"],
  "gpu/tensor": ["@flow/blas", "gpu/compiler", "gpu/operation", "gpu/backends", "gpu/device"],
  "gpu/compiler": ["gpu/operation", "gpu/kernels", "gpu/backends/webgpu/runtime"],
  "gpu/kernels": ["gpu/backends/cuda", "gpu/backends/host", "gpu/device"],
  "gpu/operation/custom": ["gpu/backends/webgpu", "gpu/device"],
  "gpu/device": ["gpu/backends/host", "blas/level1"],
  "gpu/backends": ["gpu/backends/webgpu"],
  "gpu/backends/host": ["gpu/backends/webgpu", "gpu/backends/cuda"],
  "gpu/backends/webgpu": ["gpu/backends/cuda", "gpu/operation"],
  "gpu/backends/cuda": ["gpu/backends/webgpu/numbers", "@flow/blas/io"],
};
const ALLOWED = {
  "blas/level1": ["@flow/gpu", "@flow/gpu/internal", "@flow/core", "blas/level3/host"],
  "gpu/compiler": ["@flow/core/internal", "gpu/tensor", "gpu/backends"],
  "gpu/kernels": ["gpu/compiler"],
  "gpu/operation": ["gpu/compiler"],
  "gpu/device": ["gpu/operation", "gpu/backends"],
  "gpu/backends/cuda": ["gpu/backends/host", "gpu/kernels"],
};

const FORMS = {
  value: (from) => `import { a } from "${from}";\nexport const b = a;`,
  type: (from) => `import type { A } from "${from}";\nexport type B = A;`,
  "named type": (from) => `import { type A } from "${from}";\nexport type B = A;`,
  "re-export": (from) => `export type { A } from "${from}";`,
  "star export": (from) => `export * from "${from}";`,
};

const pathOf = (folder) => folder.replace(/^\w+/, "packages/$&/src");

function specifier(from, to) {
  if (to.startsWith("@")) return to;
  const path = posix.relative(pathOf(from), `${pathOf(to)}/target.js`);
  return path.startsWith(".") ? path : `./${path}`;
}

describe("the linter", () => {
  const files = new Map();
  let folder, diagnostics;

  function check(title, path, code, rules) {
    files.set(path, code);
    it(title, () => {
      const found = diagnostics.filter(({ filename }) => filename === path);
      expect(found.map(({ code }) => code)).to.deep.equal(rules);
    });
  }

  before(async () => {
    folder = fs.mkdtempSync(join(tmpdir(), "flow-layers-"));
    fs.copyFileSync(join(ROOT, ".oxlintrc.json"), join(folder, ".oxlintrc.json"));
    for (const [path, code] of files) {
      fs.mkdirSync(dirname(join(folder, path)), { recursive: true });
      fs.writeFileSync(join(folder, path), code);
    }
    const linter = join(ROOT, "node_modules/oxlint/bin/oxlint");
    const { status, stdout } = await attempt(process.execPath, [linter, "--format=json"], {
      cwd: folder,
    });
    expect(status).to.equal(1);
    ({ diagnostics } = JSON.parse(stdout));
  });

  after(() => fs.rmSync(folder, { recursive: true }));

  const newFile = (from) => `${pathOf(from)}/file-${files.size}.ts`;

  for (const [verb, table, rules] of [
    ["refuses", REFUSED, [LAYERS]],
    ["allows", ALLOWED, []],
  ] as const) {
    for (const [from, targets] of Object.entries(table)) {
      for (const to of targets) {
        check(`${verb} ${from} → ${to}`, newFile(from), FORMS.type(specifier(from, to)), rules);
      }
    }
  }

  const HOST = "../backends/host/backend.js";
  check("lets a device be opened", "packages/gpu/src/device/open.ts", FORMS.value(HOST), []);
  check("sees a late import", newFile("gpu/device"), `export const a = import("${HOST}");`, [
    LAYERS,
  ]);
  check(
    "refuses a type that hides its import",
    newFile("gpu/device"),
    `export type B = import("${HOST}").A;`,
    ["typescript(consistent-type-imports)"],
  );

  for (const [name, form] of Object.entries(FORMS)) {
    check(`sees a layer broken by a ${name}`, newFile("gpu/device"), form(HOST), [LAYERS]);
    for (const from of ["core/graph", "gpu/compiler", "blas/sparse"]) {
      const ring = `${pathOf(from)}/ring-${files.size}`;
      files.set(`${ring}/b.ts`, form("./c.js"));
      files.set(`${ring}/c.ts`, form("./a.js"));
      check(`refuses a circle of ${name}s in ${from}`, `${ring}/a.ts`, form("./b.js"), [CIRCLE]);
    }
  }
});
