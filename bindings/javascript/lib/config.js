// What a client does to the entries of its config.
import { checkString, lookUpIn } from "./arguments.js";
import { encodeLoosely, jsonOf } from "./encode.js";
import { call } from "./engine.js";

// The names are asked for first, so that no code of the caller's runs inside the engine.
export function interpolate(value, env) {
  const lookUp = lookUpIn(env ?? globalThis.process?.env ?? {}, "env");
  const source = encodeLoosely(value);
  const answers = call("referenced_names", [source.bytes]).map((name) => {
    // A system's environment would take the name to end at the NUL.
    const answer = name.includes("\0") ? null : (lookUp(name) ?? null);
    return answer === null ? null : checkString(answer, "each value of env");
  });
  if (answers.every((answer) => answer === null)) return value;
  return call("interpolate", [source.bytes, jsonOf(answers)], source);
}

export function hiddenWhitespace(entry) {
  return call("hidden_whitespace", [encodeLoosely(entry).bytes]);
}

export function entryFingerprint(entry) {
  return call("entry_fingerprint", [jsonOf(entry)]);
}
