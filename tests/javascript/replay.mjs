// replay.mjs CALLS: runs each `[name, ...arguments]` of a JSON file, and prints a line for each.
// An argument `{"file": PATH}` stands for that file's bytes, and bytes are printed as Latin-1.
import { readFileSync } from "node:fs";
import { mcp } from "./support.mjs";

const FUNCTIONS = {
  ...mcp,
  placesOfViolations: (schema, instances) => {
    const validator = new mcp.Validator(schema);
    return instances.map((instance) =>
      validator.violations(instance).map((each) => [each.pointer, each.schemaPointer]),
    );
  },
};

function outcomeOf([name, ...args]) {
  const isFile = (arg) => typeof arg?.file === "string" && Object.keys(arg).length === 1;
  try {
    return FUNCTIONS[name](...args.map((arg) => (isFile(arg) ? readFileSync(arg.file) : arg)));
  } catch (error) {
    if (!(error instanceof mcp.McpSchemaError)) throw error;
    return { error: error.name, pointer: error.pointer ?? null, line: error.line ?? null };
  }
}

const printable = (_, value) =>
  value instanceof Uint8Array ? Buffer.from(value).toString("latin1") : value;
const calls = JSON.parse(readFileSync(process.argv[2], "utf8"));
console.log(calls.map((call) => JSON.stringify(outcomeOf(call), printable)).join("\n"));
