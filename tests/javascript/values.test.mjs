// How JavaScript's values go in and come out.
import assert from "node:assert/strict";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { NULLABLE, fails, mcp } from "./support.mjs";

const { InputError, adapt, interpolate, normalize, stripNullable, Validator } = mcp;

test("unchanged subtrees are the input's own", () => {
  const [kept, moved] = [{ type: "integer", enum: [1, 2] }, { type: "string" }];
  const properties = { a: kept, b: { anyOf: [{ items: moved }, { type: "null" }] } };
  const schema = { properties, required: ["a"] };
  const result = normalize(schema);
  assert.equal(result.properties.a, kept);
  assert.equal(result.required, schema.required);
  assert.equal(result.properties.b.items, moved);
  assert.notEqual(result.properties, properties);
  assert.equal(normalize(result), result);
  assert.equal(normalize(schema, "anthropic").properties, properties);
});

test("a key named __proto__ stays a key", () => {
  const text = (schema) => `{"type":"object","properties":{"__proto__":${JSON.stringify(schema)}}}`;
  const result = normalize(JSON.parse(text(NULLABLE)));
  assert.equal(JSON.stringify(result), text({ type: "string", nullable: true }));
  assert.equal(Object.getPrototypeOf(result.properties), Object.prototype);
  assert.equal(
    new Validator(JSON.parse(text(false))).isValid(JSON.parse('{"__proto__":1}')),
    false,
  );
});

function randomValues(seed) {
  const below = (limit) => (seed = (seed * 48271) % 0x7fffffff) % limit;
  const pick = (choices) => choices[below(choices.length)];
  const pieces = [
    ...'a"\\/\0\n\x1f\x7f\x80\u07ff\u0800\ud7ff\ue000\ufeff\uffff\u{10000}\u{10ffff}',
  ];
  pieces.push("\ud800", "\udfff", "__proto__", "long enough for the other decoder");
  const text = () => Array.from({ length: below(5) }, () => pick(pieces)).join("");
  return function value(depth) {
    if (depth > 0 && below(5) < 3) {
      const items = Array.from({ length: pick([0, 1, 3, 20]) }, () => value(depth - 1));
      return below(2) ? items : Object.fromEntries(items.map((item) => [text(), item]));
    }
    const real = (below(2000) - 999.5) * 10 ** (below(600) - 300);
    return pick([null, true, false, 0, 2 ** 53, 1e21, real, text(), text()]);
  };
}

test("any value survives both conversions", () => {
  const value = randomValues(1);
  const inputSchema = { type: "object", properties: { any: {} } };
  // Here the model sends JSON in a string, so the restored value is built anew.
  const { restore } = adapt([{ name: "t", inputSchema }], "openai-strict");
  for (let i = 0; i < 300; i++) {
    const any = value(2);
    const text = JSON.stringify(any);
    assert.deepEqual(restore("t", { any: text }).arguments, { any });
    const dump = `[{"name": "t", "inputSchema": {"const": ${text}}}]`;
    assert.equal(mcp.dumpFingerprint(dump), mcp.dumpFingerprint(JSON.parse(dump)));
  }
});

test("a string that outgrows the encoder's buffer is whole", () => {
  for (const piece of ["a", "\0", "é", "\u{1f600}", "\ud800"]) {
    const text = piece.repeat(70_000);
    assert.ok(interpolate(`${text}\${A}`, { A: text }) === text + text);
  }
});

test("bigints, infinities and negative zero are kept", () => {
  const numbers = { maximum: 2n ** 64n - 1n, minimum: -Infinity, default: -0 };
  const result = stripNullable({ anyOf: [numbers, { type: "null" }] }, { keepNullableHint: false });
  assert.deepEqual(result, numbers);
  const validator = new Validator(numbers);
  assert.deepEqual(
    [2n ** 64n - 1n, 2n ** 64n].map((n) => validator.isValid(n)),
    [true, false],
  );
});

test("an undefined property is absent", () => {
  assert.deepEqual(normalize({ type: undefined }), { type: "object", properties: {} });
  assert.deepEqual(normalize(undefined), { type: "object", properties: {} });
  assert.equal(new Validator({ required: ["a"] }).isValid({ a: undefined }), false);
});

