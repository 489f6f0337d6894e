"""`mcp-lint lsp`: the protocol, diagnostics, fixes and settings."""

import io
import json
import os
import random
import shutil
from pathlib import Path

import pytest
from editor import CODECS, Editor, frame, read_message, uri_of
from support import ROOT, run, run_json, write

SLIP = '{"mcpServers": {"é😀": {"command": "demo-mcp", "arg": ["x"]}}}'
HERMES_SLIP = "mcp_servers:\n  demo:\n    command: demo-mcp\n    arg: [x]\n"
SILENCE = "severities:\n  unknown-key: off\n"
INITIALIZE = {"id": 0, "method": "initialize", "params": {"capabilities": {}}}
SHUTDOWN = {"id": "end", "method": "shutdown"}
EXIT = {"method": "exit"}


def outcomes(*messages, status):
    """The id and the error's code of each response. Bytes are sent as they are."""
    stream = b"".join(m if isinstance(m, bytes) else frame(m) for m in messages)
    output = io.BytesIO(run("lsp", "--stdio", stdin=stream, status=status).stdout.encode())
    answers = iter(lambda: read_message(output), None)
    return [(a.get("id", "told"), a.get("error", {}).get("code")) for a in answers]


def edits_of(action):
    [edits] = action["edit"]["changes"].values()
    return edits


def test_life_cycle():
    hover = {"id": 1, "method": "textDocument/hover"}
    item = {"uri": "file:///.mcp.json", "text": SLIP}
    opened = {"method": "textDocument/didOpen", "params": {"textDocument": item}}
    messages = [hover, opened, INITIALIZE, INITIALIZE, hover, SHUTDOWN, hover, opened, EXIT, hover]
    assert outcomes(*messages, status=0) == [
        *[(1, -32002), (0, None), (0, -32600), (1, -32602), ("end", None), (1, -32600)]
    ]
    assert outcomes(EXIT, INITIALIZE, status=1) == []
    assert outcomes(INITIALIZE, b"Content-Length: 9\r\n\r\n{", status=1) == [(0, None)]


def test_it_goes_on_after_any_bad_message():
    bad = [
        (frame(b"{"), [(None, -32700)]),
        (frame(b""), [(None, -32700)]),
        (frame(b"[" * 5000), [(None, -32700)]),
        (frame([]), [(None, -32600)]),
        (frame({"id": 2}), [(2, -32600)]),
        (frame({"id": [], "method": "shutdown"}), [(None, -32600)]),
        (frame({"id": True, "method": "shutdown"}), [(None, -32600)]),
        (frame({"id": None, "method": "shutdown"}), []),
        (frame({"id": "\ud800", "method": "nothing"}), [("\ud800", -32601)]),
        (frame({"id": 2**70, "method": "nothing"}), [(2**70, -32601)]),
        (frame({"method": "$/cancelRequest"}) + frame({"id": 5, "result": None}), []),
        (frame({"method": "textDocument/didOpen", "params": 1}), [("told", None)]),
        (b'Content-Type: x\r\n\r\n{"id": 1}', [(None, -32700)]),
        (b"Content-Length: -1\r\n\r\n", [(None, -32700)]),
        (b"Content-Length: " + b"9" * 40 + b"\r\n\r\n" + b"x" * 99999, [(None, -32700)]),
        (b"Content-Type: a/b; charset=latin1\r\n" + frame(EXIT), [(None, -32700)]),
        (b'content-length:24\nA: b\n\n{"id": 3, "method": "\xff"}', [(3, -32601)]),
    ]
    probe = frame({"id": "alive", "method": "$/x"})
    expected = [one for _, answers in bad for one in [*answers, ("alive", -32601)]]
    found = outcomes(INITIALIZE, *(sent + probe for sent, _ in bad), SHUTDOWN, EXIT, status=0)
    assert found[1:-1] == expected


