"""`mcp-lint sync`: what changes, what stays, and what is said. test_sync_properties.py has the
properties over all dialects."""

import json
import shutil
from pathlib import Path

import pytest
import yaml
from support import ROOT, run, write

SECRET, OTHER = "fake0123456789abcdef", "fake9876543210fedcba"
URL = "https://example.com/mcp"


def sync(servers, target, text, *flags, source="claude-code", **options):
    """The target's new text, and all that was printed."""
    write("source", {"mcp_servers" if source == "hermes" else "mcpServers": servers})
    write("target", text)
    result = run("sync", *flags, f"{source}:source", f"{target}:target", **options)
    said = result.stdout + result.stderr
    assert SECRET not in said and OTHER not in said
    return Path("target").read_bytes().decode(), said


def entry_after(wanted, target, found, *flags, **options):
    key = {"vscode": "servers", "opencode": "mcp"}.get(target, "mcpServers")
    text, said = sync({"a": wanted}, target, {key: {"a": found}}, *flags, **options)
    return json.loads(text)[key].get("a"), said


def test_the_settings_name_the_files_and_check_finds_drift():
    project = Path(shutil.copytree(ROOT / "tests/cases/sync/project", "project"))
    codex, inside = project / ".codex/config.toml", project / ".vscode"
    old = codex.read_text()
    assert "would update `notes`: args" in run("sync", "--check", cwd=inside, status=1).stdout
    assert codex.read_text() == old and not (project / ".cursor").exists()
    assert ".cursor/mcp.json: create the file" in run("sync", cwd=inside, status=1).stdout
    assert codex.read_text().startswith(old.replace("2.0.0", "2.1.0"))
    assert run("sync", "--check", cwd=project, status=0).stdout == ""
    assert "remove `preview`" in run("sync", "--check", "--prune", cwd=project, status=1).stdout


@pytest.mark.parametrize(
    "settings, words",
    [
        ("", "sync needs SOURCE"),
        ("sync: {from: a}", "at least one target"),
        ("sync: {form: a, to: b}", "did you mean `from`"),
        ("sync: {from: a, to: [1]}", ".mcp-lint.yaml:1:22"),
    ],
)
def test_faulty_settings(settings, words):
    write(".mcp-lint.yaml", settings)
    assert words in run("sync", status=2).stderr


@pytest.mark.parametrize(
    "targets, words",
    [
        ([], "needs a TARGET"),
        (["./.mcp.json"], "is the source"),
        (["other.json"], "as in cursor:other.json"),
        (["other.yaml"], "cannot tell"),
        ([".claude/settings.json"], "no client reads"),
        (["cursor:."], "not a regular file"),
        (["cursor:-"], "not a regular file"),
    ],
)
def test_targets_that_cannot_be(targets, words):
    write(".mcp.json", {"mcpServers": {"a": {"command": "a"}}})
    write("other.yaml", "jobs: {}\n")
    assert words in run("sync", ".mcp.json", *targets, status=2).stderr


@pytest.mark.parametrize("text", ['{"mcpServers": {', "[1]", '{"mcpServers": ["a"]}'])
def test_a_target_that_is_not_understood_stops_every_write(text):
    write(".mcp.json", {"mcpServers": {"a": {"command": "a"}}})
    bad = write(".cursor/mcp.json", text)
    said = run("sync", ".mcp.json", ".roo/mcp.json", bad, status=1).stderr
    assert ".cursor/mcp.json:1:" in said and bad.read_text() == text and not Path(".roo").exists()


def test_a_source_without_a_section_prunes_nothing():
    target = write(".cursor/mcp.json", {"mcpServers": {"a": {"command": "a"}}})
    run("sync", "--prune", write(".mcp.json", {"mcpservers": {}}), target, status=1)
    assert '"a"' in target.read_text()


