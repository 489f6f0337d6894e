// A dump as rewritten for one provider, and the edits that it took.

import { byId, counted, element, number, showMessage, withCode } from "./dom.js";
import { Output } from "./output.js";
import { PagedList } from "./paged-list.js";

const TONES = { exact: "good", mapped: "note", narrower: "warning", lossy: "error" };

/** A change is an edit, or a refusal, which has no label. */
function rowOf({ tool, pointer, label, message }) {
  const heading = element(
    "span",
    { className: "heading" },
    element("b", {}, label ?? "refused"),
    element("bdi", {}, tool),
    element("bdi", {}, pointer),
  );
  return element(
    "div",
    { className: `row ${TONES[label] ?? "error"}` },
    heading,
    ...withCode(message),
  );
}

function adviceOn({ text, editsByLabel, refusals }) {
  const advice = [
    refusals && `${counted(refusals, "tool")} could not be made to fit, and stayed as written.`,
    editsByLabel.mapped &&
      "A mapped edit changes what the model sends, so its calls must be turned back, as `mcp-lint restore` does.",
    !text && !refusals && "No tool needs a change.",
  ];
  return advice.filter(Boolean).join(" ");
}

export class RewriteCard {
  #output = new Output(byId("rewritten"), "the rewritten dump");
  #changes = new PagedList(byId("rewrite-edits"), "Edits", rowOf);

  constructor() {
    // Its rows take no focus, so the list does, for a keyboard to scroll it.
    byId("rewrite-edits").querySelector("ol").tabIndex = 0;
  }

  show(result) {
    const rewrite = result?.rewrite;
    const { items, total } = rewrite?.changes ?? { items: [], total: 0 };
    byId("rewrite").hidden = !rewrite;
    this.#changes.show(items, total);
    this.#output.show(rewrite && { path: `tools.${rewrite.provider}.json`, text: rewrite.text });
    if (!rewrite) return;

    const badges = Object.entries(TONES)
      .filter(([label]) => rewrite.editsByLabel[label])
      .map(([label, tone]) => {
        const text = `${number(rewrite.editsByLabel[label])} ${label}`;
        return element("span", { className: `badge ${tone}` }, text);
      });
    byId("rewrite-title").textContent = `Rewritten for ${rewrite.provider}`;
    byId("rewrite-summary").replaceChildren(...badges);
    showMessage(byId("rewrite-advice"), adviceOn(rewrite));
    byId("rewrite-details").hidden = total === 0;
  }
}