@pytest.mark.parametrize("encoding", CODECS)
def test_ranges_and_fixes_in_every_encoding_and_line_end(encoding):
    with Editor(encoding=encoding) as editor:
        for text in (
            mark + SLIP.replace(": {", ": {" + end, 1)
            for mark in ("", "\ufeff")
            for end in ("", "\n", "\r\n", "\r")
        ):
            [found] = [d for d in editor.open(".mcp.json", text) if d["code"] == "unknown-key"]
            assert text[slice(*editor.span(text, found))] == '"arg"'
            quick, everything = editor.actions(".mcp.json", found["range"])
            assert (quick["kind"], quick["diagnostics"]) == ("quickfix", [found])
            assert everything["kind"] == "source.fixAll"
            for action in (quick, everything):
                assert editor.edited(text, edits_of(action)) == text.replace('"arg"', '"args"')


@pytest.mark.parametrize("encoding", CODECS)
def test_random_edits_give_the_findings_of_the_whole_text(encoding):
    chance = random.Random(1)
    with Editor(encoding=encoding) as editor:
        text = SLIP
        editor.open("a/.mcp.json", text)
        for _ in range(40):
            changes = []
            for _ in range(chance.randint(1, 3)):
                places = [i for i in range(len(text) + 1) if text[i - 1 : i + 1] != "\r\n"]
                first = chance.randrange(len(places))
                start, end = (
                    places[first],
                    places[min(first + chance.randrange(3), len(places) - 1)],
                )
                new = chance.choice(["", " ", "😀", "é", "\n", "\r\n", "\r"])
                where = {"start": editor.position(text, start), "end": editor.position(text, end)}
                changes.append({"range": where, "text": new})
                text = text[:start] + new + text[end:]
            if chance.random() < 0.4:
                changes.append({"text": (text := SLIP)})
            editor.change("a/.mcp.json", *changes)
            assert editor.diagnostics[uri_of("a/.mcp.json")] == editor.open("b/.mcp.json", text)


def test_positions_out_of_range_are_the_nearest_end():
    with Editor() as editor:
        editor.open("config.yaml", "mcp_servers:\n  demo:\n    command: demo-mc\n")
        for line, character, text in [(2, 10**30, "p"), (99, 0, "    arg: [x]\n")]:
            place = {"line": line, "character": character}
            editor.change("config.yaml", {"range": {"start": place, "end": place}, "text": text})
        assert editor.heard[-1]["params"]["version"] == 2
        assert editor.diagnostics[uri_of("config.yaml")] == editor.open("b.yaml", HERMES_SLIP) != []


def test_findings_and_fix_all_are_those_of_the_command_line():
    shutil.copytree(ROOT / "tests/cases/dialects", "cases")
    found = run_json("--no-env", "cases")["diagnostics"]
    texts = {name: Path(name).read_bytes().decode() for name in {d["file"] for d in found}}
    fixed = {}
    with Editor(encoding="utf-32") as editor:
        for name, text in sorted(texts.items()):
            expected = [(d["rule"], d["line"] - 1) for d in found if d["file"] == name]
            shown = editor.open(name, text)
            assert [(d["code"], d["range"]["start"]["line"]) for d in shown] == expected, name
            actions = editor.actions(name, only=["source"])
            fixed[name] = editor.edited(text, edits_of(actions[0])) if actions else text
            editor.close(name)
            assert editor.rules(name) == []
    run("--no-env", "--fix", "cases")
    assert fixed == {name: Path(name).read_bytes().decode() for name in texts}
    assert sum(fixed[name] != texts[name] for name in texts) > 5


def test_actions_follow_what_the_editor_asks_for():
    versions = {"workspace": {"workspaceEdit": {"documentChanges": True}}}
    with Editor(capabilities=versions) as editor:
        editor.open("config.yaml", HERMES_SLIP)
        for kind in ("quickfix", "source.fixAll", "source.fixAll.mcp-lint"):
            [action] = editor.actions("config.yaml", only=[kind])
            assert action["kind"] == kind
            assert action["edit"]["documentChanges"][0]["textDocument"]["version"] == 1
        assert editor.actions("config.yaml", only=["refactor", "source.fixAll.eslint"]) == []
        for line, count in [(3, 1), (2, 0)]:
            place = {"line": line, "character": 0}
            where = {"start": place, "end": place}
            assert len(editor.actions("config.yaml", where, only=["quickfix"])) == count


