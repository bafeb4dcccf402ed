// Refuses to compile, as a page's policy does.
import { expect } from "chai";
import { currentHeap } from "../../src/backends/host/runtime/heap.js";

const { Module } = WebAssembly;
Object.assign(WebAssembly, {
  Module: function () {
    throw new WebAssembly.CompileError("Wasm code generation disallowed by embedder");
  },
});
expect(currentHeap()).to.equal(undefined);
// The host asks only once, and the loader of TypeScript needs it.
Object.assign(WebAssembly, { Module });
