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
        (["cursr:.cursor/mcp.json"], "did you mean `cursor`"),
        (["cursor:x.json", "vscode:x.json"], "named twice"),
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


def test_a_goose_extension_is_also_known_by_its_name():
    old = "extensions:\n  github: {name: GitHub, type: stdio, cmd: old}\n"
    text, _ = sync({"GitHub": {"command": "new"}}, "goose", old, "--prune", status=0)
    assert list(yaml.safe_load(text)["extensions"]) == ["github"] and '"new"' in text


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


@pytest.mark.parametrize(
    "source, target",
    [
        (".mcp.json", "../home/.cursor/mcp.json"),
        (".mcp.json", "cursor:new/../../home/new.json"),
        (".mcp.json", "cursor:.git/x"),
        (".mcp.json", "~/.cursor/mcp.json"),
        (".mcp.json", "cursor:linked/new/mcp.json"),
        (".mcp.json", "cursor:dangling.json"),
        ("../home/.mcp.json", ".cursor/mcp.json"),
    ],
)
def test_settings_cannot_reach_outside_the_project(source, target):
    for folder in ("repo", "home"):
        write(f"{folder}/.mcp.json", {"mcpServers": {"a": {"command": "a"}}})
    write("repo/.mcp-lint.yaml", {"sync": {"from": source, "to": [target]}})
    if "linked" in target or "dangling" in target:
        Path("repo/linked").symlink_to("../home")
        Path("repo/dangling.json").symlink_to("../home/new.json")
    before = sorted(Path().rglob("*"))
    for flags in ([], ["--check"]):
        assert "not in the project" in run("sync", *flags, cwd="repo", status=2).stderr
    assert sorted(Path().rglob("*")) == before


def test_a_link_within_the_project_and_the_mode_stay():
    write(".mcp.json", {"mcpServers": {"a": {"command": "x"}}})
    write(".mcp-lint.yaml", "sync: {from: .mcp.json, to: 'junie:link'}")
    real = write("shared/mcp.json", "{}")
    real.chmod(0o600)
    mode = real.stat().st_mode
    Path("link").symlink_to(real)
    run("sync", status=0)
    assert Path("link").is_symlink() and real.read_text() == A and real.stat().st_mode == mode


@pytest.mark.parametrize("target", ["goose", "cursor", "zed", "codex"])
def test_a_token_in_place_of_a_variables_name_is_not_copied(target):
    key, token = "f8Kq2Lm9Xz4Rt7Vb1Nc6Hd3Js5Wp0Ya", "ghp_" + "abcdefghijklmnopqrstuvwxyz0123456789"
    text = f"a = {{url = '{URL}', bearer_token_env_var = '{key}'}}\n"
    text += f"b = {{command = 'b', env_vars = ['{token}']}}\n"
    write("source", f"[mcp_servers]\n{text}")
    said = run("sync", "codex:source", f"{target}:target", status=1).stderr
    said += run("convert", "--dialect=codex", "--to", target, "source").stderr
    assert not any(secret in said + Path("target").read_text() for secret in (key, token))


def local(*args, **more):
    return {"command": "a", "args": list(args), **more}


def remote(url, **more):
    return {"type": "http", "url": url, **more}


@pytest.mark.parametrize(
    "wanted, found, status",
    [
        (remote(f"{URL}?token={SECRET}"), remote(URL + "?token=${env:T}"), 0),
        (remote(f"{URL}?token={SECRET}"), remote("https://old.example.com/?token=${env:T}"), 1),
        (local("--db", f"pg://u:{SECRET}@new/d"), local("--db", "pg://u:${env:P}@new/d"), 0),
        (local("--db", f"pg://u:{SECRET}@new/d"), local("--db", "pg://u:${env:P}@old/d"), 1),
        (local("-e", f"API_KEY={SECRET}"), local("-e", "MODE=${env:M}"), 1),
        (local("v2", "--token", SECRET), local("v1"), 1),
        (local(env={"D": f"pg://u:{SECRET}@new/d"}), local(env={"D": "${env:D}"}), 0),
        (local(env={"D": f"pg://u:{SECRET}@new/d"}), local(env={"D": "pg://u:${env:P}@old/d"}), 1),
        (
            remote(URL, headers={"Authorization": f"Bearer {SECRET}"}),
            remote("https://old.example.com/", headers={"Authorization": f"Bearer {OTHER}"}),
            1,
        ),
    ],
)
def test_drift_around_a_secret_is_found_and_left(wanted, found, status):
    assert entry_after(wanted, "cursor", found, status=status)[0] == found
    entry_after(wanted, "cursor", found, "--check", status=status)


@pytest.mark.parametrize("version, status", [("fs@2", 0), ("fs@1", 1)])
def test_a_server_that_cannot_be_written_is_still_compared(version, status):
    target = f"mcp_servers.a = {{command = 'a', args = ['{version}', '/home/me/x']}}"
    sync({"a": local("fs@2", "${HOME}/x")}, "codex", target, "--check", status=status)


