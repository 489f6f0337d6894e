// Files that are dropped or picked, in each form that editors and shells write.

import assert from "node:assert/strict";

import { pageTest } from "./support/browser.mjs";
import * as native from "./support/native.mjs";

const NAME = "claude_desktop_config.json";
const TEXT = `{"mcpServers": {"é😀": {"Args": ["-y"],
  "Command": "a-mcp"}}}
`;
const CRLF = TEXT.replaceAll("\n", "\r\n");
const FORMS = {
  "UTF-8 with a byte order mark": Buffer.from(`\ufeff${TEXT}`),
  "UTF-16LE with a byte order mark · CRLF": Buffer.from(`\ufeff${CRLF}`, "utf16le"),
  "UTF-16BE": Buffer.from(TEXT, "utf16le").swap16(),
  CRLF: Buffer.from(CRLF),
};

pageTest("a dropped file is checked, fixed and saved in its own form", async (tab) => {
  for (const [form, bytes] of Object.entries(FORMS)) {
    await tab.press("Clear");
    await tab.drop(NAME, bytes);
    assert.equal(await tab.text("#about"), `${NAME} · ${form}`);
    assert.equal(await tab.editor.inputValue(), TEXT);
    assert.deepEqual(await tab.findings(), native.findings([], bytes, NAME));
    assert.deepEqual((await tab.texts("mark")).slice(-2), ['"Args"', '"Command"']);
    await tab.fix();
    assert.deepEqual(await tab.saved("Save the text"), {
      name: NAME,
      bytes: native.fixed([], bytes, NAME),
    });
  }
});

pageTest("an edited file keeps its form until that is changed", async (tab) => {
  await tab.drop(NAME, Buffer.from(`\ufeff${CRLF}`, "utf16le"));
  await tab.editor.press("Enter");
  const edited = `\r\n${CRLF}`;
  const { bytes } = await tab.saved("Save the text");
  assert.deepEqual(bytes, Buffer.from(`\ufeff${edited}`, "utf16le"));

  await tab.press("Change to plain UTF-8");
  assert.deepEqual(await tab.findings(), native.findings([], edited, NAME));
  assert.deepEqual((await tab.saved("Save the text")).bytes, Buffer.from(edited));
});

pageTest("the file button works by keyboard, and a bad byte is reported", async (tab) => {
  const buffer = Buffer.from('{"mcpServers": {"caf\xe9": {"command": "a-mcp"}}}', "latin1");
  const [chooser] = await Promise.all([
    tab.page.waitForEvent("filechooser"),
    tab.press("Open a file"),
  ]);
  await chooser.setFiles({ name: NAME, mimeType: "application/json", buffer });
  await tab.opened(NAME);
  assert.match(await tab.text("#finding-list"), /not valid UTF-8/);
  assert.deepEqual(await tab.findings(), native.findings([], buffer, NAME));
});
