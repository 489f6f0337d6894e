// Whole lists of tools in a provider's form, and the way back for a model's calls.
import {
  checkOptions,
  checkString,
  contentOf,
  indexAmong,
  isContent,
  mustBe,
} from "./arguments.js";
import { TARGETS } from "./catalog.js";
import { encode } from "./encode.js";
import { Recipe } from "./engine.js";
import { RewriteError, ValidationError } from "./errors.js";
import { bytesOf } from "./text.js";

const LOSSES = ["exact", "mapped", "narrower", "lossy"];
const OPTIONS = ["maxLoss"];

export const LOSSY = LOSSES.indexOf("lossy");

/** Checks a target and its options, and gives the number of the worst loss that they allow. */
export function maxLossFor(target, options) {
  indexAmong(TARGETS, target, "target");
  return indexAmong(LOSSES, checkOptions(options, OPTIONS).maxLoss ?? "lossy", "maxLoss");
}

function adaptList(list, target, maxLoss) {
  if (!Array.isArray(list)) throw mustBe("an array of tools or a dump's text", "tools");
  const source = encode(list);
  const adaptation = new Recipe("hold_adaptation", [source.bytes, bytesOf(target)], maxLoss, false);
  return [adaptation, adaptation.call("adapted_list", [], source)];
}

function adaptDump(dump, target, maxLoss) {
  const bytes = contentOf(dump, "tools");
  const adaptation = new Recipe("hold_adaptation", [bytes, bytesOf(target)], maxLoss, true);
  return [
    adaptation,
    adaptation.call("adapted_dump", [bytes], undefined, typeof dump === "string"),
  ];
}

function refusalsOf(adaptation) {
  const rows = adaptation.call("refusals_of", []);
  return rows.map(([index, tool, message]) => ({ index, tool, message }));
}

function editOf([index, tool, pointer, rule, label, message]) {
  return { index, tool, pointer, rule, label, message };
}

function restorerFor(adaptation) {
  return function restore(name, args) {
    const source = encode(args ?? null);
    const texts = [source.bytes, bytesOf(checkString(name, "name"))];
    const call = adaptation.call("restore", texts, source);
    if (Object.hasOwn(call, "arguments")) return call;
    throw new ValidationError(call.message, { pointer: call.pointer });
  };
}

export function adapt(tools, target, options) {
  const maxLoss = maxLossFor(target, options);
  const [adaptation, adapted] = (isContent(tools) ? adaptDump : adaptList)(tools, target, maxLoss);
  return {
    tools: adapted,
    edits: adaptation.call("edits_of", []).map(editOf),
    refusals: refusalsOf(adaptation),
    restore: restorerFor(adaptation),
  };
}

/** For a caller that will not restore calls. */
export function normalizeDump(dump, target, maxLoss) {
  const [adaptation, adapted] = adaptDump(dump, target, maxLoss);
  const [refusal] = refusalsOf(adaptation);
  if (refusal) {
    throw new RewriteError(
      `tool ${JSON.stringify(refusal.tool ?? refusal.index)}: ${refusal.message}`,
    );
  }
  const mapped = target === "basic" ? null : adaptation.call("first_mapped", [bytesOf(target)]);
  if (mapped === null) return adapted;
  const hint = "adapt the tools, and restore each call";
  throw new RewriteError(`tool ${JSON.stringify(mapped)}: the rewrite needs a reverse map`, {
    hint,
  });
}
