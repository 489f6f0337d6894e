// What the native mcp-lint says of the same input.

import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

import { linter } from "./requirements.mjs";

/** Runs it on a file, and gives its output and what the file then holds. */
export function run(args, content, name = "pasted") {
  const cwd = mkdtempSync(join(tmpdir(), "playground-"));
  try {
    const path = join(cwd, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    const options = { cwd, encoding: "utf8", maxBuffer: 2 ** 28 };
    const { stdout, stderr, error } = spawnSync(linter, [...args, name], options);
    if (error) throw error;
    return { stdout, stderr, file: readFileSync(path) };
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

export const report = (args, content, name) =>
  JSON.parse(run(["--no-env", "--format", "json", ...args], content, name).stdout);

export const fixed = (args, content, name) =>
  run(["--no-env", "--fix", ...args], content, name).file;

const plain = (text) => text.replace(/`([^`]+)`/g, "$1");

/** In the form of the page's rows. */
export function findings(args, content, name) {
  return report(args, content, name).diagnostics.map((finding) => ({
    severity: finding.severity,
    place: `line ${finding.line}, column ${finding.column}`,
    rule: finding.rule,
    message: plain(finding.message),
    hint: `Hint: ${plain(finding.hint)}`,
  }));
}
