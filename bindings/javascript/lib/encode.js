// JavaScript values as JSON in UTF-8. Unlike JSON.stringify, it refuses what JSON cannot hold, and
// notes where each value was written, so that a result can share it. It reads each property once,
// and before the engine is entered, so a getter may throw or may call this package.
import { InputError, LimitError, pointerTo } from "./errors.js";
import { stringOf } from "./text.js";

// The first two are as in <mcpschema/core.h>.
const MAX_DEPTH = 256;
const MAX_BYTES = 256 << 20;
const MAX_SHARED_PARTS = 5_000_000;

const SCRATCH_BYTES = 64 << 10;
const LONGEST_CHARACTER = "\\u0000".length;
const [QUOTE, BACKSLASH, COMMA, COLON, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] =
  Array.from('"\\,:[]{}', (character) => character.charCodeAt(0));

// It is taken while in use, so an encoding that a getter starts gets one of its own.
let spareScratch;

/** A value's JSON, and the way back from an offset in it. */
class Encoded {
  constructor(bytes, offsets, values) {
    this.bytes = bytes;
    this.offsets = offsets;
    this.values = values;
  }

  valueAt(offset, end) {
    const { offsets } = this;
    let low = 0;
    for (let high = offsets.length - 1; low < high;) {
      const middle = (low + high) >> 1;
      if (offsets[middle] < offset) low = middle + 1;
      else high = middle;
    }
    if (offsets[low] === offset) return this.values[low];
    // It lies within a string, such as an argument that a model had to send as JSON text.
    return JSON.parse(stringOf(this.bytes, offset, end));
  }
}

/** True for an object literal, also one from another realm, and for one with no prototype. */
function isPlain(object) {
  const prototype = Object.getPrototypeOf(object);
  return prototype === Object.prototype || !prototype || !Object.getPrototypeOf(prototype);
}

/** True for an instance of a class whose own properties are all that it holds. */
function isRecord(object) {
  return Object.prototype.toString.call(object) === "[object Object]" && !("toJSON" in object);
}

class Encoder {
  constructor(scratch, shares, passesForeign) {
    this.bytes = scratch;
    this.size = 0;
    this.shares = shares;
    this.passesForeign = passesForeign;
    this.offsets = [];
    this.values = [];
    this.steps = [];
  }

  refuse(Class, depth, reason, hint) {
    throw new Class(reason, { hint, pointer: pointerTo(this.steps.slice(0, depth)) });
  }

  reserve(extra) {
    if (this.size + extra > this.bytes.length) this.grow(this.size + extra);
  }

  grow(needed) {
    if (needed > MAX_BYTES) {
      this.refuse(
        LimitError,
        0,
        "as JSON the value passes the limit of 256 MiB",
        "pass it in parts",
      );
    }
    const bytes = new Uint8Array(Math.min(Math.max(needed, 2 * this.bytes.length), MAX_BYTES));
    bytes.set(this.bytes.subarray(0, this.size));
    this.bytes = bytes;
  }

  byte(byte) {
    this.reserve(1);
    this.bytes[this.size++] = byte;
  }

  ascii(text) {
    this.reserve(text.length);
    for (let i = 0; i < text.length; i++) this.bytes[this.size++] = text.charCodeAt(i);
  }

  remember(value) {
    if (!this.shares) return;
    this.offsets.push(this.size);
    if (this.values.push(value) > MAX_SHARED_PARTS) {
      const reason = "the value passes the limit of 5,000,000 keys and values";
      this.refuse(LimitError, 0, reason, "pass a dump as text");
    }
  }

  /** Writes a character that is not plain ASCII, and gives the index of its last code unit. */
  special(text, index) {
    const point = text.codePointAt(index);
    this.reserve(LONGEST_CHARACTER + text.length - index);
    if (point === QUOTE || point === BACKSLASH) {
      this.byte(BACKSLASH);
      this.byte(point);
    } else if (point < 0x20 || (point >= 0xd800 && point <= 0xdfff)) {
      // A message may quote this spelling.
      this.ascii(JSON.stringify(text[index]).slice(1, -1));
    } else {
      const trailing = point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
      this.byte(((0xff80 >> trailing) & 0xff) | (point >> (6 * trailing)));
      for (let left = trailing - 1; left >= 0; left--) {
        this.byte(0x80 | ((point >> (6 * left)) & 0x3f));
      }
    }
    return point > 0xffff ? index + 1 : index;
  }

