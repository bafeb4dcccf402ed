// The CUDA calls of the stand-in's own tests, on one stream of a fresh context.
import { libraryFinder } from "../../../packages/gpu/src/backends/cuda/libraries.js";
import { Compiler } from "../../../packages/gpu/src/backends/cuda/nvrtc.js";

const libraries = await libraryFinder();
const compiler = new Compiler(libraries, 13000, 75);

function typeOf(value) {
  if (typeof value === "string") return "const char *";
  return typeof value === "object" ? "void *" : "int64_t";
}

/** Each call gives its status. */
export function bind(name) {
  const library = libraries.load(name);
  const get =
    (_, symbol) =>
    (...args) =>
      library.func(symbol, "int", args.map(typeOf))(...args);
  return new Proxy({}, { get });
}

export const cu = bind("driver");
export const words = (...values) => BigUint64Array.from(values, BigInt);
export const view = (address, bytes) => libraries.koffi.view(address, bytes);

/** What a call puts in its first argument. */
export function made(call, ...args) {
  const cell = words(0);
  const status = call(cell, ...args);
  if (status) throw new Error(`status ${status}`);
  return cell[0];
}

cu.cuInit(0);
export const context = made(cu.cuDevicePrimaryCtxRetain, 0);
cu.cuCtxSetCurrent(context);
export const stream = made(cu.cuStreamCreate, 1);
export const pool = made(cu.cuMemPoolCreate, Int32Array.of(1, 0, 1, ...new Array(19).fill(0)));

export const allocate = (bytes, on = stream) => made(cu.cuMemAllocFromPoolAsync, bytes, pool, on);
export const pinned = (bytes) => made(cu.cuMemHostAlloc, bytes, 2);

export function upload(array) {
  const address = allocate(array.byteLength);
  cu.cuMemcpyHtoDAsync_v2(address, array, array.byteLength, stream);
  return address;
}

export function read(address, length, Type = Int32Array) {
  const array = new Type(length);
  cu.cuMemcpyDtoHAsync_v2(array, address, array.byteLength, stream);
  return array.join();
}

/** The stream's status once it is idle, with the driver's words for it. */
export function outcome() {
  const status = cu.cuStreamSynchronize(stream);
  const text = words(0);
  cu.cuGetErrorString(status, text);
  const bytes = [];
  for (let at = text[0]; bytes.at(-1) !== 0; at++) bytes.push(new Uint8Array(view(at, 1))[0]);
  return `${status} ${String.fromCharCode(...bytes.slice(0, -1))}`;
}

export async function kernel(body, definitions = "") {
  const source = `${definitions}
    struct Given { unsigned long long n; };
    extern "C" __global__ void __launch_bounds__(128) flow_main(int* __restrict__ x, const Given given) {
      const unsigned t = threadIdx.x;
      ${body}
    }`;
  const module = made(cu.cuModuleLoadData, await compiler.compile(source, []));
  return made(cu.cuModuleGetFunction, module, "flow_main");
}

const held = words(0, 0);
const heldAt = libraries.koffi.address(held);
const pointers = words(heldAt, heldAt + 8n);

export function launch(code, x, { n = 0, blocks = 1, threads = 1 } = {}) {
  held.set(words(x, n));
  return cu.cuLaunchKernel(code, blocks, 1, 1, threads, 1, 1, 0, stream, pointers, null);
}

export function addKernel(graph, after, code, x, n = 0) {
  held.set(words(x, n));
  const ones = 2 ** 32 + 1;
  const node = words(code, ones, ones, ones, 0, libraries.koffi.address(pointers), 0, 0, 0);
  return made(cu.cuGraphAddKernelNode_v2, graph, words(...after), after.length, node);
}

/** Gives the node's handle and its body. */
export function addConditional(graph, kind, byDefault) {
  const handle = made(cu.cuGraphConditionalHandleCreate, graph, context, byDefault, 1);
  const node = new BigUint64Array(32);
  node.set(words(13, 0, handle, 2 ** 32 + ["if", "while"].indexOf(kind), 0, context));
  made(cu.cuGraphAddNode, graph, null, 0, node);
  return [handle, new BigUint64Array(view(node[4], 8))[0]];
}

export function play(graph, on = stream) {
  return cu.cuGraphLaunch(made(cu.cuGraphInstantiateWithFlags, graph, 0), on);
}

export function capture(record) {
  cu.cuStreamBeginCapture_v2(stream, 2);
  record();
  return made((cell) => cu.cuStreamEndCapture(stream, cell));
}
