// The text and the user's choices, with undo and the checks that follow each change. It knows
// nothing of the page's elements.

import { PLAIN } from "../encoding.js";

const TYPING_PAUSE_MS = 120;
const MAX_UNDO_STEPS = 20;

export class Session {
  /** `name` is "" for pasted text. `bytes` are there until a file is edited. */
  source = { name: "", text: "", form: PLAIN, revision: 0 };
  choices = { client: "", provider: "", convertTo: "" };

  #linter;
  #listener;
  #undoSteps = [];
  #revisions = 0;
  #timer;
  #isChecking = false;

  /** The listener has `onStale()`, `onResult(result)` and `onFailure(error)`. */
  constructor(linter, listener) {
    this.#linter = linter;
    this.#listener = listener;
  }

  /** Typing is undone by the browser; this is for a change of the whole text. */
  get canUndo() {
    return this.#undoSteps.at(-1)?.textAfter === this.source.text;
  }

  type(text) {
    const { name, form } = text ? this.source : { name: "", form: PLAIN };
    this.#setSource({ name, form, text });
    this.#check(TYPING_PAUSE_MS);
  }

  replace(source, choices = {}) {
    const step = { source: this.source, client: this.choices.client, textAfter: source.text };
    this.#undoSteps = [...this.#undoSteps, step].slice(-MAX_UNDO_STEPS);
    this.#setSource(source);
    this.choose(choices);
  }

  undo() {
    const { source, client } = this.#undoSteps.pop();
    this.#setSource(source);
    this.choose({ client });
  }

  /** Empties the text, with no way back. */
  forget() {
    this.#undoSteps = [];
    this.type("");
  }

  choose(choices) {
    this.choices = { ...this.choices, ...choices };
    this.#check(0);
  }

  /** The fixed source; null if no fix held, or undefined if the text has changed meanwhile. */
  async fixed() {
    const { source, choices } = this;
    const result = await this.#linter.ask("fixed", { source, ...choices });
    if (source !== this.source) return undefined;
    return result && { ...result, name: source.name };
  }

  #setSource(source) {
    this.source = { ...source, revision: ++this.#revisions };
  }

  #check(delay) {
    clearTimeout(this.#timer);
    this.#listener.onStale();
    if (/\S/.test(this.source.text)) this.#timer = setTimeout(() => this.#run(), delay);
    else this.#listener.onResult(null);
  }

  /** One check runs at a time, and only the latest state waits for it. */
  async #run() {
    if (this.#isChecking) return;
    const { source, choices } = this;
    this.#isChecking = true;
    const report = await this.#linter.ask("check", { source, ...choices }).then(
      (result) => () => this.#listener.onResult(result),
      (error) => () => this.#listener.onFailure(error),
    );
    this.#isChecking = false;
    if (source === this.source && choices === this.choices) report();
    else this.#check(0);
  }
}
