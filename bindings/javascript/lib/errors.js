// The errors.

const LONGEST_POINTER_SHOWN = 200;

function placeOf({ line, column, pointer }) {
  if (line) return `line ${line}, column ${column}: `;
  if (!pointer) return "";
  const cut = pointer.length > LONGEST_POINTER_SHOWN ? "..." : "";
  return `at ${JSON.stringify(pointer.slice(0, LONGEST_POINTER_SHOWN))}${cut}: `;
}

export class McpSchemaError extends Error {
  constructor(reason, details = {}) {
    super(placeOf(details) + reason + (details.hint ? ` (${details.hint})` : ""), details);
    this.reason = reason;
    this.hint = details.hint;
    this.line = details.line;
    this.column = details.column;
    this.pointer = details.pointer;
  }
}

export class InputError extends McpSchemaError {}
export class LimitError extends InputError {}
export class SchemaError extends InputError {}
export class RewriteError extends McpSchemaError {}
export class ValidationError extends McpSchemaError {}

export const ERRORS = {
  McpSchemaError,
  InputError,
  LimitError,
  SchemaError,
  RewriteError,
  ValidationError,
};

// A minifier renames classes, but not these keys.
for (const [name, { prototype }] of Object.entries(ERRORS)) {
  Object.defineProperty(prototype, "name", { value: name, writable: true, configurable: true });
}

/** The JSON pointer of a list of keys and indices. */
export function pointerTo(steps) {
  const escape = (step) => String(step).replaceAll("~", "~0").replaceAll("/", "~1");
  return steps.map((step) => `/${escape(step)}`).join("");
}
