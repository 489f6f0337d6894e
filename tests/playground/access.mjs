// The keyboard, a narrow screen, and the two colour schemes.

import assert from "node:assert/strict";

import { WIDE, pageTest } from "./support/browser.mjs";

pageTest("Tab passes every control once, and leaves the editor", async (tab) => {
  await tab.press("Hermes");
  await tab.button("Open a file").focus();
  const stops = [];
  while (stops.length < 12) {
    await tab.page.keyboard.press("Tab");
    stops.push(await tab.page.locator(":focus").evaluate((one) => one.id || one.localName));
  }
  const beforeEditor = ["copy-text", "save-text", "clear", "client", "undo", "fix"];
  assert.deepEqual(stops, [...beforeEditor, "text", "button", "convert-to", "convert", "a", "a"]);
});

pageTest("the arrows choose a finding, and Enter goes to it", async (tab) => {
  await tab.press("Hermes");
  await tab.editor.press("Tab");
  await tab.page.keyboard.press("ArrowDown");
  await tab.page.keyboard.press("Enter");
  assert.equal(await tab.page.locator(":focus").getAttribute("id"), "text");
  assert.equal(await tab.afterCaret(8), "untrustd");
  assert.match(await tab.text(".row[aria-current]"), /untrustd/);
});

pageTest("nothing sticks out of a screen of 320 pixels", async (tab) => {
  const stickingOut = () =>
    tab.page
      .locator("body, .card")
      .evaluateAll((boxes) =>
        boxes.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.id || "body"),
      );
  await tab.page.setViewportSize({ width: 320, height: 640 });
  try {
    await tab.paste(`mcp_servers:\n  ${"long".repeat(30)}: {command: a-mcp, trust: ful}\n`);
    await tab.press("Convert");
    assert.deepEqual(await stickingOut(), []);
    await tab.press("A server's tools");
    assert.deepEqual(await stickingOut(), []);
  } finally {
    await tab.page.setViewportSize(WIDE);
  }
});

function luminance(colour) {
  const digits = colour.length === 4 ? colour.replace(/\w/g, "$&$&") : colour;
  const [red, green, blue] = digits.match(/\w\w/g).map((pair) => {
    const share = parseInt(pair, 16) / 255;
    return share <= 0.04045 ? share / 12.92 : ((share + 0.055) / 1.055) ** 2.4;
  });
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

pageTest("every text colour has a contrast of 4.5, in light and in dark", async (tab) => {
  const inks = ["text", "muted", "accent", "error", "warning", "note", "good"];
  const papers = ["page", "card", "sunken"];
  for (const colorScheme of ["dark", "light"]) {
    await tab.page.emulateMedia({ colorScheme });
    const colours = await tab.page.evaluate(
      (names) => {
        const style = getComputedStyle(document.body);
        return Object.fromEntries(names.map((name) => [name, style.getPropertyValue(`--${name}`)]));
      },
      [...inks, ...papers],
    );
    assert.equal(luminance(colours.page) < 0.5, colorScheme === "dark");
    for (const ink of inks) {
      for (const paper of papers) {
        const pair = [ink, paper].map((name) => luminance(colours[name]) + 0.05);
        assert.ok(
          Math.max(...pair) / Math.min(...pair) >= 4.5,
          `${ink} on ${colorScheme} ${paper}`,
        );
      }
    }
  }
});
