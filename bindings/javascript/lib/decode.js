// Reads a reply. src/glue.h describes its tokens.
import { ERRORS, pointerTo } from "./errors.js";
import { stringOf } from "./text.js";

const END = 0;
const ABSENT = 1;
const NULL = 2;
const BOOLEAN = 3;
const COUNT = 4;
const NUMBER = 5;
const STRING = 6;
const BYTES = 7;
const ORIGIN = 8;
const ARRAY = 9;
const OBJECT = 10;
const FAILURE = 11;

function errorOf([name, reason, hint, line, column, steps]) {
  const place = line ? { line, column } : { pointer: steps && pointerTo(steps) };
  return new ERRORS[name](reason, { hint, ...place });
}

// An assignment would run the setter of `__proto__`, and fail for a frozen prototype's keys.
function setMember(object, key, value) {
  if (key in Object.prototype) {
    Object.defineProperty(object, key, {
      value,
      writable: true,
      enumerable: true,
      configurable: true,
    });
  } else {
    object[key] = value;
  }
}

export class Reply {
  /** `source` is the encoded value that origins refer to. */
  constructor(bytes, words, address, source) {
    this.bytes = bytes;
    this.words = words;
    this.at = address >> 2;
    this.source = source;
    this.hasFailed = words[this.at] === FAILURE;
  }

  /** Steps over a text, and gives its address. */
  skip(size) {
    const start = 4 * this.at;
    this.at += (size + 3) >> 2;
    return start;
  }

  string(size) {
    const start = this.skip(size);
    return stringOf(this.bytes, start, start + size);
  }

  copy(size) {
    const start = this.skip(size);
    return this.bytes.slice(start, start + size);
  }

  takesEnd() {
    if (this.words[this.at] !== END) return false;
    this.at += 2;
    return true;
  }

  array() {
    const items = [];
    while (!this.takesEnd()) items.push(this.value());
    return items;
  }

  object() {
    const object = {};
    while (!this.takesEnd()) setMember(object, this.value(), this.value());
    return object;
  }

  value() {
    const token = this.words[this.at++];
    const number = this.words[this.at++];
    switch (token) {
      case ABSENT:
        return undefined;
      case NULL:
        return null;
      case BOOLEAN:
        return number !== 0;
      case COUNT:
        return number;
      case NUMBER:
        return Number(this.string(number));
      case STRING:
        return this.string(number);
      case BYTES:
        return this.copy(number);
      case ORIGIN:
        return this.source.valueAt(number, this.value());
      case ARRAY:
        return this.array();
      case OBJECT:
        return this.object();
      default:
        return errorOf(this.array());
    }
  }
}
