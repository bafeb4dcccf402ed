// Finds Chromium, and launches it headless with WebGPU enabled.
import { chromium } from "playwright-core";
import { findProgram, skipWithout } from "./programs.js";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"];

/** The program that the environment variable CHROMIUM names, or else the first on PATH. */
export function findChromium() {
  const wanted = process.env.CHROMIUM;
  if (!wanted) return NAMES.map(findProgram).find((path) => path !== undefined);
  const path = findProgram(wanted);
  if (path === undefined) throw new Error(`CHROMIUM is "${wanted}", which is no program.`);
  return path;
}

/**
 * Gives a Playwright browser, which the caller closes. Without Chromium, it skips the suite or test
 * whose mocha context is given, or fails under CI. Pages have WebGPU only when served from localhost.
 */
export async function launchChromium(context, { args = [] } = {}) {
  const executablePath = findChromium();
  if (executablePath === undefined) skipWithout(context, "Chromium (on PATH, or set CHROMIUM)");
  // The Vulkan driver chosen for Node's Dawn would displace the one that Chromium ships.
  const { VK_ICD_FILENAMES: _icd, VK_DRIVER_FILES: _driver, ...env } = process.env;
  return chromium.launch({
    executablePath,
    env,
    args: ["--enable-unsafe-webgpu", "--disable-quic", ...args],
  });
}
