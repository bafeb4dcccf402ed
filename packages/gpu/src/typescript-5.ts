// The entry's types for TypeScript 5, whose DOM library lacks WebGPU. Later versions have their own
// declarations of it, which clash with these.
/// <reference types="@webgpu/types" preserve="true" />

export * from "./index.js";
