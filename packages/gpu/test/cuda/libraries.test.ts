import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect } from "chai";
import { Libraries } from "../../src/backends/cuda/libraries.js";

const LINUX_LAYOUTS = [
  ["/a/libnvrtc.so.13", { LD_LIBRARY_PATH: "/none::/a" }],
  ["/kit/lib64/libnvrtc.so.12", { CUDA_PATH: "/kit" }],
  ["/kit/targets/sbsa-linux/lib/libnvrtc.so.13", { CUDA_HOME: "/kit" }],
  ["/conda/lib/libnvrtc.so.13", { CONDA_PREFIX: "/conda" }],
  ["/c/lib/python3.11/site-packages/nvidia/cu13/lib/libnvrtc.so.13", { CONDA_PREFIX: "/c" }],
  ["/v/lib/python3.12/site-packages/nvidia/cuda_nvrtc/lib/libnvrtc.so.12", { VIRTUAL_ENV: "/v" }],
  ["/v/lib/python3.12/site-packages/nvidia/cublas/lib/libcublas.so.12", { VIRTUAL_ENV: "/v" }],
  ["/v/lib/python3.13/site-packages/nvidia/cu13/lib/libcublas.so.13", { PATH: "/v/lib" }],
  ["/target/nvidia/cu13/lib/libnvrtc.so.13", { PYTHONPATH: "/target" }],
  ["/h/.local/lib/python3.10/site-packages/nvidia/cu13/lib/libnvrtc.so.13", { HOME: "/h" }],
  ["/usr/local/lib/python3.11/dist-packages/nvidia/cu13/lib/libnvrtc.so.13"],
  ["/usr/local/cuda/lib64/libcublas.so.13"],
  ["/usr/local/cuda-12.4/lib64/libnvrtc.so.12"],
  ["/opt/cuda/lib64/libnvrtc.so.13"],
  ["/usr/lib/x86_64-linux-gnu/libnvrtc.so.12"],
  ["/usr/lib64/libcuda.so.1"],
  ["/usr/lib/wsl/lib/libcuda.so.1"],
];

const WINDOWS_LAYOUTS = [
  ["/a b/nvrtc64_130_0.dll", { PATH: '/none;;"/a b"' }],
  ["/Windows/System32/nvcuda.dll", { SYSTEMROOT: "/Windows" }],
  ["/kit/bin/nvrtc64_120_0.dll", { CUDA_PATH: "/kit" }],
  ["/kit/bin/x64/cublas64_13.dll", { CUDA_PATH: "/kit" }],
  ["/P/NVIDIA GPU Computing Toolkit/CUDA/v12.8/bin/cublas64_12.dll", { PROGRAMFILES: "/P" }],
  ["/conda/Library/bin/nvrtc64_120_0.dll", { CONDA_PREFIX: "/conda" }],
  ["/v/Lib/site-packages/nvidia/cuda_nvrtc/bin/nvrtc64_120_0.dll", { VIRTUAL_ENV: "/v" }],
  ["/v/Lib/site-packages/nvidia/cu13/bin/x86_64/nvrtc64_130_0.dll", { VIRTUAL_ENV: "/v" }],
  ["/Py/Lib/site-packages/torch/lib/cublas64_12.dll", { PATH: "/Py" }],
  ["/R/Python/Python312/site-packages/nvidia/cublas/bin/cublas64_12.dll", { APPDATA: "/R" }],
  [
    "/L/Programs/Python/Python313/Lib/site-packages/nvidia/cu13/bin/x86_64/cublas64_13.dll",
    { LOCALAPPDATA: "/L" },
  ],
];

