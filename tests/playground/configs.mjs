// Checking, fixing and converting a pasted config.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { pageTest } from "./support/browser.mjs";
import * as native from "./support/native.mjs";
import { site } from "./support/requirements.mjs";

const HERMES = "mcp_servers:\n  notes:\n    comand: notes-mcp\n    env: {PORT: 8080}\n";
const recognised = (tab) => tab.text("#client option:first-child");

pageTest("each example has the native linter's findings, and its fixes", async (tab) => {
  const module = readFileSync(`${site}/page/examples.js`, "base64");
  const { EXAMPLES } = await import(`data:text/javascript;base64,${module}`);
  const configs = EXAMPLES.filter(({ text }) => !text.includes("inputSchema"));
  assert.ok(configs.length >= 4);

  for (const { title, name, text } of configs) {
    await tab.press(title);
    assert.equal(await recognised(tab), `Recognised: ${title}`);
    assert.deepEqual(await tab.findings(), native.findings([], text, name));
    await tab.fix();
    assert.equal(await tab.editor.inputValue(), native.fixed([], text, name).toString());
  }
});

pageTest("pasted YAML, TOML and JSONC are recognised without a name", async (tab) => {
  await tab.press("Claude Desktop");
  for (const [title, text] of [
    ["Hermes", HERMES],
    ["Codex", '[mcp_servers.notes]\ncommand = "notes-mcp"\nargs = "--quiet"\n'],
    ["VS Code", '// Mine.\n{"servers": {"a": {"command": "npx", "args": "a-mcp"},}}'],
  ]) {
    await tab.paste(text);
    assert.equal(await recognised(tab), `Recognised: ${title}`);
    assert.notDeepEqual(await tab.findings(), []);
    assert.deepEqual(await tab.findings(), native.findings([], text));
  }
});

pageTest("the page asks whose config it is where the content does not tell", async (tab) => {
  const question = tab.page.locator("#question");
  for (const [text, asked] of [
    ['{"mcpServers": {"a": {"command": "a-mcp"},}}', /Many clients/],
    ['{"mcpservers": {"a": {"command": "a-mcp"}}}', /not recognised/],
  ]) {
    await tab.chooseClient("");
    await tab.paste(text);
    assert.match(await question.innerText(), asked);
    await tab.chooseClient("claude-code");
    assert.ok(await question.isHidden());
    assert.match(await tab.text("#counts"), /1 error/);
    assert.deepEqual(await tab.findings(), native.findings(["--dialect", "claude-code"], text));
  }
});

pageTest("findings follow typing, and are marked at their lines", async (tab) => {
  await tab.paste("mcp_servers:\n  notes:\n    command: notes-mcp\n");
  assert.equal(await tab.text("#counts"), "Nothing found");
  await tab.editor.press("ControlOrMeta+End");
  await tab.page.keyboard.type("    trust: ful");
  await tab.checked();
  assert.deepEqual(await tab.findings(), native.findings([], await tab.editor.inputValue()));
  assert.deepEqual(await tab.texts(".gutter .error"), ["4"]);
  assert.deepEqual(await tab.texts("mark"), ["ful"]);
  assert.match(await tab.text("#announcement"), /Hermes\. 1 error/);

  // A mark moves with its text at once, before the next check.
  const markedLine = await tab.editor.evaluate((area) => {
    area.setRangeText("\n", 0, 0);
    area.dispatchEvent(new Event("input"));
    return document.querySelector(".gutter .error").textContent;
  });
  assert.equal(markedLine, "5");

  await tab.page.keyboard.type("l");
  await tab.checked();
  assert.deepEqual(await tab.findings(), []);
  assert.deepEqual(await tab.texts("mark"), []);
});

pageTest("columns count code points", async (tab) => {
  const text = 'mcp_servers:\n  a: {command: a-mcp, args: ["😀😀é"], trust: ful, timout: 5}\n';
  await tab.paste(text);
  assert.deepEqual(await tab.findings(), native.findings([], text));
  assert.deepEqual(await tab.texts("mark"), ["ful", "timout"]);
  await tab.page.locator("#finding-list .row").last().click();
  assert.equal(await tab.afterCaret(6), "timout");
});

pageTest("a fix is undone by the button and by the key, also after typing", async (tab) => {
  await tab.paste(HERMES);
  await tab.fix();
  assert.notEqual(await tab.editor.inputValue(), HERMES);
  await tab.press("Undo");
  assert.equal(await tab.editor.inputValue(), HERMES);

  await tab.fix();
  await tab.editor.press("#");
  assert.ok(await tab.button("Undo").isDisabled());
  await tab.editor.press("ControlOrMeta+z");
  assert.equal(await tab.editor.inputValue(), native.fixed([], HERMES).toString());
  await tab.editor.press("ControlOrMeta+z");
  await tab.checked();
  assert.equal(await tab.editor.inputValue(), HERMES);
  assert.deepEqual(await tab.findings(), native.findings([], HERMES));
});

pageTest("Convert gives what the command prints, and names what is lost", async (tab) => {
  const text = `mcp_servers:
  notes: {command: notes-mcp, env: {NOTES_TOKEN: "\${NOTES_TOKEN}"}}
  archive: {url: "https://archive.example.com/sse", transport: sse}
`;
  const { stdout, stderr } = native.run(["convert", "--to", "codex"], text);
  await tab.paste(text);
  await tab.page.locator("#convert-to").selectOption("codex");
  await tab.press("Convert");
  assert.equal(await tab.text("#converted pre"), stdout);

  const [lost, ...others] = await tab.findings("#conversion-findings");
  assert.deepEqual(others, []);
  assert.deepEqual([lost.severity, lost.place], ["warning", "line 3, column 3"]);
  assert.ok(stderr.replaceAll("`", "").includes(lost.message));
  assert.deepEqual(await tab.saved("Save the converted config"), {
    name: "config.toml",
    bytes: Buffer.from(stdout),
  });
  await tab.press("Copy the converted config");
  await tab.page.getByText("Copied").waitFor();
  assert.equal(await tab.page.evaluate(() => navigator.clipboard.readText()), stdout);

  await tab.paste(`${text}  broken: [\n`);
  assert.match(await tab.text("#conversion-failure"), /cannot be converted/);
  assert.ok(await tab.page.locator("#converted").isHidden());
});