@pytest.mark.parametrize("args", [["--token", SECRET], ["${env:X}"]])
def test_restrictions_reach_a_server_that_cannot_be_written(args):
    servers = {"a": local(*args, disabled=True, disabledTools=["drop"])}
    target = "[mcp_servers.a]\ncommand = 'a'\ndisabled_tools = ['own']\n"
    text, _ = sync(servers, "codex", target, source="roo", status=1)
    assert "enabled = false" in text and "['own', \"drop\"]" in text


def test_a_server_that_still_runs_is_drift():
    entry_after(local(disabled=True), "claude-code", local(), "--check", source="cline", status=1)


def test_a_filter_stays_while_the_sources_cannot_be_carried():
    goose = "extensions: {a: {type: stdio, cmd: a, available_tools: [read]}}"
    assert sync({"a": local(excludeTools=["drop"])}, "goose", goose, source="gemini")[0] == goose
    globs, names = local(tools={"exclude": ["drop_*", "put"]}), local(excludeTools=["drop_all"])
    entry, _ = entry_after(globs, "gemini", names, source="hermes")
    assert entry["excludeTools"] == ["drop_all", "put"]


def test_an_exclude_list_is_not_put_where_it_is_ignored():
    target = "mcp_servers: {a: {command: a, tools: {include: [get, drop]}}}"
    text, said = sync({"a": local(disabledTools=["drop"])}, "hermes", target, source="roo")
    assert text == target and "take its tools off this list" in said


def test_approvals_do_not_come_in_silence():
    assert "is lifted" in entry_after(local(trust=True), "qwen", local(), source="gemini")[1]
    assert "another transport" in entry_after(remote(URL), "gemini", local(trust=True))[1]
    pinned = f"mcp_servers: {{a: {{url: '{URL}', ssl_verify: /ca.pem}}}}"
    unchecked = {"a": {"url": URL, "ssl_verify": False}}
    assert "is lifted" in sync(unchecked, "hermes", pinned, source="hermes", status=1)[1]
    codex = "command = 'a'\ndefault_tools_approval_mode = 'approve'\n"
    write("source", f"[mcp_servers.a]\n{codex}tools.drop.approval_mode = 'prompt'\n")
    run("sync", "codex:source", "gemini:new")
    assert json.loads(Path("new").read_text())["mcpServers"]["a"]["trust"] is False


def test_an_input_is_declared_as_in_the_source():
    choice = {"id": "a", "type": "pickString", "options": ["dev", "staging"], "default": "dev"}
    key = {"id": "b", "type": "promptString", "password": True}
    servers = {"a": local("${input:a}", "${input:b}")}
    write(".vscode/mcp.json", {"inputs": [choice, {**key, "default": "word"}], "servers": servers})
    run("sync", ".vscode/mcp.json", ".vs/mcp.json", status=0)
    assert json.loads(Path(".vs/mcp.json").read_text())["inputs"] == [choice, key]


def test_an_input_in_place_of_a_variable_stays():
    found = local("v1", "--key=${input:key}", env={"TOKEN": "${input:token}"})
    wanted = local("v2", "--key=${KEY}", env={"TOKEN": "${TOKEN}"})
    target = {"inputs": [{"id": "key"}, {"id": "token"}], "servers": {"a": found}}
    entry = json.loads(sync({"a": wanted}, "vscode", target, status=0)[0])["servers"]["a"]
    assert entry["env"] == found["env"] and entry["args"] == ["v2", "--key=${input:key}"]


def test_what_one_client_needs_for_itself_stays():
    codex = "[mcp_servers.a]\ncommand = 'a'\nenv_vars = ['TOKEN']\n"
    assert sync({"a": local()}, "codex", codex, status=0)[0] == codex
    assert "env_vars (removed)" in sync({"a": local()}, "codex", codex, "--prune")[1]
    found = remote(URL, oauth={"clientId": "for-gemini"})
    assert entry_after(remote(URL), "gemini", found, status=0)[0] == found


def test_mistakes_in_the_source_remove_nothing():
    found = local("--read-only", env={"A": "1"})
    assert entry_after({**found, "env": ["A=1"]}, "cursor", found, status=1)[0] == found
    assert entry_after({"command": "a", "arg": ["-x"]}, "cursor", found, status=1)[0] == found
    write(".mcp.json", '{"mcpServers": {"a": {"command": "a"}}, "mcpServers": {}}')
    assert "twice" in run("sync", "--prune", ".mcp.json", "cursor:target", status=1).stderr
    assert "--read-only" in Path("target").read_text()


def test_a_target_keeps_what_it_is_recognised_by():
    flat = write(".mcp.json", {"notes": {"command": "${CLAUDE_PLUGIN_ROOT}/run"}})
    source = write(".cursor/mcp.json", {"mcpServers": {"a": {"command": "a"}}})
    assert "not be recognised" in run("sync", "--prune", source, flat, status=2).stderr
    assert "notes" in flat.read_text()