describe("finding CUDA's libraries", () => {
  let root, opened;
  beforeEach(() => {
    root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "flow-libraries-")));
    opened = [];
  });
  afterEach(() => fs.rmSync(root, { recursive: true }));

  function put(path, text = "") {
    fs.mkdirSync(dirname(root + path), { recursive: true });
    fs.writeFileSync(root + path, text);
  }

  /** A finder on a machine that has only these files. */
  function finder(paths, env = {}, windows = false, load = (path) => (opened.push(path), path)) {
    for (const path of paths) put(path);
    const files = {
      existsSync: (path) => fs.existsSync(root + path),
      readdirSync: (path) => fs.readdirSync(root + path),
      readFileSync: (path) => fs.readFileSync(root + path),
      realpathSync: (path) => fs.realpathSync(root + path).slice(root.length),
    };
    return new Libraries({ windows, env, files }, { load });
  }

  for (const [windows, layouts] of [
    [false, LINUX_LAYOUTS],
    [true, WINDOWS_LAYOUTS],
  ]) {
    for (const [path, env] of layouts) {
      it(`finds ${path}, and loads nothing for it`, () => {
        const libraries = finder([path], env, windows);
        const wanted = /(nvrtc|cublas)[^/]*$/.exec(path)?.[1] ?? "driver";
        for (const name of ["driver", "nvrtc", "cublas"]) {
          expect(libraries.locate(name, 13000)).to.equal(name === wanted ? path : undefined);
        }
        expect(opened).to.deep.equal([]);
      });
    }
  }

  it("finds what ldconfig knows", () => {
    put("/etc/ld.so.cache", "glibc-ld.so.cache\0libcublas.so.12\0/odd/libcublas.so.12\0");
    expect(finder(["/odd/libcublas.so.12"]).locate("cublas")).to.equal("/odd/libcublas.so.12");
  });

  it("prefers the search path, then what the environment names, then the newest toolkit", () => {
    const folders = ["/a", "/kit/lib", "/usr/local/cuda-12.10/lib", "/usr/local/cuda-12.9/lib"];
    const paths = folders.map((folder) => `${folder}/libnvrtc.so.12`);
    const libraries = finder(paths, { LD_LIBRARY_PATH: "/a", CUDA_PATH: "/kit" });
    for (const path of paths) {
      expect(libraries.locate("nvrtc")).to.equal(path);
      fs.rmSync(root + path);
    }
  });

  it("takes no major version that is newer than the driver's", () => {
    const paths = ["/a/libnvrtc.so.13", "/usr/lib/libnvrtc.so.12", "/a/libnvrtc.so.11"];
    const libraries = finder(paths, { LD_LIBRARY_PATH: "/a" });
    const found = [14000, 13000, 12090, 11080].map((driver) => libraries.locate("nvrtc", driver));
    expect(found).to.deep.equal([paths[0], paths[0], paths[1], undefined]);
  });

  it("resolves links, passes over broken ones, and loads companions first and once", () => {
    const paths = ["/real/libnvrtc-builtins.so.13.0", "/real/libnvrtc.so.13.0.88"];
    const others = ["/real/libnvrtc-builtins.alt.so.13.0", "/real/libnvrtc-builtins.so.12.4"];
    const libraries = finder([...paths, ...others, "/a/x", "/b/x"], { LD_LIBRARY_PATH: "/a:/b" });
    fs.symlinkSync("gone", `${root}/a/libnvrtc.so.13`);
    fs.symlinkSync(`..${paths[1]}`, `${root}/b/libnvrtc.so.13`);
    expect([libraries.load("nvrtc"), libraries.load("nvrtc")]).to.deep.equal([paths[1], paths[1]]);
    expect(opened).to.deep.equal(paths);
  });

  it("loads companions on Windows", () => {
    const names = ["nvrtc-builtins64_128", "nvrtc64_120_0", "cublasLt64_12", "cublas64_12"];
    const paths = names.map((name) => `/w/${name}.dll`);
    const libraries = finder(paths, { PATH: "/w" }, true);
    libraries.load("nvrtc");
    libraries.load("cublas");
    expect(opened).to.deep.equal(paths);
  });

  for (const [windows, file, builtins] of [
    [false, "libnvrtc.so.12", (minor) => `libnvrtc-builtins.so.12.${minor}`],
    [true, "nvrtc64_120_0.dll", (minor) => `nvrtc-builtins64_12${minor}.dll`],
  ] as const) {
    it(`passes over a ${file} from before 12.4, and names it if there is no other`, () => {
      const minors = [0, 3, 4, 10];
      const paths = minors.flatMap((minor) => [
        `/${minor}/${file}`,
        `/${minor}/${builtins(minor)}`,
      ]);
      const env = { LD_LIBRARY_PATH: "/0:/3:/4:/10", PATH: "/0;/3;/4;/10" };
      const libraries = finder(paths, env, windows);
      for (const minor of [4, 10]) {
        expect(libraries.locate("nvrtc")).to.equal(`/${minor}/${file}`);
        fs.rmSync(`${root}/${minor}`, { recursive: true });
      }
      expect(libraries.locate("nvrtc")).to.equal(undefined);
      expect(() => libraries.load("nvrtc", 12080)).to.throw(
        `NVRTC is older than 12.4 (/0/${file}): run "pip install nvidia-cuda-nvrtc-cu12~=12.4"`,
      );
    });
  }

  it("says what to install", () => {
    const libraries = finder(["/usr/lib/libcublas.so.13"], {}, false, (path) => {
      throw new Error(`cannot open ${path}`);
    });
    const cases = [
      ["nvrtc", 13000, /NVRTC was not found.*nvidia-cuda-nvrtc~=13.0".*cuda-version=13.*CUDA_PATH/],
      [
        "cublas",
        12040,
        /cuBLAS was not found.*nvidia-cublas-cu12~=12.4".*libcublas cuda-version=12/,
      ],
      ["cublas", 13000, /cuBLAS does not load \(cannot open .usr.lib.libcublas.so.13\).*pip/],
      ["nvrtc", 11080, /install NVIDIA's driver, for CUDA 12.4 or newer/],
      ["driver", undefined, /cannot open libcuda.so.1.*install NVIDIA's driver/],
    ];
    for (const [name, driver, message] of cases) {
      expect(() => libraries.load(name, driver)).to.throw(message);
    }
  });
});
