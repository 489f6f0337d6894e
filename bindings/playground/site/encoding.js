// A file's bytes as an editor's text, and back. Some clients refuse a byte order mark or UTF-16,
// so the linter has to see the file in its own form, and Save has to keep that form.

/** The form of pasted text. */
export const PLAIN = Object.freeze({ encoding: "UTF-8", hasMark: false, lineEnd: "\n" });

const MARKS = { "UTF-8": [0xef, 0xbb, 0xbf], "UTF-16LE": [0xff, 0xfe], "UTF-16BE": [0xfe, 0xff] };

function encodingOf(bytes) {
  for (const [encoding, mark] of Object.entries(MARKS)) {
    if (mark.every((byte, at) => bytes[at] === byte)) return { encoding, hasMark: true };
  }
  // Every format starts with ASCII, so UTF-16 without a mark shows in where its zeros are.
  const zeros = Array.from(bytes.subarray(0, 4), (byte) => (byte ? "x" : "0")).join("");
  return { encoding: { x0x0: "UTF-16LE", "0x0x": "UTF-16BE" }[zeros] ?? "UTF-8", hasMark: false };
}

export const withNewlines = (text) => text.replace(/\r\n?/g, "\n");

/** Gives `text`, whose lines end in "\n", and `form`. Damaged bytes become U+FFFD. */
export function decode(bytes) {
  const { encoding, hasMark } = encodingOf(bytes);
  const text = new TextDecoder(encoding).decode(bytes);
  const lineEnd = /\r\n?|\n/.exec(text)?.[0] ?? "\n";
  return { text: withNewlines(text), form: { encoding, hasMark, lineEnd } };
}

export function encode(text, { encoding, hasMark, lineEnd }) {
  const whole = (hasMark ? "\ufeff" : "") + text.replaceAll("\n", lineEnd);
  if (encoding === "UTF-8") return new TextEncoder().encode(whole);

  const view = new DataView(new ArrayBuffer(whole.length * 2));
  for (let at = 0; at < whole.length; at++) {
    view.setUint16(at * 2, whole.charCodeAt(at), encoding === "UTF-16LE");
  }
  return new Uint8Array(view.buffer);
}

/** A file that has not been edited keeps its very bytes, damaged or not. */
export const bytesOf = (source) => source.bytes ?? encode(source.text, source.form);

export const isPlainUtf8 = (form) => form.encoding === "UTF-8" && !form.hasMark;

/** What is unusual about a form, as a list of words. */
export function describe(form) {
  const encoding = form.encoding + (form.hasMark ? " with a byte order mark" : "");
  const lineEnd = { "\r\n": "CRLF", "\r": "CR" }[form.lineEnd];
  return [!isPlainUtf8(form) && encoding, lineEnd].filter(Boolean);
}