A = '{\n  "mcpServers": {\n    "a": {\n      "command": "x"\n    }\n  }\n}'
EDITS = [
    ("junie", "", A + "\n"),
    ("junie", "{}", A),
    ("junie", '{"mcpServers":null}', '{"mcpServers":{"a": {"command": "x"}}}'),
    ("junie", '{"mcpServers":{"a":1}}', '{"mcpServers":{"a":{"command": "x"}}}'),
    ("hermes", "# mine", "# mine\nmcp_servers:\n  a:\n    command: x\n"),
    ("hermes", "mcp_servers: # none\nb: 1\n", "mcp_servers: # none\n  a:\n    command: x\nb: 1\n"),
    ("hermes", "mcp_servers: {}\n", "mcp_servers:\n  a:\n    command: x\n"),
    (
        "hermes",
        "b: |\n  text\n\n# end\n",
        "b: |\n  text\nmcp_servers:\n  a:\n    command: x\n\n# end\n",
    ),
    (
        "hermes",
        "mcp_servers:\n  a: &a\n    command: old\n  b: *a\n",
        "mcp_servers:\n  a: &a\n    command: x\n  b:\n    command: old\n",
    ),
    (
        "hermes",
        "c: &c {command: old}\nmcp_servers:\n  a:\n    <<: *c\n    lazy: true # mine\n",
        "c: &c {command: old}\nmcp_servers:\n  a:\n    <<: *c\n    lazy: true # mine\n"
        "    command: x\n",
    ),
    (
        "hermes",
        "c: &c {command: old}\nmcp_servers:\n  a:\n    <<: *c # shared\n",
        "c: &c {command: old}\nmcp_servers:\n  a:\n    <<: *c # shared\n    command: x\n",
    ),
    ("codex", "b = 1 # mine", 'b = 1 # mine\n\n[mcp_servers.a]\ncommand = "x"'),
    ("codex", "[mcp_servers]\n[b]\n", '[mcp_servers]\n\n[mcp_servers.a]\ncommand = "x"\n[b]\n'),
    ("codex", "mcp_servers.a.url = 'u'\n", 'mcp_servers.a.command = "x"\n'),
    ("codex", "mcp_servers = {}\n", 'mcp_servers = {a = { command = "x" }}\n'),
]


@pytest.mark.parametrize("dialect, old, new", EDITS)
def test_edits(dialect, old, new):
    assert sync({"a": {"command": "x"}}, dialect, old, status=0)[0] == new


def test_a_server_is_added_after_a_line_that_goes():
    old = "mcp_servers:\n  a:\n    command: a\n    args: [old]\nother: 1\n"
    new = old.replace("    args: [old]\n", "  b:\n    command: b\n")
    assert sync({"a": {"command": "a"}, "b": {"command": "b"}}, "hermes", old, status=0)[0] == new


def test_pruning_keeps_a_clients_own_and_an_anchor_in_use():
    goose = "extensions:\n  dev: {type: builtin}\n  b: {type: stdio, cmd: b}\n"
    assert sync({}, "goose", goose, "--prune")[0] == "extensions:\n  dev: {type: builtin}\n"
    shared = "mcp_servers:\n  b: {command: &c b}\nother: *c\n"
    assert yaml.safe_load(sync({}, "hermes", shared, "--prune", status=0)[0]) == {
        "mcp_servers": {},
        "other": "b",
    }


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_encoding_and_line_ends_stay(encoding):
    write(".mcp.json", {"mcpServers": {"a": {"command": "x"}}})
    target = write("target", '{\r\n  "mcpServers": {}\r\n}'.encode(encoding))
    run("sync", ".mcp.json", "junie:target", status=0)
    assert target.read_bytes() == A.replace("\n", "\r\n").encode(encoding)


@pytest.mark.parametrize(
    "dialect, text",
    [
        (
            "gemini",
            '{"mcpServers": {"a": {"httpUrl": "URL", "headers": {"x-a": "$A"}, "timeout": 2e3}}}',
        ),
        ("cursor", '{"mcpServers": {"a": {"url": "URL", "headers": {"X-A": "${env:A}"}}}}'),
        (
            "hermes",
            "mcp_servers: {a: {url: URL, headers: {X-A: '${env:A}'}, timeout: 2.0, enabled: yes}}",
        ),
        (
            "codex",
            "[mcp_servers.a]\nurl='URL'\nenv_http_headers.X-A='A'\ntool_timeout_sec=2\nhttp_headers={}",
        ),
    ],
)
def test_another_spelling_is_no_drift(dialect, text):
    server = {"type": "http", "url": URL, "headers": {"X-A": "${A}"}, "timeout": 2000}
    sync({"a": server}, dialect, text.replace("URL", URL), "--check", status=0)


def test_restrictions():
    plain = {"command": "a"}
    strict = {**plain, "excludeTools": ["drop"], "trust": False}
    assert entry_after(plain, "gemini", strict, status=0) == (strict, "")
    entry, said = entry_after(plain, "gemini", strict, source="qwen", status=1)
    assert entry == {**plain, "trust": False} and "excludeTools` restricts the server more" in said
    assert "now exposed" in entry_after(strict, "cursor", plain, source="qwen", status=1)[1]

    off = {**plain, "disabled": True}
    assert entry_after(plain, "roo", off, status=0)[0] == off
    entry, said = entry_after(plain, "roo", off, source="cline", status=1)
    assert entry["disabled"] is False and "is lifted" in said
    assert "still runs" in entry_after(off, "claude-code", plain, source="cline", status=1)[1]
    assert entry_after(off, "claude-code", plain, "--prune", source="cline")[0] is None

    listed = sync({"a": off}, "gemini", "", source="cline")[0]
    assert json.loads(listed)["mcp"] == {"excluded": ["a"]}
    text, said = sync({"a": plain}, "gemini", listed, source="cline", status=1)
    assert json.loads(text)["mcp"] == {"excluded": []} and "is lifted" in said


