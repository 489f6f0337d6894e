// What the tests need, and which of it is missing.

import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";

const require = createRequire(import.meta.url);

function findPlaywright() {
  try {
    return require.resolve("playwright-core");
  } catch {
    return null;
  }
}

export const site = process.env.MCP_SITE;
export const linter = process.env.MCP_LINT;
export const playwright = findPlaywright();
export const chromium = process.env.PATH.split(delimiter)
  .map((folder) => join(folder, "chromium"))
  .find(existsSync);

export const missing =
  (!existsSync(join(site, "index.html")) && "the site is not built (./dev cross wasm32-wasi)") ||
  (!chromium && "chromium is not on PATH") ||
  (!playwright && "playwright-core is not installed");
