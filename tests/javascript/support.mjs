// What the tests share. Every instance that the module makes is noted, for its memory's size.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

export const ROOT = new URL("../../", import.meta.url);
export const PACKAGE = new URL("build/cross/wasm32-wasi/npm/", ROOT);
export const NULLABLE = { anyOf: [{ type: "string" }, { type: "null" }] };

/** `wrap`, if set, changes the exports of the next instance. */
export const instances = { count: 0, memory: undefined, wrap: undefined };

const { Instance } = WebAssembly;
WebAssembly.Instance = function (module, imports) {
  const { exports } = new Instance(module, imports);
  instances.count++;
  instances.memory = exports.memory;
  return { exports: instances.wrap?.(exports) ?? exports };
};

export const mcp = await import(new URL("node.js", PACKAGE));

export function read(path) {
  return readFileSync(new URL(path, ROOT), "utf8");
}

export function deepFreeze(value) {
  if (typeof value === "object" && value !== null) Object.values(value).forEach(deepFreeze);
  return Object.freeze(value);
}

export function nested(depth, wrap, value = {}) {
  for (let i = 0; i < depth; i++) value = wrap(value);
  return value;
}

/** Checks that `work` throws this very class, and that the module works afterwards. */
export function fails(work, Class, fields = {}) {
  assert.throws(work, (error) => {
    assert.equal(error.constructor, Class, error.stack);
    assert.throws(
      () => {
        throw error;
      },
      { name: Class.name, ...fields },
    );
    return true;
  });
  assert.deepEqual(mcp.stripNullable(NULLABLE), { type: "string", nullable: true });
}
