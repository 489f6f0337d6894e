// A text area with line numbers, and with findings marked at their lines. Only the lines in view
// are drawn.

import { withNewlines } from "../encoding.js";
import { Lines } from "../lines.js";
import { element } from "./dom.js";

// A browser lays out all of a text area at each key. Past these sizes it shows an excerpt instead.
const MAX_EDITABLE_LENGTH = 200_000;
const MAX_EDITABLE_LINES = 5000;
const EXCERPT_LENGTH = 20_000;
const EXCERPT_LINES = 600;
const MAX_MARKS_IN_LINE = 200;

const RANK = { note: 1, warning: 2, error: 3 };

const isTooLarge = (text) =>
  text.length > MAX_EDITABLE_LENGTH || new Lines(text).count > MAX_EDITABLE_LINES;

export class Editor {
  #area;
  #gutter;
  #marks;
  #text = "";
  #lines = new Lines("");
  #shown = { start: 0, end: 0 };
  #findingsByLine = new Map();

  /**
   * `onEdit(text)` follows typing. `onPaste(text, isWhole)` is left to apply a paste that replaces
   * everything, or makes the text too large. `onCaret({line, offset})` follows the caret.
   */
  constructor(root, { onEdit, onPaste, onCaret }) {
    const area = root.querySelector("textarea");
    this.#area = area;
    this.#gutter = root.querySelector(".gutter > div");
    this.#marks = root.querySelector(".marks > div");

    area.addEventListener("input", () => {
      this.#followEdit();
      onEdit(this.#text);
    });
    area.addEventListener("paste", (event) => this.#paste(event, onPaste));
    area.addEventListener("scroll", () => this.#draw());
    for (const type of ["keyup", "click", "focus"]) {
      area.addEventListener(type, () => {
        const offset = this.#shown.start + area.selectionStart;
        onCaret({ line: this.#lines.lineAt(offset), offset });
      });
    }
    new ResizeObserver(() => this.#draw()).observe(area);
  }

  get isExcerpt() {
    return this.#area.readOnly;
  }

  focus() {
    this.#area.focus({ preventScroll: true });
  }

  /** With `keepsPlace`, the caret and the view stay about where they were. */
  setText(text, { keepsPlace = false } = {}) {
    const { scrollLeft, scrollTop, selectionStart } = this.#area;
    const caret = keepsPlace ? selectionStart : 0;
    this.#text = text;
    this.#lines = new Lines(text);
    this.#findingsByLine.clear();
    this.#area.readOnly = isTooLarge(text);
    this.#showAround(0);
    this.#area.setSelectionRange(caret, caret);
    this.#area.scrollTo(keepsPlace ? scrollLeft : 0, keepsPlace ? scrollTop : 0);
    this.#draw();
  }

  /** Findings come in the order of the text, each with the offsets `start` and `end`. */
  setFindings(findings) {
    this.#findingsByLine.clear();
    for (const finding of findings) {
      if (!this.#findingsByLine.has(finding.line)) this.#findingsByLine.set(finding.line, []);
      this.#findingsByLine.get(finding.line).push(finding);
    }
    this.#draw();
  }

  /** Puts the caret at a finding, and brings it into view. */
  reveal({ line, start }) {
    const area = this.#area;
    if (this.isExcerpt) this.#showAround(start);
    area.setSelectionRange(start - this.#shown.start, start - this.#shown.start);
    this.focus();

    const row = line - this.#lines.lineAt(this.#shown.start);
    const before = this.#text.slice(Math.max(this.#lines.start(line), this.#shown.start), start);
    const left = this.#widthOf(before);
    area.scrollTo(
      left < area.clientWidth * 0.7 ? 0 : left - area.clientWidth / 3,
      (row + 1) * this.#lineHeight - area.clientHeight / 2,
    );
    area.scrollIntoView({ block: "nearest" });
    this.#draw();
  }

  get #lineHeight() {
    return parseFloat(getComputedStyle(this.#area).lineHeight);
  }

  #widthOf(text) {
    const ruler = element("span", {}, text);
    this.#marks.append(ruler);
    const width = ruler.offsetWidth;
    ruler.remove();
    return width;
  }

  #showAround(offset) {
    let [start, end] = [0, this.#text.length];
    if (this.isExcerpt) {
      const firstLine = Math.max(1, this.#lines.lineAt(offset) - EXCERPT_LINES / 2);
      start = Math.max(this.#lines.start(firstLine), offset - EXCERPT_LENGTH / 2);
      const nextLine = this.#lines.start(this.#lines.lineAt(start) + 1);
      if (start > this.#lines.start(firstLine) && nextLine <= offset) start = nextLine;
      end = Math.min(this.#lines.end(firstLine + EXCERPT_LINES), start + EXCERPT_LENGTH);
    }
    this.#shown = { start, end };
    this.#area.value = this.#text.slice(start, end);
  }

  /** Until the next check, the marks that an edit did not touch move with their text. */
  #followEdit() {
    const [before, after] = [this.#text, this.#area.value];
    const changed = changedRange(before, after);
    this.#text = after;
    this.#lines = new Lines(after);
    this.#shown = { start: 0, end: after.length };

    const moved = [...this.#findingsByLine.values()]
      .flat()
      .filter(({ start, end }) => end < changed.start || start >= changed.end)
      .map(({ severity, start, end }) => {
        const shift = start >= changed.end ? after.length - before.length : 0;
        const line = this.#lines.lineAt(start + shift);
        return { severity, line, start: start + shift, end: end + shift };
      });
    this.setFindings(moved);
  }

  #paste(event, onPaste) {
    const pasted = withNewlines(event.clipboardData.getData("text/plain"));
    if (!pasted) return;

    const before = this.isExcerpt ? "" : this.#text.slice(0, this.#area.selectionStart);
    const after = this.isExcerpt ? "" : this.#text.slice(this.#area.selectionEnd);
    const isWhole = !before.trim() && !after.trim();
    const text = isWhole ? pasted : before + pasted + after;
    if (isWhole || isTooLarge(text)) {
      event.preventDefault();
      onPaste(text, isWhole);
    }
  }

  #draw() {
    const { scrollLeft, scrollTop, clientHeight } = this.#area;
    const height = this.#lineHeight;
    const skipped = Math.max(0, Math.floor(scrollTop / height) - 1);
    const first = this.#lines.lineAt(this.#shown.start) + skipped;
    const lastShown = this.#lines.lineAt(this.#shown.end);
    const last = Math.min(lastShown, first + Math.ceil(clientHeight / height) + 1);
    const numbers = [];
    const rows = [];

    for (let line = first; line <= last; line++) {
      const findings = this.#findingsByLine.get(line) ?? [];
      const tone = findings.length ? { className: worstSeverity(findings) } : {};
      numbers.push(element("p", tone, String(line)));
      rows.push(element("p", tone, ...this.#underlined(line, findings)));
    }
    const top = skipped * height - scrollTop;
    this.#gutter.replaceChildren(...numbers);
    this.#gutter.parentElement.style.setProperty("--digits", Math.max(2, `${lastShown}`.length));
    this.#gutter.style.translate = `0 ${top}px`;
    this.#marks.replaceChildren(...rows);
    this.#marks.style.setProperty("--scrolled", `${scrollLeft}px`);
    this.#marks.style.translate = `${-scrollLeft}px ${top}px`;
  }

  /** A line's text up to its last mark. A mark stops where the next begins. */
  #underlined(line, findings) {
    const lineEnd = Math.min(this.#lines.end(line), this.#shown.end);
    let at = Math.max(this.#lines.start(line), this.#shown.start);
    const inView = findings.filter(({ start }) => start >= at && start <= lineEnd);
    const starts = [...new Set(inView.map(({ start }) => start))].slice(0, MAX_MARKS_IN_LINE);

    return starts.flatMap((start, index) => {
      const here = inView.filter((finding) => finding.start === start);
      const wanted = Math.max(start + 1, ...here.map(({ end }) => end));
      const end = Math.min(wanted, starts[index + 1] ?? lineEnd);
      const gap = this.#text.slice(at, start);
      const marked = this.#text.slice(start, end) || "\u00a0";
      at = end;
      return [gap, element("mark", { className: worstSeverity(here) }, marked)];
    });
  }
}

/** The part of `before` that is not in `after`. */
function changedRange(before, after) {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { start: head, end: before.length - tail };
}

function worstSeverity(findings) {
  return findings.reduce((a, b) => (RANK[b.severity] > RANK[a.severity] ? b : a)).severity;
}
