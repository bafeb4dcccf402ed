// Loaded before the tests, which would prove nothing on another WebGPU or without 16-bit floats.

export async function mochaGlobalSetup() {
  if (!globalThis.Deno) throw new Error("These tests must run under Deno.");
  const adapter = await navigator.gpu?.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) throw new Error("Deno's WebGPU offers no adapter.");
  const name = adapter.info.description;
  if (!adapter.features.has("shader-f16")) throw new Error(`${name} lacks shader-f16.`);
  console.log(`Deno ${Deno.version.deno}, on ${name} with shader-f16`);
}