def test_comments_stay_with_their_entries():
    servers = {"a": {"command": "a"}, "b": {"command": "b"}}
    old = "mcp_servers:\n  a:\n    command: a\n    # timeout: 3\n"
    assert sync(servers, "hermes", old)[0] == old + "  b:\n    command: b\n"
    old = "mcp_servers: # ours\n  # see the wiki\n  a:\n    command: a # gone\n"
    assert sync({}, "hermes", old, "--prune")[0] == "mcp_servers: {} # ours\n  # see the wiki\n"
    kept = "  a: {command: a}\r\n  b: {command: b}\r\n"
    old = f"mcp_servers:\r\n  # mcp-lint: disable=plain-http\r\n  c: {{command: c}}\r\n{kept}"
    assert sync(servers, "hermes", old, "--prune")[0] == f"mcp_servers:\r\n{kept}"


def test_what_keeps_a_server_from_working_is_said():
    assert "loses it" in entry_after(remote(URL), "cursor", local(env={"API_KEY": OTHER}))[1]
    assert "will not run" in sync({"b": local()}, "gemini", {"mcp": {"allowed": ["a"]}})[1]
    assert "under `servers`" in sync({"b": local()}, "vscode", {"mcpServers": {"a": local()}})[1]


def test_an_inputs_default_is_no_way_round_the_secrets():
    inputs = [
        {"id": "db", "type": "promptString", "default": "postgresql://me:Tr0ub4dor3xK@db.test/x"},
        {"id": "db_password", "type": "promptString", "default": "Tr0ub4dor&3xK"},
        {"id": "region", "type": "promptString", "default": "north"},
    ]
    server = {"command": "a", "args": [f"${{input:{i['id']}}}" for i in inputs]}
    run(
        "sync",
        write(".vscode/mcp.json", {"servers": {"a": server}, "inputs": inputs}),
        ".vs/mcp.json",
    )
    copied = json.loads(Path(".vs/mcp.json").read_text())["inputs"]
    assert [i.get("default") for i in copied] == [None, None, "north"]


@pytest.mark.parametrize(
    "own, stays",
    [
        ("db://${input:u}@new.test/${env:DB}", True),
        ("db://${input:u}@old.test/${input:u}", False),
        ("db://${input:gone}@new.test/${env:DB}", False),
    ],
)
def test_an_input_hides_no_drift(own, stays):
    target = {
        "inputs": [{"id": "u"}],
        "servers": {"a": {"type": "stdio", "command": "a", "args": [own]}},
    }
    wanted = {"command": "a", "args": ["db://${U}@new.test/${DB}"]}
    sync({"a": wanted}, "vscode", target, "--check", status=0 if stays else 1)


@pytest.mark.parametrize(
    "entry, status",
    [
        ('command="sh"\nargs=["-c", "npx pg@2 --token $TOKEN"]', 0),
        ('command="sh"\nargs=["-c", "npx pg@1 --token $TOKEN"]', 1),
        ('command="npx"\nargs=["pg@2", "--token", "mine"]\nenv={READ_ONLY="true"}', 0),
        ('command="npx"\nargs=["pg@2", "--token", "mine"]\nenv={READ_ONLY="false"}', 1),
        (f'url="{URL}"', 1),
    ],
)
def test_a_hand_written_entry_for_what_cannot_be_carried(entry, status):
    wanted = {
        "command": "npx",
        "args": ["pg@2", "--token", "${TOKEN}"],
        "env": {"READ_ONLY": "true"},
    }
    sync({"a": wanted}, "codex", f"[mcp_servers.a]\n{entry}\n", "--check", status=status)


def test_an_oauth_clients_id_and_secret_stay_together():
    found = {"httpUrl": URL, "oauth": {"clientId": "own", "clientSecret": SECRET}}
    wanted = {"type": "http", "url": URL, "oauth": {"clientId": "other"}}
    assert entry_after(wanted, "gemini", found)[0]["oauth"] == found["oauth"]
    said = entry_after({"type": "http", "url": "https://new.test"}, "gemini", found, status=1)[1]
    assert "moves to another host" in said


def test_a_typo_is_reported_for_a_new_server_too():
    said = sync({"a": {"command": "a", "arg": ["--read-only"]}}, "cursor", "", status=1)[1]
    assert "may be meant for `args`" in said and "removed" not in said


def test_a_target_that_is_named_twice_is_synced_once():
    write(".mcp.json", {"mcpServers": {"a": {"command": "a"}}})
    names = [".mcp.json", ".cursor/mcp.json", "./.cursor/mcp.json"]
    assert run("sync", *names, status=0).stdout.count("create the file") == 1
    run("sync", "--check", *names, status=0)


def test_a_pruned_servers_comment_goes_with_it():
    kept = "mcp_servers:\n  a:\n    command: a\n"
    old = kept + "  b:\n    command: b\n    # timeout: 3\n# the end\n"
    assert sync({"a": {"command": "a"}}, "hermes", old, "--prune")[0] == kept + "# the end\n"


def test_the_settings_name_the_client_of_a_file_in_a_missing_folder():
    write(".mcp-lint.yaml", "dialects: {'tools/new/*.json': vscode}")
    run("sync", write(".mcp.json", {"mcpServers": {"a": local()}}), "tools/new/a.json", status=0)
    assert list(json.loads(Path("tools/new/a.json").read_text())["servers"]) == ["a"]