test("what JSON cannot hold is refused, with its place", () => {
  class Money {
    toJSON() {}
  }
  const foreign = [NaN, undefined, Symbol(), () => {}, new Date(), new Map(), new Set(), /a/];
  foreign.push(new Uint8Array(1), new String("a"), Promise.resolve(), new Money());
  for (const value of foreign) {
    const expected = { pointer: "/a~1~0/1", reason: /has no form in JSON/ };
    fails(() => normalize({ "a/~": [0, value] }), InputError, expected);
  }
  fails(() => normalize({ enum: new Array(2 ** 31) }), InputError, { pointer: "/enum/0" });
});

test("instances, bare objects, proxies and another realm's values count as objects", () => {
  class Schema {
    anyOf = NULLABLE.anyOf;
  }
  const bare = Object.assign(Object.create(null), NULLABLE);
  const foreign = runInNewContext(`(${JSON.stringify(NULLABLE)})`);
  for (const schema of [new Schema(), bare, new Proxy(NULLABLE, {}), foreign]) {
    assert.deepEqual(stripNullable(schema), { type: "string", nullable: true });
  }
  assert.deepEqual(normalize(runInNewContext("new Uint8Array([91, 93])")), Uint8Array.of(91, 93));
});

test("a getter is read once, and may call the module", () => {
  let reads = 0;
  const schema = {
    description: "before",
    get items() {
      reads++;
      // This one makes the memory grow.
      mcp.toolFingerprint({ name: "t", description: "x".repeat(4 << 20) });
      return stripNullable(NULLABLE);
    },
    type: "object",
  };
  assert.deepEqual(normalize(schema), {
    description: "before",
    items: { type: "string", nullable: true },
    type: "object",
    properties: {},
  });
  assert.equal(reads, 1);
  const env = new Proxy({}, { get: (_, name) => interpolate("<${N}>", { N: String(name) }) });
  assert.deepEqual(interpolate(["${A}", "${B}"], env), ["<A>", "<B>"]);
});

test("what a getter throws reaches the caller", () => {
  class Mine extends Error {}
  const broken = {
    get A() {
      throw new Mine();
    },
  };
  const validator = new Validator({});
  for (const work of [
    () => normalize({ properties: broken }),
    () => validator.isValid(broken),
    () => interpolate("${A}", broken),
    () => new Validator({}, { resources: broken }),
    () => mcp.lint("config.yaml", "", { files: broken }),
  ]) {
    fails(work, Mine, { name: "Error" });
  }
});

test("a view's own bytes are read, and a result's are its own", () => {
  const result = normalize(Buffer.from("junk[ ]junk").subarray(4, 7));
  normalize("[  ]");
  assert.deepEqual([result, result.buffer.byteLength], [Uint8Array.of(91, 32, 93), 3]);
  structuredClone(result, { transfer: [result.buffer] });
  fails(() => normalize(result), InputError);
});

test("interpolation reads the environment, and passes other values through", () => {
  process.env.SOME_TOKEN = "t";
  const others = { since: new Date(0), none: undefined, nan: NaN, url: new URL("a:${SOME_TOKEN}") };
  const entry = { ...others, key: "${SOME_TOKEN} ${constructor} ${SOME_TOKEN\0} ${\ud800}" };
  assert.deepEqual(interpolate(entry), { ...entry, key: entry.key.replace("${SOME_TOKEN}", "t") });
  assert.equal(interpolate(entry, {}), entry);
  const env = new Map(Object.entries({ A: "${B}", B: "", C: undefined }));
  assert.equal(interpolate("${C}${A}${env:B}${A}", env), "${C}${B}${B}");
  fails(() => interpolate("${A}", { A: 7 }), InputError);
});

test("any argument gives a result or a typed error", () => {
  const odd = [undefined, null, 7, "", "basic", "a\0", [], {}, Symbol(), 1n, () => {}, new Map()];
  const pairs = odd.flatMap((first) => odd.map((second) => [first, second]));
  const lists = [...pairs, ...odd.flatMap((third) => [[], "a"].map((a) => [a, "basic", third]))];
  const functions = Object.entries({ ...mcp, restore: adapt([], "openai").restore });
  let failures = 0;
  for (const [, work] of functions.filter(([name]) => /^(?!version)[a-z]/.test(name))) {
    for (const args of lists) {
      try {
        work(...args);
      } catch (error) {
        if (!(error instanceof InputError || error instanceof mcp.ValidationError)) throw error;
        failures++;
      }
    }
  }
  assert.ok(failures > 1000);
});

// Last, since it cannot be undone.
test("results are built under a frozen Object.prototype", () => {
  Object.freeze(Object.prototype);
  const { properties } = normalize({ properties: { constructor: NULLABLE } });
  assert.deepEqual(Object.entries(properties), [["constructor", stripNullable(NULLABLE)]]);
});
