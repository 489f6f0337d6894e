// The findings, their counts, and the question of whose config this is.

import { byId, counted, element, showMessage } from "./dom.js";
import { FindingList } from "./finding-list.js";

const QUESTIONS = new Map([
  [null, "This was not recognised. If it is a config, choose its client under “Client”."],
  [
    "generic",
    "Many clients have this form, so only what is wrong for all of them is shown. Choose yours under “Client” to see the rest.",
  ],
]);

const badge = (tone, text) => element("span", { className: `badge ${tone}` }, text);

export class FindingsCard {
  #list;

  constructor(onChoose) {
    this.#list = new FindingList(byId("finding-list"), "Findings", onChoose);
  }

  /** `result` is null for an empty text. Gives a sentence for a screen reader. */
  show(result) {
    const findings = result?.findings ?? { items: [], total: 0, counts: [] };
    const question = result && QUESTIONS.get(result.kind);
    const badges = findings.counts
      .filter(({ count }) => count)
      .map(({ severity, count }) => badge(severity, counted(count, severity)));
    if (result && !badges.length) badges.push(badge("good", "Nothing found"));

    byId("findings").hidden = !result;
    byId("findings-title").textContent = result?.rewrite
      ? `Findings for ${result.rewrite.provider}`
      : "Findings";
    byId("counts").replaceChildren(...badges);
    showMessage(byId("question"), question);
    this.#list.show(findings);
    return result ? `${badges.map((one) => one.textContent).join(", ")}. ${question ?? ""}` : "";
  }

  highlight(caret) {
    this.#list.highlight(caret);
  }
}
