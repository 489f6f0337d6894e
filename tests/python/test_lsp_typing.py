"""`mcp-lint lsp`: completion and hover, in texts where `|` marks the cursor."""

import pytest
from editor import Editor

CLAUDE, VSCODE, HERMES = ".mcp.json", ".vscode/mcp.json", ".hermes/config.yaml"
CODEX, VIBE, CONTINUE = ".codex/config.toml", ".vibe/config.toml", ".continue/config.yaml"
JSON = '{"mcpServers": {"é😀": {'
YAML = "mcp_servers:\n  é😀:\n    "
TOML = '[mcp_servers."é😀"]\n'
NESTED = '{"customizations": {"vscode": {'

# The file, its start, what follows, the item to choose, and what that part becomes.
CHOICES = [
    (CLAUDE, "{", "|}", "mcpServers", '"mcpServers": }'),
    (CLAUDE, JSON, "|", "command", '"command": '),
    (CLAUDE, JSON, '"|"}}}', "command", '"command": }}}'),
    (CLAUDE, JSON, '"com|}}}', "command", '"command": }}}'),
    (CLAUDE, JSON, '"co|m": "x"}}}', "command", '"command": "x"}}}'),
    (CLAUDE, JSON, '"ar|, "command": "x"}}}', "args", '"args": , "command": "x"}}}'),
    (CLAUDE, JSON, '"args": ["}\\"", 1]\r\n en|', "env", '"args": ["}\\"", 1]\r\n "env": '),
    (CLAUDE, JSON, '"args": ["a",\n"env": {}, |', "url", '"args": ["a",\n"env": {}, "url": '),
    (CLAUDE, JSON, '"type": |\n"url": ""', "http", '"type": "http"\n"url": ""'),
    (CLAUDE, JSON, '"type": "s|"', "sse", '"type": "sse"'),
    (CLAUDE, JSON, '"alwaysLoad": "|"', "true", '"alwaysLoad": true'),
    (CLAUDE, JSON + '"oauth": {', "|", "clientId", '"clientId": '),
    (CLAUDE, JSON + '"tools": [{', "|", "name", '"name": '),
    (".claude.json", '{"projects": {"/a": ' + JSON, "|", "url", '"url": '),
    (VSCODE, '\ufeff// {\n{"servers": {/* } */"a": {', "|", "envFile", '"envFile": '),
    (VSCODE, '{"inputs": [{"type": ', "|", "pickString", '"pickString"'),
    ("devcontainer.json", NESTED, "|", "mcp", '"mcp": '),
    ("devcontainer.json", NESTED + '"mcp": {"servers": {"a": {', "|", "url", '"url": '),
    ("opencode.json", '{"mcp": {"a": {"type": ', "|", "remote", '"remote"'),
    (HERMES, "", "mcp|", "mcp_servers", "mcp_servers:"),
    (HERMES, YAML, "|", "command", "command: "),
    (HERMES, YAML, "con|\n    url: x\n", "connect_timeout", "connect_timeout: \n    url: x\n"),
    (HERMES, YAML + "args:\r    - a\r    ", "|", "env", "env:"),
    (HERMES, YAML + "tools:\n      ", "in|", "include", "include: "),
    (HERMES, YAML + "tools: {", "|}", "include", "include: }"),
    (HERMES, YAML + "trust:", "|", "untrusted", " untrusted"),
    (HERMES, YAML + "lazy: ", "t| # why", "true", "true # why"),
    (HERMES, YAML + "transport: ", "|\n", "sse", "sse\n"),
    (HERMES, YAML + "protocol: ", "|", "2026-07-28", '"2026-07-28"'),
    (HERMES, "mcp_servers:\n  a: &base\n    ", "|", "url", "url: "),
    (HERMES, "toolsets: [a\n" + YAML, "|", "url", "url: "),
    (HERMES, YAML + "args: [a\r\n\r\n    tools:\r\n      ", "|", "include", "include: "),
    (HERMES, YAML + "env: {A: [b\n  b:\n    ", "|", "url", "url: "),
    (HERMES, YAML + "args: [\n  a,\n# b: c\n]\n    ", "|", "url", "url: "),
    (HERMES, YAML + "tools: {\n      prompts: true,\n      ", "|}", "include", "include: }"),
    (CONTINUE, "mcpServers:\n- args: [a\n- ", "|", "args", "args: "),
    (CONTINUE, "mcpServers:\n  - ", "|", "name", "name: "),
    (CONTINUE, "mcpServers:\n- name: a\n  ", "ty|", "type", "type: "),
    (CODEX, TOML, "|", "command", "command = "),
    (CODEX, TOML + 'args = [\n  "[x]",\n]\n', "en|\n[other]", "env_vars", "env_vars = \n[other]"),
    (CODEX, TOML + 'name = """\n[x]\n"""\n', "cw| = 1", "cwd", "cwd = 1"),
    (CODEX, TOML + "enabled = ", "|", "false", "false"),
    (CODEX, TOML + "auth = ", "|\n", "oauth", '"oauth"\n'),
    (CODEX, TOML + "omit_tools_from = [", "'|']", "direct", "'direct']"),
    (CODEX, TOML + "oauth = { ", "| }", "client_id", "client_id =  }"),
    (CODEX, TOML + "oauth.", "|", "client_id", "client_id = "),
    (CODEX, "[mcp_servers.a.", "|]", "env", "env]"),
    (CODEX, TOML + 'env = { A = "a"\n[mcp_servers.b]\n', "|", "url", "url = "),
    (CODEX, TOML + '  args = ["a"\n  oauth = { ', "|}", "client_id", "client_id = }"),
    (CODEX, TOML + 'args = [\n["a"],\n]\n', "|", "cwd", "cwd = "),
    (VIBE, "[[mcp_servers]]\nargs = [\n[[mcp_servers]]\n", "|", "args", "args = "),
    (VIBE, '[[mcp_servers]]\nname = "a"\n[[mcp_servers]]\n', "|", "name", "name = "),
]