def test_an_include_list_does_not_undo_an_exclude_list_in_silence():
    write("source", "extensions: {a: {type: stdio, cmd: a, available_tools: [get, drop]}}")
    target = write("target", "mcp_servers: {a: {command: a, tools: {exclude: [drop]}}}")
    assert "now exposed" in run("sync", "goose:source", "hermes:target", status=1).stderr
    assert '{include: ["get", "drop"]}' in target.read_text().replace('"include"', "include")


def test_a_secret_in_a_variable():
    def with_key(value):
        return {"command": "a", "env": {"API_KEY": value}}

    literal, reference = with_key(SECRET), with_key("${env:API_KEY}")
    assert entry_after(literal, "cursor", {"command": "a"}, status=1)[0] == reference
    assert entry_after(literal, "junie", {"command": "a"}, status=1)[0] == {"command": "a"}
    assert entry_after(literal, "cursor", reference, status=0)[0] == reference
    assert entry_after(literal, "cursor", literal, status=0) == (literal, "")
    assert entry_after(literal, "cursor", with_key(OTHER), status=1)[0] == with_key(OTHER)
    assert entry_after(literal, "cursor", reference, "--copy-secrets", status=0)[0] == literal
    entry, said = entry_after(with_key("${API_KEY}"), "cursor", literal, status=0)
    assert entry == reference and "loses it" in said
    assert entry_after(with_key("${API_KEY}"), "junie", literal, status=1)[0] == literal


def test_a_secret_in_the_address_or_the_arguments():
    servers = {
        "a": {"command": "a", "args": ["v2", "--api-key", SECRET]},
        "b": {"type": "http", "url": f"{URL}?token={SECRET}"},
        "c": {"type": "http", "url": URL, "headers": {"Authorization": f"Bearer {SECRET}"}},
        "d": {"command": "d", "env": {"API_KEY": f"${{API_KEY:-{SECRET}}}"}},
    }
    text, said = sync(servers, "gemini", "", status=1)
    assert SECRET not in text and list(json.loads(text)["mcpServers"]) == ["c", "d"]
    assert said.count("the server is not synced") == 2
    found = {"command": "a", "args": ["v1", "--api-key", "${env:KEY}"]}
    entry, _ = entry_after(servers["a"], "cursor", found, status=0)
    assert entry["args"] == ["v2", "--api-key", "${env:KEY}"]
    write("opencode.json", {"mcp": {"a": {"type": "local", "command": ["a", "--api-key", SECRET]}}})
    run("sync", "opencode.json", ".mcp.json", status=1)
    assert SECRET not in Path(".mcp.json").read_text()


def test_servers_in_a_clients_other_places():
    nested = {"transport": {"type": "stdio", "command": "old"}}
    entry, _ = entry_after({"type": "http", "url": URL}, "cline", nested)
    assert entry == {"transport": {"type": "streamableHttp", "url": URL}}
    servers = {"a": {"command": "x"}}
    projects = {"projects": {"/p": {"mcpServers": {"a": {"command": "old"}}}}}
    root = json.loads(sync(servers, "claude-code", projects, "--prune")[0])
    assert root == {**projects, "mcpServers": {"a": {"type": "stdio", **servers["a"]}}}
    inner = json.loads(sync(servers, "opencode", {"mcp": {"servers": {}}})[0])
    assert list(inner["mcp"]["servers"]) == ["a"]
    assert list(json.loads(sync(servers, "copilot-cli", {"b": {"command": "b"}})[0])) == ["b", "a"]
    container = json.loads(sync(servers, "devcontainer", {"image": "i"})[0])
    assert list(container["customizations"]["vscode"]["mcp"]["servers"]) == ["a"]


def test_an_input_is_declared_once():
    server = {"command": "a", "env": {"A": "${input:old}", "B": "${input:new}"}}
    source = write("Code/User/mcp.json", {"servers": {"a": server}})
    target = write(".vscode/mcp.json", {"inputs": [{"id": "old", "type": "pickString"}]})
    run("sync", source, target, status=0)
    inputs = json.loads(target.read_text())["inputs"]
    assert [(i["id"], i["type"]) for i in inputs] == [
        ("old", "pickString"),
        ("new", "promptString"),
    ]
