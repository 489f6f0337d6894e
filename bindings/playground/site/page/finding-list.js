// Findings as a list of buttons, each of which leads to its place in the text. The list is one
// stop for the Tab key, and the arrows move within it.

import { element, withCode } from "./dom.js";
import { PagedList } from "./paged-list.js";

export class FindingList {
  #list;
  #findings = [];

  constructor(root, label, onChoose) {
    this.#list = new PagedList(root, label, (finding) => rowOf(finding, onChoose));
    root.addEventListener("keydown", (event) => this.#move(event));
    root.addEventListener("focusin", ({ target }) => this.#makeTabStop(target));
  }

  show({ items, total }) {
    this.#findings = items;
    this.#list.show(items, total);
    this.#makeTabStop(this.#list.rows[0]);
  }

  /** Sets off the findings at the last place before the caret in its line, or else the first. */
  highlight({ line, offset }) {
    const inLine = this.#findings.filter((finding) => finding.line === line);
    const nearest = inLine.findLast(({ start }) => start <= offset) ?? inLine[0];
    this.#list.rows.forEach((row, index) => {
      row.ariaCurrent = this.#findings[index].start === nearest?.start ? "location" : null;
    });
  }

  #makeTabStop(chosen) {
    const { rows } = this.#list;
    if (rows.includes(chosen)) for (const row of rows) row.tabIndex = row === chosen ? 0 : -1;
  }

  #move(event) {
    const { rows } = this.#list;
    const at = rows.indexOf(event.target);
    const to = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: rows.length - 1 }[event.key];
    if (at < 0 || !rows[to]) return;
    event.preventDefault();
    rows[to].focus();
  }
}

function rowOf(finding, onChoose) {
  const { severity, line, column, rule, message, hint, isFixable } = finding;
  const part = (className, ...children) => element("span", { className }, ...children);
  return element(
    "button",
    {
      type: "button",
      className: `row ${severity}`,
      tabIndex: -1,
      onclick: () => onChoose(finding),
    },
    part(
      "heading",
      element("b", {}, severity),
      part("place", `line ${line}, column ${column}`),
      isFixable && part("fixable", "fixable"),
      rule && part("rule", rule),
    ),
    part("message", ...withCode(message)),
    hint && part("hint", "Hint: ", ...withCode(hint)),
  );
}
