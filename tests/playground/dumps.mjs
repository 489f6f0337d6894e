// Dumps: the providers' table, rewrites, and sizes that must not hold up the page.

import assert from "node:assert/strict";

import { WIDE, pageTest } from "./support/browser.mjs";
import * as native from "./support/native.mjs";

const verdict = (refused) =>
  refused ? `refuses ${refused} tool${refused === 1 ? "" : "s"}` : "takes all";

const table = (tab) =>
  tab.page
    .locator("#provider-rows tr")
    .evaluateAll((rows) => rows.map((row) => Array.from(row.cells, (cell) => cell.textContent)));

pageTest("the table and the rewrites are the command's", async (tab) => {
  await tab.press("A server's tools");
  const text = await tab.editor.inputValue();
  const expected = native
    .report(["--target", "all"], text)
    .summary.map(({ target, tools, fit, fit_after_normalize: fitAfter }) => [
      target,
      verdict(tools - fit),
      verdict(tools - fitAfter),
    ]);
  assert.deepEqual(await table(tab), expected);
  assert.ok(await tab.page.locator("#conversion").isHidden());

  for (const target of ["openai-strict", "gemini"]) {
    await tab.page.getByRole("radio", { name: target, exact: true }).press("Space");
    await tab.checked();
    const args = ["normalize", "--target", target, "--report", "report.json"];
    assert.deepEqual(await tab.findings(), native.findings(["--target", target], text));
    const rewritten = JSON.parse(await tab.text("#rewritten pre"));
    assert.deepEqual(rewritten, JSON.parse(native.run(args, text).stdout));
  }
  await tab.page.keyboard.press("ArrowDown");
  await tab.checked();
  assert.equal(await tab.text("#rewrite-title"), "Rewritten for gemini-json");
});

pageTest("a dump that does not parse has its error, and no verdicts", async (tab) => {
  const text = '{"tools": [{"name": "a" "inputSchema": {}}]}';
  await tab.paste(text);
  assert.deepEqual(await tab.findings(), native.findings([], text));
  assert.ok(await tab.page.locator("#providers").isHidden());
  assert.ok(await tab.page.locator("#rewrite").isHidden());
});

pageTest("thousands of findings in a large dump do not hold up the page", async (tab) => {
  const properties = Object.fromEntries([..."abcdefgh"].map((name) => [name, { type: "array" }]));
  const tools = Array.from({ length: 600 }, (_, index) => ({
    name: `tool.${index}`,
    description: "Does one thing.",
    inputSchema: { type: "object", properties },
  }));
  const text = JSON.stringify({ tools }, null, 2);
  await tab.press("A server's tools");
  await tab.page.getByRole("radio", { name: "openai", exact: true }).press("Space");

  // The time that the page's own thread computes does not depend on how busy the machine is.
  const devtools = await tab.page.context().newCDPSession(tab.page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  await tab.drop("large.json", text);
  const { metrics } = await devtools.send("Performance.getMetrics");
  const seconds = metrics.find(({ name }) => name === "TaskDuration").value;
  await devtools.detach();
  assert.ok(seconds > 0 && seconds < 1.5, `the page computed for ${seconds} s`);

  const expected = native.findings(["--target", "openai"], text);
  assert.ok(expected.length > 5000);
  const total = expected.length.toLocaleString("en");
  assert.equal(await tab.text("#finding-list .bar p"), `Showing 50 of ${total}.`);
  assert.equal((await table(tab))[0][2], "refuses the list");
  await tab.page.locator("#findings").getByRole("button", { name: "Show more" }).press("Enter");
  assert.deepEqual(await tab.findings(), expected.slice(0, 100));

  assert.ok(await tab.page.locator("#excerpt").isVisible());
  assert.ok((await tab.editor.boundingBox()).height < WIDE.height);
  await tab.page.keyboard.press("End");
  await tab.page.keyboard.press("Enter");
  const [line, column] = expected[99].place.match(/\d+/g).map(Number);
  const rest = text.split("\n")[line - 1].slice(column - 1);
  assert.equal(await tab.afterCaret(rest.length), rest);
  assert.ok((await tab.texts(".gutter .error")).includes(String(line)));
  assert.equal((await tab.saved("Save the text")).bytes.toString(), text);

  await tab.paste("[]");
  assert.ok(await tab.editor.isEditable());
});
