// Strings to and from UTF-8. As in the libraries, a lone surrogate has the three bytes that UTF-8
// would give it, where TextEncoder and TextDecoder would put another character in its place.

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const LONE_SURROGATE = /\p{Surrogate}/gu;
const SURROGATE_LEAD = 0xed;

// Up to this size, a loop is quicker than a call into the platform.
const SHORT_TEXT = 24;

export function bytesOf(text) {
  const bytes = encoder.encode(text);
  if (bytes.length === text.length) return bytes;

  // The replacement character has three bytes too, so each is overwritten where it stands.
  let done = 0;
  let at = 0;
  for (const { index } of text.matchAll(LONE_SURROGATE)) {
    const unit = text.charCodeAt(index);
    at += encoder.encodeInto(text.slice(done, index), bytes.subarray(at)).written;
    bytes[at++] = SURROGATE_LEAD;
    bytes[at++] = 0x80 | ((unit >> 6) & 0x3f);
    bytes[at++] = 0x80 | (unit & 0x3f);
    done = index + 1;
  }
  return bytes;
}

function decodeWithSurrogates(bytes) {
  let text = "";
  let done = 0;
  for (let at = -1; (at = bytes.indexOf(SURROGATE_LEAD, at + 1)) >= 0;) {
    if ((bytes[at + 1] & 0xe0) !== 0xa0 || (bytes[at + 2] & 0xc0) !== 0x80) continue;
    const unit = 0xd000 | ((bytes[at + 1] & 0x3f) << 6) | (bytes[at + 2] & 0x3f);
    text += decoder.decode(bytes.subarray(done, at)) + String.fromCharCode(unit);
    done = at + 3;
  }
  return text + decoder.decode(bytes.subarray(done));
}

export function stringOf(bytes, start, end) {
  if (end - start <= SHORT_TEXT) {
    let text = "";
    let at = start;
    while (at < end && bytes[at] < 0x80) text += String.fromCharCode(bytes[at++]);
    if (at === end) return text;
  }
  return decodeWithSurrogates(bytes.subarray(start, end));
}
