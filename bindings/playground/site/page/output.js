// A file that the linter wrote, with buttons that copy and save it.

import { element } from "./dom.js";
import { copy, save } from "./export.js";

const MAX_SHOWN_LENGTH = 40_000;

export class Output {
  #name = element("p", { className: "output-name" });
  #view = element("pre", { tabIndex: 0, role: "region" });
  #cut = element(
    "p",
    { className: "aside" },
    "Only the start is shown. Copy and Save give it all.",
  );
  #root;
  #file = null;

  /** `label` completes the buttons' names, as in "Copy the converted config". */
  constructor(root, label) {
    const button = (verb, onclick) =>
      element("button", { type: "button", ariaLabel: `${verb} ${label}`, onclick }, verb);
    const controls = element(
      "div",
      { className: "controls" },
      button("Copy", ({ target }) => copy(this.#file.text, target)),
      button("Save", () => save(this.#file.text, this.#file.path)),
    );
    this.#root = root;
    this.#view.ariaLabel = label;
    root.append(
      element("div", { className: "bar plain" }, this.#name, controls),
      this.#view,
      this.#cut,
    );
  }

  /** `file` has `path` and `text`, or is null. */
  show(file) {
    const text = file?.text ?? "";
    this.#file = file;
    this.#root.hidden = !text;
    this.#name.textContent = file?.path ?? "";
    this.#view.textContent = text.slice(0, MAX_SHOWN_LENGTH);
    this.#cut.hidden = text.length <= MAX_SHOWN_LENGTH;
  }
}