def test_other_programs_files_get_nothing():
    write(".mcp-lint.yaml", "exclude: [left/**]\nignore: [{file: empty.yaml}]\n")
    files = {
        "package.json": '{"name": "x", "scripts": {|}}',
        "tsconfig.json": '{"compilerOptions": {|',
        "list.json": "[|]",
        "openapi.json": '{"openapi": "3.1", "paths": {"/": {"parameters": [|',
        "config.yaml": "server:\n  port: [|80\n",
        "pod.yaml": "apiVersion: v1\n|mcp_servers: 1\n",
        "Cargo.toml": "[package]\n|name =\n",
        "README.md": "Write this:\n\n|" + HERMES_SLIP,
        "left/config.yaml": "|" + HERMES_SLIP,
        "empty.yaml": "|",
        "a/package.json": '{"description": "edits mcpServers", |',
        "b/package.json": '{"contributes": {"tools": [{"name": "a b", "inputSchema": {|}}]}}',
        "a/Cargo.toml": "[features]\nmcp_servers = [|",
        "compose.yaml": "services:\n  mcp-server:\n    command: x\n    ports: [|1\n",
        "a/config.yaml": "baseURL: [a\nparams:\n  mcp_servers: |1\n",
        ".github/workflows/a.yml": "on: [|push\njobs:\n  mcp-servers:\n    runs-on: x\n",
        "huge.yaml": "|a: 1\n" + "#" * 2**24,
    }
    with Editor() as editor:
        for name, text in files.items():
            assert editor.ask_at("completion", name, text) == []
            assert editor.ask_at("hover", name, text) is None
            assert editor.actions(name) == []
            editor.close(name)
        assert editor.heard == []
        assert editor.open("config.yaml", HERMES_SLIP)
        editor.change("config.yaml", {"text": "port: 80\n"})
        assert editor.rules("config.yaml") == []


def test_a_broken_config_is_known_by_its_top_keys_or_by_what_it_was():
    with Editor() as editor:
        for name, text in {
            "a.yaml": "toolsets: [a\n" + HERMES_SLIP,
            "b.yaml": "mcpServers:\n  a: [",
            "a.json": '{"$schema": "a", "mcpServers": {',
            "b.json": '"mcpServers": {"a": {"command": "x"}}',
            "mcp.json": '{"a": ',
            "a.toml": "a = [\n[mcp_servers.a]\n",
        }.items():
            assert [found["code"] for found in editor.open(name, text)] == ["syntax"], name
        editor.open("config.yaml", HERMES_SLIP)
        editor.change("config.yaml", {"text": "model: a\n " + HERMES_SLIP})
        assert editor.rules("config.yaml") == ["syntax"]


def test_dumps_unnamed_buffers_and_escaped_names():
    write("a b%é/.mcp-lint.yaml", SILENCE)
    dump = '{"tools": [{"description": "😀", "name": "a", "inputSchema": {"type": "objct"}}]}'
    with Editor() as editor:
        shown = [dump[slice(*editor.span(dump, d))] for d in editor.open("tools.json", dump)]
        assert '"objct"' in shown
        assert editor.open("untitled:Untitled-1", HERMES_SLIP, "yaml")
        assert editor.open("a b%é/new/config.yaml", HERMES_SLIP) == []


def test_settings_are_followed_on_disk_and_unsaved():
    with Editor() as editor:
        editor.open("sub/config.yaml", HERMES_SLIP)
        write(".mcp-lint.yaml", SILENCE)
        editor.notify("workspace/didChangeWatchedFiles", changes=[])
        assert editor.rules("sub/config.yaml") == []

        editor.open(".mcp-lint.yaml", "severities:\n  unknown-key: of\n")
        assert editor.rules(".mcp-lint.yaml") == ["bad-settings"]
        for _ in range(2):
            assert editor.rules("sub/config.yaml") == ["bad-settings", "unknown-key"]
            editor.change("sub/config.yaml", {"text": HERMES_SLIP})
        assert editor.actions("sub/config.yaml") == []
        editor.close(".mcp-lint.yaml")
        assert editor.rules("sub/config.yaml") == []

        # No word of this reaches the server.
        os.remove(".mcp-lint.yaml")
        editor.change("sub/config.yaml", {"text": HERMES_SLIP})
        assert editor.rules("sub/config.yaml") == ["unknown-key"]


