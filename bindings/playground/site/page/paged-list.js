// A list that grows on request, so that thousands of items cost no more than the first few.

import { element, number } from "./dom.js";

const PAGE = 50;

export class PagedList {
  #list = element("ol", { className: "rows" });
  #count = element("p", { className: "muted" });
  #more = element("button", { type: "button", onclick: () => this.#showMore() }, "Show more");
  #foot = element("div", { className: "bar" }, this.#count, this.#more);
  #root;
  #rowOf;
  #items = [];
  #total = 0;

  /** `rowOf(item)` makes an item's element. */
  constructor(root, label, rowOf) {
    this.#root = root;
    this.#rowOf = rowOf;
    this.#list.ariaLabel = label;
    root.append(this.#list, this.#foot);
    root.hidden = true;
  }

  /** The rows so far, in the order of the items. */
  get rows() {
    return Array.from(this.#list.children, (item) => item.firstChild);
  }

  /** `total` also counts the items that the worker held back. */
  show(items, total = items.length) {
    this.#items = items;
    this.#total = total;
    this.#root.hidden = items.length === 0;
    this.#list.replaceChildren();
    this.#addPage();
  }

  #addPage() {
    const from = this.#list.childElementCount;
    const rows = this.#items.slice(from, from + PAGE).map(this.#rowOf);
    this.#list.append(...rows.map((row) => element("li", {}, row)));

    const shown = from + rows.length;
    this.#foot.hidden = shown === this.#total;
    this.#more.hidden = shown === this.#items.length;
    this.#count.textContent = `Showing ${number(shown)} of ${number(this.#total)}.`;
    if (this.#more.hidden) this.#count.append(" The mcp-lint command lists them all.");
    return rows;
  }

  #showMore() {
    const [first] = this.#addPage();
    if (first.tabIndex < 0) first.tabIndex = -1;
    first.focus();
  }
}
