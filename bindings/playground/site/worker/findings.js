// The linter's diagnostics in the form that the page shows.

import { Lines } from "../lines.js";

/** Copying more than this from the worker would hold up the page. */
export const MAX_SENT = 5000;

const SEVERITIES = ["error", "warning", "note"];

/** Gives the gravest `items` in the order of the text, and counts of them all. */
export function forPage(diagnostics, text) {
  const groups = SEVERITIES.map((name) => diagnostics.filter(({ severity }) => severity === name));
  const kept = new Set(groups.flat().slice(0, MAX_SENT));
  const lines = new Lines(text);
  const items = diagnostics
    .filter((diagnostic) => kept.has(diagnostic))
    .sort((a, b) => a.line - b.line || a.column - b.column)
    .map(({ line, column, endLine, endColumn, severity, rule, message, hint, edits }) => ({
      line,
      column,
      severity,
      rule,
      message,
      hint,
      isFixable: edits.length > 0,
      start: lines.offset(line, column),
      // Only the first line of a finding is marked.
      end: endLine > line ? lines.end(line) : lines.offset(line, endColumn),
    }));
  return {
    items,
    total: diagnostics.length,
    fixable: diagnostics.filter(({ edits }) => edits.length).length,
    counts: SEVERITIES.map((severity, at) => ({ severity, count: groups[at].length })),
  };
}
