// Memory stays level in a synchronous loop, in which no finalizer can run and nothing is freed.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { NULLABLE, instances, mcp } from "./support.mjs";

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");

Error.stackTraceLimit = 0;

const MIB = 1 << 20;
const CONFIG = '{"mcpServers": {"a": {"command": "a", "environment": {"B": "c"}}}}';
const schemaFor = (n) => ({ properties: { tag: NULLABLE, id: { pattern: `^${n}` } } });
const toolsFor = (n) => [{ name: `t.${n}`, inputSchema: schemaFor(n) }];

function failure(work) {
  try {
    work();
  } catch (error) {
    return error instanceof mcp.McpSchemaError;
  }
  return false;
}

// Each gives something true. Its number is how many turns in a hundred it gets.
const CALLS = [
  [20, (n) => mcp.normalize(schemaFor(n))],
  [15, (n) => mcp.adapt(toolsFor(n), "openai-strict").restore(`t_${n}`, { id: null })],
  [20, (n) => new mcp.Validator(schemaFor(n)).violations({ id: "b" }).length],
  [3, (n) => mcp.normalize(JSON.stringify(toolsFor(n)), "gemini-json")],
  [3, (n) => mcp.normalize(schemaFor(n), "gemini")],
  [3, (n) => mcp.interpolate(["${A}"], { A: `${n}` })],
  [3, (n) => mcp.hiddenWhitespace({ a: ` ${n}` }).length && mcp.entryFingerprint({ url: `${n}` })],
  [3, (n) => mcp.filterNames([`a${n}`], "a*").length && !mcp.isReadOnly({})],
  [3, (n) => mcp.toolFingerprint(toolsFor(n)[0]) && mcp.dumpFingerprint(toolsFor(n))],
  [2, (n) => mcp.diff(toolsFor(n), toolsFor(n + 1)).length],
  [1, () => mcp.lint(".mcp.json", CONFIG).length && mcp.recognize("pasted", CONFIG)],
  [1, () => mcp.fix(".mcp.json", CONFIG).text && mcp.convert(".mcp.json", CONFIG, "zed").text],
  [3, (n) => failure(() => mcp.normalize(schemaFor(n), "openai-strict"))],
  [3, (n) => failure(() => mcp.adapt(`[${n}`, "openai"))],
  [3, (n) => failure(() => mcp.adapt(toolsFor(n), "openai").restore(`t_${n}`, { id: "b" }))],
  [3, (n) => failure(() => new mcp.Validator({ $ref: "a:b" }, { resources: { "a:b": n } }))],
  [3, (n) => failure(() => mcp.diff(toolsFor(n), "{"))],
  [3, () => failure(() => mcp.normalize({ a: NaN }))],
  [2, () => failure(() => mcp.lint("a", "", { envFile: "absent" }))],
  [3, () => failure(() => mcp.convert(".mcp.json", "{", "zed"))],
].flatMap(([turns, work]) => Array(turns).fill(work));

function sizesAfter(start, end) {
  for (let n = start; n < end; n++) {
    const work = CALLS[n % CALLS.length];
    if (!work(n)) assert.fail(`${work}`);
  }
  // The second collection waits for the first one's array buffers to be freed.
  collectGarbage();
  collectGarbage();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return { wasm: instances.memory.buffer.byteLength, js: heapUsed + arrayBuffers };
}

test("memory is level over 100,000 calls", (t) => {
  const validator = new mcp.Validator({ type: "string" });
  const bytes = Buffer.from(JSON.stringify(toolsFor(0)));
  const { restore } = mcp.adapt(bytes, "openai");
  bytes.fill(0);

  // By then the room for compiled schemas is full.
  const before = sizesAfter(100_000, 110_000);
  const after = sizesAfter(110_000, 210_000);
  t.diagnostic(JSON.stringify({ before, after }));
  assert.equal(instances.count, 1);
  assert.ok(after.wasm - before.wasm < MIB / 4 && after.wasm < 32 * MIB);
  assert.ok(after.js - before.js < MIB);

  // These two have long since made room for others.
  assert.deepEqual([validator.isValid("a"), validator.isValid(7)], [true, false]);
  assert.equal(restore("t_0").name, "t.0");
});
