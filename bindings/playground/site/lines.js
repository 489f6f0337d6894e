// Turns the linter's positions, whose columns count code points, into offsets in a string.

export class Lines {
  #text;
  #starts = [0];
  #last = { line: 0, column: 1, offset: 0 };

  /** Lines end in "\n" alone, as in a text area. */
  constructor(text) {
    this.#text = text;
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) {
      this.#starts.push(at + 1);
    }
  }

  get count() {
    return this.#starts.length;
  }

  start(line) {
    return this.#starts[line - 1] ?? this.#text.length;
  }

  end(line) {
    return line < this.count ? this.#starts[line] - 1 : this.#text.length;
  }

  /** The line that holds an offset. */
  lineAt(offset) {
    let low = 1;
    for (let high = this.count; low < high;) {
      const middle = (low + high + 1) >> 1;
      if (this.start(middle) <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  /** It walks from the last answer, as a dump may have thousands of findings on its one line. */
  offset(line, column) {
    const [start, end] = [this.start(line), this.end(line)];
    const at = this.#last.line === line ? this.#last : { line, column: 1, offset: start };
    for (; at.column < column && at.offset < end; at.column++) {
      at.offset += this.#text.codePointAt(at.offset) > 0xffff ? 2 : 1;
    }
    for (; at.column > column && at.offset > start; at.column--) {
      at.offset -= this.#text.codePointAt(at.offset - 2) > 0xffff ? 2 : 1;
    }
    this.#last = at;
    return at.offset;
  }
}
