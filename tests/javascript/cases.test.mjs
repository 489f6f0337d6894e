// The recorded cases of each transform. The inputs are frozen, so a change to one would throw.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { ROOT, deepFreeze, mcp, read } from "./support.mjs";

const TRANSFORMS = {
  "strip-nullable": ({ input }) => mcp.stripNullable(input),
  "collapse-const-unions": ({ input }) => mcp.collapseConstUnions(input),
  normalize: ({ input }) => mcp.normalize(input),
  "read-only-hint": ({ input }) => mcp.isReadOnly(input),
  "name-filter": ({ input, patterns }) =>
    mcp.filterNames(input, patterns.include, patterns.exclude),
  interpolate: ({ input, env }) => mcp.interpolate(input, env),
  whitespace: ({ input, env = {} }) => mcp.hiddenWhitespace(mcp.interpolate(input, env)),
  fingerprint: ({ input }) => mcp.entryFingerprint(input),
};

for (const path of ["tests/cases/transforms.json", "../shared/cases/transforms.json"]) {
  test(path, { skip: !existsSync(new URL(path, ROOT)) && `${path} is not there` }, () => {
    const cases = deepFreeze(JSON.parse(read(path)));
    assert.ok(cases.length > 70);
    for (const each of cases) {
      assert.deepEqual([each.name, TRANSFORMS[each.transform](each)], [each.name, each.expected]);
    }
  });
}
