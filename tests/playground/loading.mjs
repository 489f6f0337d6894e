// What the site holds, and what the page says when it cannot load.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { newPage, pageTest } from "./support/browser.mjs";
import { site } from "./support/requirements.mjs";
import { serve } from "./support/server.mjs";

pageTest("each file of the site is loaded or linked to", async (tab) => {
  const base = new URL(tab.host.url).pathname;
  const loaded = tab.requestsAtLoad.map((path) => path.slice(base.length) || "index.html");
  const linked = await tab.page
    .locator("a")
    .evaluateAll((links) => links.map((link) => link.getAttribute("href")));
  const files = readdirSync(site, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => `${parentPath}/${name}`.slice(site.length + 1));
  assert.deepEqual(new Set([...loaded, ...linked]), new Set(files));
});

test("a page that cannot load says so", async () => {
  const page = await newPage();
  for (const [address, reason] of [
    [(await serve({ lacks: /wasm/ })).url, /files is missing/],
    [(await serve({ lacks: /editor\.js$/ })).url, /files is missing/],
    [pathToFileURL(`${site}/index.html`).href, /Serve it/],
  ]) {
    await page.goto(address);
    assert.match(await page.getByRole("alert").innerText(), reason);
    assert.ok(await page.locator("main").isHidden());
  }
  await page.close();
});