@pytest.mark.parametrize("name", [".mcp-lint.yaml", ".env"])
def test_the_editor_is_asked_to_watch_once_there_is_a_file_to_watch(name):
    watching = {"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}}}
    with Editor("--read-env", capabilities=watching) as editor:
        for count in (0, 1, 1):
            editor.open("config.yaml", HERMES_SLIP + "    cwd: ${A}\n")
            asked = [m for m in editor.heard if m["method"] == "client/registerCapability"]
            assert len(asked) == count
            write(name, "# nothing\n")
        assert f'"**/{name}"' in json.dumps(asked)


def test_extended_and_named_settings_are_followed():
    write(".mcp-lint.yaml", "extends: org/base.yaml\n")
    for options in ([], ["--settings", "org/base.yaml"]):
        write("org/base.yaml", SILENCE)
        with Editor(*options) as editor:
            assert editor.open("config.yaml", HERMES_SLIP) == []
            editor.open("org/base.yaml", "{}")
            assert editor.rules("config.yaml") == ["unknown-key"]
            editor.change("org/base.yaml", {"text": "\nseverites: {}"})
            assert "base.yaml:2:1" in editor.diagnostics[uri_of("config.yaml")][0]["message"]
            if not options:
                [shown] = editor.open(".mcp-lint.yaml", "extends: org/base.yaml\n")
                assert "base.yaml:2:1" in shown["message"]
            editor.close("org/base.yaml")
            assert editor.rules("config.yaml") == []


def test_a_baseline_and_dialects_by_path_apply():
    write(".mcp-lint.yaml", "dialects: {'tools/*': vscode}\n")
    run("--no-env", "--write-baseline", "base.json", write("config.yaml", HERMES_SLIP), status=0)
    with Editor("--baseline", "base.json") as editor:
        assert editor.open("config.yaml", "# moved\n" + HERMES_SLIP) == []
        assert len(editor.open("config.yaml", HERMES_SLIP + "    tmeout: 1\n")) == 1
        for name in ("tools/a.json", "tools/b.conf"):
            items = editor.ask_at("completion", name, '{"servers": {"a": {|')
            assert "envFile" in [item["label"] for item in items]
        editor.open("config.yaml", HERMES_SLIP)
        saved = Path("base.json").read_text()
        for text, rules in [("{", ["bad-settings"]), (saved, [])]:
            write("base.json", text)
            editor.notify("workspace/didChangeWatchedFiles", changes=[])
            assert editor.rules("config.yaml") == rules


def test_the_environment_is_read_only_if_told_to():
    text = "mcp_servers:\n  a:\n    url: ${IN_PROCESS}\n  b:\n    url: ${IN_FILE}\n"
    write(".env", "IN_FILE=ftp://example.com\n")
    for options, lines in [([], []), (["--read-env"], [2, 4]), (["--env-file", ".env"], [4])]:
        with Editor(*options, env={"IN_PROCESS": "ftp://example.com"}) as editor:
            shown = editor.open("config.yaml", text)
            assert [d["range"]["start"]["line"] for d in shown if d["severity"] == 1] == lines
    assert "cannot read gone" in run("lsp", "--env-file", "gone", status=2).stderr


def test_no_secret_is_sent_back():
    secret = "ghp_" + "a1B2c3D4e5F6" * 3
    text = f"{HERMES_SLIP}    env:\n      TOKEN: {secret}\n    {secret}: 1\n    trust: {secret}\n"
    with Editor() as editor:
        said = [editor.open("config.yaml", text), editor.actions("config.yaml")]
        for at in (i + 9 for i in range(len(text)) if text.startswith(secret, i)):
            marked = f"{text[:at]}|{text[at:]}"
            said += [editor.ask_at(how, "config.yaml", marked) for how in ("hover", "completion")]
        said.append(editor.response(secret, {}))
        for key in ("baseline", "extends"):
            editor.open(".mcp-lint.yaml", f"{key}: {secret}\n")
            assert editor.rules("config.yaml")[0] == "bad-settings"
    assert said[0] and said[1] and secret[4:16] not in json.dumps([said, editor.heard])
