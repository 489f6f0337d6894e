// One schema in, one schema out.
import { LOSSY, maxLossFor, normalizeDump } from "./adapt.js";
import { checkOptions, isContent } from "./arguments.js";
import { encode } from "./encode.js";
import { call } from "./engine.js";
import { bytesOf } from "./text.js";

// As in <mcpschema/normalize.h>.
const DEFINITIONS = 1;
const STRIP_NULLABLE = 2;
const COLLAPSE_CONST_UNIONS = 4;
const REPAIR_OBJECTS = 8;
const BASIC = 0xf;
const NO_NULLABLE_HINT = 1 << 16;

function runSteps(schema, steps) {
  const source = encode(schema);
  return call("run_steps", [source.bytes], source, steps);
}

export function normalize(schema, target = "basic", options = undefined) {
  const maxLoss = maxLossFor(target, options);
  if (isContent(schema)) return normalizeDump(schema, target, maxLoss);
  if (target === "basic" && maxLoss === LOSSY) return runSteps(schema ?? null, BASIC);
  const source = encode(schema ?? null);
  return call("fit_schema", [source.bytes, bytesOf(target)], source, maxLoss);
}

export function moveDefinitions(schema) {
  return runSteps(schema, DEFINITIONS);
}

export function stripNullable(schema, options) {
  const keepsHint = checkOptions(options, ["keepNullableHint"]).keepNullableHint ?? true;
  return runSteps(schema, STRIP_NULLABLE | (keepsHint ? 0 : NO_NULLABLE_HINT));
}

export function collapseConstUnions(schema) {
  return runSteps(schema, COLLAPSE_CONST_UNIONS);
}

export function repairObjects(schema) {
  return runSteps(schema ?? null, REPAIR_OBJECTS);
}
