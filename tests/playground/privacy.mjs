// What is pasted is shown as text, goes nowhere and is kept nowhere.

import assert from "node:assert/strict";

import { pageTest } from "./support/browser.mjs";

const SECRET = "fake-0000-not-a-real-token";
const CONFIG = `mcp_servers:\n  a:\n    comand: a-mcp\n    env: {API_TOKEN: "${SECRET} "}\n`;
const MARKUP = "<img src=x><i>";

pageTest("markup is shown as text wherever it comes back", async (tab) => {
  const assertIsText = async (...places) => {
    for (const place of places) assert.ok((await tab.text(place)).includes(MARKUP), place);
    assert.equal(await tab.page.locator("img, i").count(), 0);
  };
  await tab.drop(`${MARKUP}.yaml`, `mcp_servers:\n  "${MARKUP}": {command: a-mcp, trust: ful}\n`);
  await tab.page.locator("#convert-to").selectOption("cursor");
  await tab.press("Convert");
  await assertIsText("#about", ".marks", "#finding-list", "#converted");

  await tab.paste(JSON.stringify([{ name: MARKUP, inputSchema: { description: MARKUP } }]));
  await assertIsText("#finding-list", "#rewritten", "#rewrite-edits");
});

pageTest("a secret is in no finding, request, address, storage or history", async (tab) => {
  const { page, host } = tab;
  const requests = [];
  page.context().on("request", (request) => requests.push(request.url()));
  const stored = () =>
    page.evaluate(async () => ({
      address: location.href,
      history: [history.length, history.state, window.name, document.title],
      storage: [localStorage.length, sessionStorage.length, document.cookie],
      databases: [await indexedDB.databases(), await caches.keys()],
      serviceWorkers: await navigator.serviceWorker.getRegistrations(),
      usage: (await navigator.storage.estimate()).usage,
    }));
  const before = await stored();
  assert.deepEqual([before.address, before.storage], [host.url, [0, 0, ""]]);

  await tab.paste(CONFIG);
  assert.match(await tab.text("#findings"), /API_TOKEN/);
  assert.ok(!(await tab.text("#results")).includes(SECRET));
  await tab.fix();
  await tab.press("Convert");
  assert.ok((await tab.text("#converted")).includes(SECRET));
  await tab.editor.press("#");

  assert.deepEqual(await stored(), before);
  assert.deepEqual(await page.context().cookies(), []);
  assert.deepEqual(requests, []);
  assert.deepEqual(host.requests, tab.requestsAtLoad);
  assert.deepEqual(
    await tab.editor.evaluate((area) => [area.spellcheck, area.autocomplete, area.translate]),
    [false, "off", false],
  );

  await page.goto("about:blank");
  await page.goBack();
  await tab.ready();
  assert.equal(await tab.editor.inputValue(), "");
});

pageTest("the policy binds the page and its worker", async (tab) => {
  const attempt = (address) =>
    fetch(address, { mode: "no-cors" }).then(
      () => "sent",
      () => "refused",
    );
  assert.equal(await tab.page.evaluate(attempt, tab.host.url), "refused");
  assert.equal(await tab.page.workers()[0].evaluate(attempt, tab.host.url), "refused");
  for (const error of tab.errors.splice(0)) assert.match(error, /Content Security Policy/);
});
