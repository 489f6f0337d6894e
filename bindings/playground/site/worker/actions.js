// What the page asks of the linter. A request has `source`, which is the text with its name and
// form, and the user's choices: `client`, `provider` and `convertTo`.

import { bytesOf, decode } from "../encoding.js";
import { DIALECTS, InputError, convert, fix, lint, recognize } from "../mcpschema/index.js";
import { checkDump } from "./dump.js";
import { forPage } from "./findings.js";

// With no extension and no client's name, this leaves recognition to the content.
const NAMELESS = "pasted";

function inputOf({ source, client }) {
  return {
    path: source.name || NAMELESS,
    bytes: bytesOf(source),
    options: client ? { dialect: client } : {},
  };
}

export function check(request) {
  const { path, bytes, options } = inputOf(request);
  const { text } = request.source;
  const kind = recognize(path, bytes, options);
  if (kind === "dump") return { kind, ...checkDump(path, bytes, request) };

  const { convertTo } = request;
  return {
    kind,
    findings: forPage(lint(path, bytes, options), text),
    conversion: kind && convertTo ? converted({ path, bytes, options }, convertTo, text) : null,
  };
}

function converted({ path, bytes, options }, client, sourceText) {
  try {
    const { text, diagnostics } = convert(path, bytes, client, options);
    const file = { path: DIALECTS.find(({ name }) => name === client).path, text };
    return { file, findings: forPage(diagnostics, sourceText) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { failure: error.message };
  }
}

/** The source after the fixes, or null if none could be made. */
export function fixed(request) {
  const { path, bytes, options } = inputOf(request);
  const result = fix(path, bytes, options).text;
  const isSame = result.length === bytes.length && result.every((byte, at) => byte === bytes[at]);
  return isSame ? null : { ...decode(result), bytes: result };
}
