// One Chromium, and the playground as a user works it. Most tests share one tab.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { after, test } from "node:test";

import { chromium, playwright } from "./requirements.mjs";
import { serve } from "./server.mjs";

export const WIDE = { width: 1280, height: 800 };

const browser = await createRequire(import.meta.url)(playwright).chromium.launch({
  executablePath: chromium,
  args: [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ],
});
const context = await browser.newContext({
  viewport: WIDE,
  permissions: ["clipboard-read", "clipboard-write"],
});
context.setDefaultTimeout(20_000);

export const newPage = () => context.newPage();

class Tab {
  /** Exceptions and console errors, among which are breaches of the page's policy. */
  errors = [];

  constructor(page, host) {
    this.page = page;
    this.host = host;
    this.editor = page.getByLabel("Config or dump").and(page.locator("textarea"));
    page.on("pageerror", (error) => this.errors.push(error.message));
    page.on("console", (entry) => entry.type() === "error" && this.errors.push(entry.text()));
  }

  async ready() {
    await this.page.locator("main:not([inert])").waitFor();
    this.requestsAtLoad = [...this.host.requests];
  }

  async checked() {
    await this.page.locator("#results[aria-busy=false]").waitFor({ state: "attached" });
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** By keyboard, which is also quicker than a click that waits for the layout to settle. */
  async press(name) {
    await this.button(name).press("Enter");
    await this.checked();
  }

  /** Replaces the text, through the real clipboard. */
  async paste(text) {
    await this.page.evaluate((content) => navigator.clipboard.writeText(content), text);
    await this.editor.press("ControlOrMeta+a");
    await this.editor.press("ControlOrMeta+v");
    await this.checked();
  }

  async drop(name, content) {
    await this.page.evaluate(
      ([fileName, base64]) => {
        const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([bytes], fileName));
        const drop = new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true });
        document.querySelector("textarea").dispatchEvent(drop);
      },
      [name, Buffer.from(content).toString("base64")],
    );
    await this.opened(name);
  }

  async opened(name) {
    await this.page.locator("#about", { hasText: name }).waitFor();
    await this.checked();
  }

  async chooseClient(value) {
    await this.page.locator("#client").selectOption(value);
    await this.checked();
  }

  async fix() {
    await this.button(/^Fix \d/).press("Enter");
    await this.page.locator("#notice", { hasText: "Fixed" }).waitFor();
    await this.checked();
  }

  async saved(buttonName) {
    const [download] = await Promise.all([
      this.page.waitForEvent("download"),
      this.button(buttonName).press("Enter"),
    ]);
    return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
  }

  text(selector) {
    return this.page.locator(selector).textContent();
  }

  texts(selector) {
    return this.page.locator(selector).allTextContents();
  }

  findings(list = "#finding-list") {
    return this.page.locator(`${list} .row`).evaluateAll((rows) =>
      rows.map((row) => {
        const part = (selector) => row.querySelector(selector)?.textContent;
        const [severity, place, rule] = [part("b"), part(".place"), part(".rule")];
        return { severity, place, rule, message: part(".message"), hint: part(".hint") };
      }),
    );
  }

  /** The text from the caret on. */
  afterCaret(length) {
    return this.editor.evaluate(
      ({ value, selectionStart }, count) => value.slice(selectionStart, selectionStart + count),
      length,
    );
  }
}

const shared = new Tab(await newPage(), await serve());
await shared.page.goto(shared.host.url);
await shared.ready();
after(() => browser.close());

/** A test in the shared tab, emptied first. None may cause an error or a request. */
export function pageTest(name, body) {
  test(name, async () => {
    await shared.page.bringToFront();
    await shared.chooseClient("");
    await shared.press("Clear");
    await body(shared);
    assert.deepEqual(shared.errors.splice(0), []);
    assert.deepEqual(shared.host.requests, shared.requestsAtLoad);
  });
}
