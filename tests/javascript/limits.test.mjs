// Input that is too deep or too large, and calls that break off. None leaves the module unusable.
import assert from "node:assert/strict";
import { test } from "node:test";
import { NULLABLE, fails, instances, mcp, nested } from "./support.mjs";

const { LimitError, McpSchemaError, Validator, adapt, normalize } = mcp;
const TOOL = { name: "a.b", inputSchema: { type: "object" } };

test("cycles and depth meet the limit of 256", () => {
  const cycle = {};
  cycle.anyOf = [cycle, cycle];
  fails(() => normalize(cycle), LimitError, { reason: /256/, pointer: "/anyOf/0".repeat(128) });
  const deepest = nested(255, (not) => ({ not }));
  assert.equal(mcp.stripNullable(deepest), deepest);
  fails(() => normalize([deepest]), LimitError);
  fails(() => normalize(nested(100_000, (item) => [item])), LimitError);
  fails(() => adapt("[".repeat(100_000), "basic"), LimitError);
  assert.equal(mcp.lint(".mcp.json", "[".repeat(100_000))[0].rule, "limit");
});

test("the deepest input that is allowed fits the stack", () => {
  const instancesBefore = instances.count;
  const chain = (length, link) =>
    Object.fromEntries(Array.from({ length }, (_, i) => [i, link({ $ref: `#/$defs/${i + 1}` })]));
  const schemas = [
    nested(250, (items) => ({ type: "array", items }), NULLABLE),
    nested(125, (a) => ({ properties: { a } }), NULLABLE),
    nested(125, (a) => ({ anyOf: [a, { type: "null" }] })),
    { $ref: "#/$defs/0", $defs: { ...chain(3000, (ref) => ({ allOf: [ref] })), 3000: {} } },
    { pattern: nested(240, (inner) => `(${inner})`, "a") },
  ];
  for (const inputSchema of schemas) {
    const tools = [{ name: "t", inputSchema }];
    for (const work of [
      ...mcp.TARGETS.map((target) => () => adapt(tools, target)),
      () => new Validator(inputSchema).violations(nested(250, (item) => [item])),
      () => mcp.diff(tools, JSON.stringify(tools).replaceAll("null", "number")),
      () => mcp.lint("tools.json", JSON.stringify(tools), { target: "all" }),
    ]) {
      try {
        work();
      } catch (error) {
        assert.ok(error instanceof mcp.InputError && !error.cause, error);
      }
    }
  }
  assert.equal(instances.count, instancesBefore);
});

test("a small value that stands for a huge one meets a limit", () => {
  fails(() => normalize(nested(60, (half) => [half, half], 0)), LimitError, {
    reason: /5,000,000/,
  });
  fails(() => normalize({ enum: ["x".repeat(2 ** 28)] }), LimitError, { reason: /256 MiB/ });
});

test("a call on a nearly full stack succeeds or fails, and the next one works", () => {
  const schema = nested(100, (items) => ({ items }), { type: "string" });
  const validator = new Validator(schema);
  const instance = nested(100, (item) => [item], 7);
  const failures = [];
  function climb(depth) {
    let isDone = false;
    try {
      isDone = climb(depth + 1);
    } catch {
      // This is the top.
    }
    try {
      return isDone || (depth % 16 === 0 && validator.violations(instance).length === 1);
    } catch (error) {
      failures.push(error);
      return false;
    }
  }
  assert.equal(climb(0), true);
  assert.ok(failures.some((error) => error instanceof LimitError));
  assert.ok(failures.every((error) => error instanceof LimitError || error instanceof RangeError));
  assert.equal(validator.violations(instance)[0].pointer, "/0".repeat(100));
});

test("the memory that a huge input took is given back", () => {
  const { restore } = adapt([TOOL], "openai");
  const instancesBefore = instances.count;
  assert.equal(mcp.lint(".mcp.json", new Uint8Array(300 << 20))[0].rule, "limit");
  assert.equal(restore("a_b").name, "a.b");
  assert.equal(instances.count, instancesBefore + 1);
  assert.ok(instances.memory.buffer.byteLength < 16 << 20);
});

test("a lack of memory is a LimitError", () => {
  const { memory } = instances;
  // The allocator cannot use pages that it did not ask for, and there are then no others.
  assert.throws(() => {
    for (;;) memory.grow(64);
  }, RangeError);
  assert.ok(memory.buffer.byteLength < 2 ** 31);
  fails(() => mcp.lint("tools.json", new Uint8Array(32 << 20)), LimitError, { reason: /memory/ });
});

test("what was compiled before a trap works after it", () => {
  const validator = new Validator({ type: "string" });
  const { restore } = adapt([TOOL], "openai");
  // This instance is made too large to be kept, and the next is handed a wild address.
  instances.wrap = (exports) => ({ ...exports, diff: () => exports.release(2 ** 31 - 64) });
  instances.memory.grow(5000);
  normalize({});
  assert.equal(validator.isValid(7), false);
  instances.wrap = undefined;
  fails(() => mcp.diff([], []), McpSchemaError, { hint: "please report this" });
  assert.deepEqual([validator.isValid("a"), restore("a_b").name], [true, "a.b"]);
  assert.deepEqual(mcp.diff([], []), []);
});
