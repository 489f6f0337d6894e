// The peer of compile_schemas.c, with the same output. Ajv 8 is found through NODE_PATH.
"use strict";

const fs = require("node:fs");

const options = { strict: false, validateFormats: false, logger: false };
const [draft07, draft2019, draft2020] = ["ajv", "ajv/dist/2019", "ajv/dist/2020"].map((name) => {
  const ajv = new (require(name))(options);
  ajv.compile({}); // Compiles the metaschema, which is not to be timed.
  return ajv;
});

function ajvFor(schema) {
  const uri = String(schema?.$schema);
  return uri.includes("draft-0") ? draft07 : uri.includes("2019-09") ? draft2019 : draft2020;
}

let milliseconds = 0;
let count = 0;
let refused = 0;
for (const { inputSchema } of JSON.parse(fs.readFileSync(process.argv[2], "utf8")).tools) {
  if (inputSchema === undefined) continue;
  const ajv = ajvFor(inputSchema);
  const start = performance.now();
  try {
    ajv.compile(inputSchema);
  } catch {
    refused++;
  }
  milliseconds += performance.now() - start;
  count++;
  ajv.removeSchema(); // Two tools may use one $id. The metaschemas stay.
}
console.log((milliseconds / 1000).toFixed(6), count, refused);
