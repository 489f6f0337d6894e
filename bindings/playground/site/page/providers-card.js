// The table of which providers take a dump. Its radio buttons choose one of them.

import { byId, counted, element } from "./dom.js";

const takesAll = ({ tools, isListRefused }) => !tools && !isListRefused;

function verdictCell(refused) {
  if (takesAll(refused)) return element("td", { className: "good" }, "takes all");
  const what = [
    refused.tools && counted(refused.tools, "tool"),
    refused.isListRefused && "the list",
  ];
  return element("td", { className: "error" }, `refuses ${what.filter(Boolean).join(" and ")}`);
}

export class ProvidersCard {
  #rows = new Map();
  #onChoose;

  constructor(onChoose) {
    this.#onChoose = onChoose;
  }

  /** Gives a sentence for a screen reader. */
  show(result) {
    const providers = result?.providers;
    byId("providers").hidden = !providers;
    if (!providers) return "";

    for (const { name, asWritten, rewritten } of providers) {
      const { row, radio } = this.#rows.get(name) ?? this.#addRow(name);
      radio.checked = name === result.rewrite.provider;
      row.cells[1].replaceWith(verdictCell(asWritten));
      row.cells[2].replaceWith(verdictCell(rewritten));
    }
    const takers = providers.filter(({ asWritten }) => takesAll(asWritten)).length;
    const summary = `Taken as written by ${takers} of ${providers.length}`;
    byId("providers-summary").textContent = summary;
    return `${summary} providers.`;
  }

  /** A row is made once, so that its radio button keeps the focus. */
  #addRow(name) {
    const radio = element("input", { type: "radio", name: "provider", autocomplete: "off" });
    const heading = element("th", { scope: "row" }, element("label", {}, radio, name));
    const row = element("tr", {}, heading, element("td"), element("td"));
    radio.addEventListener("change", () => this.#onChoose(name));
    row.addEventListener("click", ({ target }) => {
      if (!target.closest("label")) radio.click();
    });
    byId("provider-rows").append(row);
    this.#rows.set(name, { row, radio });
    return { row, radio };
  }
}
