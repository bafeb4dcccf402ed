// Stands in for the package `webgpu` under Deno, so that nothing there can reach Dawn.

export const globals = globalThis;

export function create() {
  return navigator.gpu;
}
