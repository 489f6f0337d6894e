// Reads an array of schemas, and prints the index and complaint of each that the named check refuses.
const { isDeepStrictEqual } = require("node:util");

const checks = {
  openai() {
    const { toStrictJsonSchema } = require("openai/lib/transform");
    // It drops a null default and writes `required` anew; any other change is a mending.
    const essence = (schema) =>
      JSON.parse(JSON.stringify(schema), (key, value) => {
        if (key === "required" && Array.isArray(value)) return value.length ? value.sort() : undefined;
        return key === "default" && value === null ? undefined : value;
      });
    return (schema) => {
      const strict = toStrictJsonSchema(structuredClone(schema));
      if (!isDeepStrictEqual(essence(strict), essence(schema))) throw new Error("it came back changed");
    };
  },
  anthropic: () => require("@anthropic-ai/sdk/lib/transform-json-schema").transformJSONSchema,
  ajv() {
    const modern = new (require("ajv/dist/2020"))({ strict: false, logger: false });
    const draft7 = new (require("ajv"))({ strict: false, logger: false });
    return ({ $schema, ...schema }) => {
      const ajv = $schema?.includes("draft-07") && process.argv[3] !== "2020" ? draft7 : modern;
      if (!ajv.validateSchema(schema)) throw new Error(ajv.errorsText());
    };
  },
};

const check = checks[process.argv[2]]();
const refused = [];
JSON.parse(require("node:fs").readFileSync(0, "utf8")).forEach((schema, index) => {
  try {
    check(schema);
  } catch (error) {
    refused.push([index, error.message]);
  }
});
console.log(JSON.stringify(refused));