  string(text) {
    const { length } = text;
    this.reserve(length + 2);
    let { bytes, size } = this;
    bytes[size++] = QUOTE;
    for (let i = 0; i < length; i++) {
      const unit = text.charCodeAt(i);
      if (unit >= 0x20 && unit < 0x80 && unit !== QUOTE && unit !== BACKSLASH) {
        bytes[size++] = unit;
      } else {
        this.size = size;
        i = this.special(text, i);
        ({ bytes, size } = this);
      }
    }
    bytes[size++] = QUOTE;
    this.size = size;
  }

  items(array, depth) {
    const { length } = array;
    this.byte(OPEN_ARRAY);
    for (let i = 0; i < length; i++) {
      if (i > 0) this.byte(COMMA);
      this.steps[depth] = i;
      this.value(array[i], depth + 1);
    }
    this.byte(CLOSE_ARRAY);
  }

  members(object, depth) {
    let isFirst = true;
    this.byte(OPEN_OBJECT);
    for (const key of Object.keys(object)) {
      const value = object[key];
      if (value === undefined && !this.passesForeign) continue;
      if (!isFirst) this.byte(COMMA);
      isFirst = false;
      this.steps[depth] = key;
      this.remember(key);
      this.string(key);
      this.byte(COLON);
      this.value(value, depth + 1);
    }
    this.byte(CLOSE_OBJECT);
  }

  container(value, depth) {
    const isArray = Array.isArray(value);
    if (!isArray && !isPlain(value) && (this.passesForeign || !isRecord(value))) {
      this.foreign("an object of this class", depth);
    } else if (depth >= MAX_DEPTH) {
      const hint = "look for an object or array that contains itself";
      this.refuse(LimitError, depth, "the value nests deeper than the limit of 256", hint);
    } else if (isArray) {
      this.items(value, depth);
    } else {
      this.members(value, depth);
    }
  }

  // JSON.parse reads a number that is too large as an infinity, so an infinity is written so.
  number(number, depth) {
    if (Number.isFinite(number)) this.ascii(String(number));
    else if (Number.isNaN(number)) this.foreign("NaN", depth);
    else this.ascii(number < 0 ? "-1e999" : "1e999");
  }

  foreign(what, depth) {
    if (!this.passesForeign) {
      const hint = "use plain objects, arrays, strings, numbers, booleans and null";
      this.refuse(InputError, depth, `${what} has no form in JSON`, hint);
    }
    this.ascii("null");
  }

  value(value, depth) {
    this.remember(value);
    if (typeof value === "string") this.string(value);
    else if (value === null) this.ascii("null");
    else if (typeof value === "object") this.container(value, depth);
    else if (typeof value === "number") this.number(value, depth);
    else if (typeof value === "boolean" || typeof value === "bigint") this.ascii(String(value));
    else this.foreign(value === undefined ? "undefined" : `a ${typeof value}`, depth);
  }
}

function encodeWith(value, shares, passesForeign) {
  const scratch = spareScratch ?? new Uint8Array(SCRATCH_BYTES);
  const encoder = new Encoder(scratch, shares, passesForeign);
  spareScratch = undefined;
  try {
    encoder.value(value, 0);
    return new Encoded(encoder.bytes.slice(0, encoder.size), encoder.offsets, encoder.values);
  } finally {
    spareScratch = scratch;
  }
}

/** Only the bytes. A property whose value is undefined is left out. */
export function jsonOf(value) {
  return encodeWith(value, false, false).bytes;
}

/** The same, for a call whose result may share the value's parts. */
export function encode(value) {
  return encodeWith(value, true, false);
}

/** What JSON cannot hold is written as null, and so comes back as it was. */
export function encodeLoosely(value) {
  return encodeWith(value, true, true);
}
