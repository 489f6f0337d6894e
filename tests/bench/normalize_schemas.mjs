// normalize_schemas.mjs MODULE DUMP ROUNDS: prints, for each round, the seconds that `normalize` and
// a copy through JSON take over every schema of the dump. The first round warms up, and is left out.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [module, dump, rounds] = process.argv.slice(2);
const { normalize } = await import(pathToFileURL(module));
const schemas = JSON.parse(readFileSync(dump, "utf8")).tools.map(
  (tool) => tool.inputSchema ?? null,
);

function seconds(work) {
  const start = performance.now();
  for (const schema of schemas) {
    if (work(schema) === undefined) throw new Error("there is no result");
  }
  return (performance.now() - start) / 1000;
}

const copy = (schema) => JSON.parse(JSON.stringify(schema));
const samples = Array.from({ length: Number(rounds) + 1 }, () => [
  seconds(normalize),
  seconds(copy),
]);
console.log(
  JSON.stringify({ count: schemas.length, node: process.version, samples: samples.slice(1) }),
);