NOWHERE = [
    (CLAUDE, JSON + '"env": {|'),
    (CLAUDE, JSON + '"command": "|"'),
    (CLAUDE, '{"mcpServers": {|'),
    (VSCODE, '{"servers": {"a": { // |\n'),
    (HERMES, YAML + "# |"),
    (HERMES, YAML + "command: >\n      |"),
    (HERMES, YAML + "args:\n      - |"),
    (HERMES, YAML + "url: x\nmodel:\n  a:\n    |"),
    (CODEX, TOML + "[mcp_servers.a.env]\n|"),
    (CODEX, TOML + 'name = """\n|\n"""'),
    (CODEX, TOML + "[features]\n|"),
]

HOVERS = [
    (HERMES, YAML + "time|out: 5", ["number, in seconds", "default is `300`", "fails every call"]),
    (HERMES, YAML + "sampling:\n      timeout: 1|0", ["default is `30`"]),
    (HERMES, YAML + "comm|nd: x", ["Hermes ignores this key"]),
    (CLAUDE, JSON + '"time|out": 5', ["in milliseconds", "Claude Code skips the server", "runs"]),
    (CLAUDE, JSON + '"c|wd": "/"', ["Claude Code ignores this key"]),
    (CLAUDE, JSON + '"|type": ""', ["`stdio`, `http`", "an address is invalid"]),
    (VSCODE, '{"ser|vers": {}}', ["servers that VS Code loads"]),
    (CODEX, TOML + 'bearer_|token = ""', ["Codex refuses this key", "bearer_token_env_var"]),
    (CODEX, "[mcp_servers.a.e|nv]", ["No variable is expanded"]),
]


@pytest.fixture(scope="module")
def editor():
    with Editor() as started:
        yield started


@pytest.mark.parametrize(("name", "start", "rest", "label", "result"), CHOICES)
def test_a_chosen_item_gives_this_text(editor, name, start, rest, label, result):
    [item] = [i for i in editor.ask_at("completion", name, start + rest) if i["label"] == label]
    assert editor.edited(start + rest.replace("|", ""), [item["textEdit"]]) == start + result


@pytest.mark.parametrize(("name", "text"), NOWHERE)
def test_nothing_is_offered_where_the_table_has_nothing(editor, name, text):
    assert editor.ask_at("completion", name, text) == []


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (CLAUDE, JSON + '"command": "x",\n"|\n"env": {}}, "b": {"args": []}}}'),
        (HERMES, YAML + "command: x\n    a|\n    env: {}\n  b:\n    args: []\n"),
        (CODEX, TOML + 'command = "x"\n|\n[mcp_servers.b]\nargs = []\n[mcp_servers."é😀".env]\n'),
    ],
)
def test_keys_that_are_there_are_left_out_and_the_other_transports_come_last(editor, name, text):
    items = sorted(editor.ask_at("completion", name, text), key=lambda item: item["sortText"])
    labels = [item["label"] for item in items]
    assert not {"command", "env", "bearer_token", "envFile"} & set(labels)
    assert labels.index("args") < labels.index("url") > len(labels) / 3


@pytest.mark.parametrize(("name", "text", "phrases"), HOVERS)
def test_hover_says_what_the_client_does(editor, name, text, phrases):
    said = editor.ask_at("hover", name, text)["contents"]["value"]
    assert [phrase for phrase in phrases if phrase not in said] == [], said


def test_hover_is_silent_on_names_that_are_the_users(editor):
    for text in (YAML + "env:\n      A|B: c", "mcp_servers:\n  de|mo:\n", YAML + "|"):
        assert editor.ask_at("hover", HERMES, text) is None
