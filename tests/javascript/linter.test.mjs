// The linter in memory. test_agreement.py compares it with the command line.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fails, mcp } from "./support.mjs";

const { InputError, convert, fix, lint, recognize } = mcp;
const CONFIG = '{"mcpServers": {"\u{1f600}": {"command": "a", "environment": {"B": "c"}}}}';
const FIXED = CONFIG.replace("environment", "env");
const HERMES = "mcp_servers:\n  a:\n    command: a\n    trust: ${LEVEL}\n";
const DUMP = '[{"name": "a.b", "description": "c", "inputSchema": {"type": "object"}}]';

const rulesOf = (diagnostics) => diagnostics.map(({ rule }) => rule);

test("a finding has a span and edits, in code points", () => {
  const [{ column, endColumn, edits }] = lint(".mcp.json", CONFIG);
  assert.equal([...CONFIG].slice(column - 1, endColumn - 1).join(""), '"environment"');
  assert.deepEqual(edits, [
    { line: 1, column: column + 1, endLine: 1, endColumn: endColumn - 1, text: "env" },
  ]);
});

test("settings are found among the files, however their paths are spelt", () => {
  const off = "severities: {foreign-key: off}";
  for (const [path, settings, expected] of [
    ["a/b/.mcp.json", ".mcp-lint.yaml", []],
    ["a/b/.mcp.json", "./c/../a//.mcp-lint.yaml", []],
    ["/a/.mcp.json", "/.mcp-lint.yaml", []],
    ["a/.mcp.json", "b/.mcp-lint.yaml", ["foreign-key"]],
  ]) {
    assert.deepEqual(
      rulesOf(lint(path, CONFIG, { files: { [settings]: off } })),
      expected,
      settings,
    );
  }
  const files = new Map([[".mcp-lint.yaml", Buffer.from("severity: {}")]]);
  fails(() => fix(".mcp.json", CONFIG, { files }), InputError, { message: /\.mcp-lint\.yaml:1:1/ });
});

test("variables come from envFile, and never from the environment or a .env", () => {
  process.env.LEVEL = "ful";
  const files = { ".env": "LEVEL=ful" };
  assert.deepEqual(lint("config.yaml", HERMES, { files }), []);
  assert.deepEqual(rulesOf(lint("config.yaml", HERMES, { files, envFile: ".env" })), [
    "wrong-value",
  ]);
  fails(() => lint("config.yaml", HERMES, { envFile: [".env"] }), InputError, { message: /among/ });
});

test("the options for dumps are the command's", () => {
  const targetsOf = (options) => lint("tools.json", DUMP, options).flatMap((d) => d.target ?? []);
  assert.deepEqual(
    new Set(targetsOf({ target: ["bedrock", "openai"] })),
    new Set(["openai", "bedrock"]),
  );
  const files = { "config.yaml": "mcp_servers: {s: {command: a, tools: {exclude: ['a.b']}}}" };
  assert.deepEqual(
    targetsOf({ target: "anthropic", files, config: "config.yaml", server: "s" }),
    [],
  );
  fails(() => lint("tools.json", DUMP, { target: "gemeni" }), InputError, { message: /gemini/ });
  fails(() => lint("tools.json", DUMP, { checkEnv: true }), InputError, { message: /checkEnv/ });
  fails(() => lint("tools.json\0", DUMP), InputError);
});

test("a fix keeps the file's encoding, and what it does not mend", () => {
  assert.deepEqual(fix(".mcp.json", CONFIG), { text: FIXED, diagnostics: [] });
  const yaml = (key) => `\ufeffmcp_servers:\r\n  é:\r\n    ${key}: a\r\n`;
  assert.equal(fix("config.yaml", yaml("comand")).text, yaml("command"));
  const utf16 = (key) => new Uint8Array(Buffer.from(yaml(key), "utf16le"));
  assert.deepEqual(fix("config.yaml", utf16("comand")).text, utf16("command"));
  const broken = "{é\udc00\u{1f600}\ud800";
  const { text, diagnostics } = fix(".mcp.json", broken);
  assert.deepEqual([text, diagnostics.length > 0], [broken, true]);
});

test("a conversion needs a client at each end, and a file that parses", () => {
  const { text, diagnostics } = convert("pasted", CONFIG, "hermes", { dialect: "cursor" });
  assert.match(text, /^mcp_servers:/);
  assert.match(diagnostics.at(-1).message, /environment.*Cursor/);
  fails(() => convert("a.json", "{}", "zed"), InputError, { message: /cannot tell whose/ });
  fails(() => convert(".mcp.json", "{\n]", "zed"), InputError, { message: /:2:1: / });
  fails(() => convert(".mcp.json", CONFIG, "generic"), InputError, { message: /vscode/ });
});

test("each client's file is recognised at its usual path", () => {
  assert.ok(mcp.DIALECTS.length > 20);
  for (const { name, title, path } of mcp.DIALECTS) {
    assert.equal(recognize(path, convert(".mcp.json", FIXED, name).text), name, title);
  }
});

test("a dump, another program's file and a file's neighbours are recognised", () => {
  assert.equal(recognize("pasted", DUMP), "dump");
  assert.equal(recognize("config.yaml", "port: 80"), null);
  assert.equal(recognize("pasted", "{}", { dialect: "zed" }), "zed");
  const files = { "p/a/1": "", "p/a/2": "", "p/app.sln": "" };
  assert.equal(recognize("p/.mcp.json", '{"servers": {}}', { files }), "visual-studio");
  assert.equal(recognize("p/a/.mcp.json", '{"servers": {}}', { files }), "claude-code");
});
