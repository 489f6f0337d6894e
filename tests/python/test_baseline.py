"""`--write-baseline` and `--baseline`."""

import json
import os
from pathlib import Path

import pytest
import yaml
from support import lint, rules_of, run, run_json, write

TOKEN = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"
OLD = {
    "mcp_servers": {
        "a": {"command": "a", "trust": "ful", "env": {"GITHUB_TOKEN": TOKEN}},
        "b": {"command": "b", "args": ["--token", TOKEN], "timout": 5},
    }
}
TEXT = yaml.safe_dump(OLD, sort_keys=False)


def record(*paths):
    result = run("--no-env", "--write-baseline", "base.json", *(paths or "."), status=0)
    assert result.stdout == ""
    return json.loads(Path("base.json").read_text())["findings"]


def found(*paths, **options):
    return run_json("--no-env", "--baseline", "base.json", *(paths or "."), **options)[
        "diagnostics"
    ]


def test_the_file_is_versioned_sorted_and_holds_no_value():
    for name in ("z/config.yaml", "config.yaml"):
        write(name, TEXT)
    entries, text = (
        record("z/config.yaml", "config.yaml", "./config.yaml"),
        Path("base.json").read_text(),
    )
    assert json.loads(text)["version"] == 1 and len(entries) == 2 * len(lint(TEXT))
    assert entries == sorted(entries, key=lambda entry: list(entry.values()))
    assert TOKEN[4:10] not in text and "ful" not in text
    assert record() == entries and found(status=0) == []


def test_stored_hashes_keep_matching():
    """Users' files hold these, so no release may compute others."""
    write("config.yaml", "mcp_servers:\n  a: {command: a, trust: ful, args: [a, 5]}\n")
    assert [(e["path"], e["hash"]) for e in record()] == [
        ("mcp_servers.a.args[1]", "6531d82372648e1159b3b8d7d782e854"),
        ("mcp_servers.a.trust", "6315928790fdef5d77da1ec37b230a8a"),
    ]


@pytest.mark.parametrize(
    "saved",
    [
        "# moved\n\n" + TEXT,
        yaml.safe_dump(OLD, default_flow_style=True),
        json.dumps(OLD, indent=8),
        "\ufeff" + TEXT.replace("\n", "\r\n"),
        TEXT.replace("    - --token", "    - --verbose\n    - --token"),
        TEXT + "    cwd: /srv\n  c:\n    command: c\n",
    ],
)
def test_moved_lines_and_reformatting_change_nothing(saved):
    write("config.yaml", TEXT)
    record()
    write("config.yaml", saved)
    assert saved != TEXT and found(status=0) == []


@pytest.mark.parametrize(
    ("old", "new", "rules"),
    [
        (
            f"GITHUB_TOKEN: {TOKEN}",
            f"GITHUB_TOKEN: {TOKEN[:-1]}x",
            ["literal-secret", "stale-baseline"],
        ),
        (f"- {TOKEN}", f"- {TOKEN[:-1]}x", ["literal-secret", "stale-baseline"]),
        (f"- {TOKEN}", f"- {TOKEN}\n    - --token\n    - {TOKEN}", ["literal-secret"]),
        ("    env:\n", f"    env:\n      OTHER_TOKEN: {TOKEN}\n", ["literal-secret"]),
        ("ful", "fool", ["wrong-value", "stale-baseline"]),
    ],
)
def test_a_changed_or_repeated_value_is_a_new_finding(old, new, rules):
    write("config.yaml", TEXT)
    record()
    write("config.yaml", TEXT.replace(old, new))
    assert rules_of(found(status=1)) == rules


def test_an_accepted_syntax_error_covers_no_edit():
    write(".mcp.json", '{"mcpServers": {"a": }')
    record()
    assert found(status=0) == []
    write(".mcp.json", '{"mcpServers": {"a": , "b": {"command": "b"}}')
    assert rules_of(found(status=1)) == ["syntax"]


def as_server(line):
    command, *args = line.split()
    return json.dumps({"mcpServers": {"a": {"command": command, "args": args}}})


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".mcp.json", as_server("docker exec -i one demo")),
        (".mcp.json", as_server("npm run -s one")),
        (".mcp.json", as_server("npx -c one")),
        ("config.yaml", "port: 1\nmcp_servers: {a: {command: npx, args: [one]}}"),
    ],
)
def test_what_a_policy_cannot_resolve_is_new_after_any_change(name, text):
    write(".mcp-lint.yaml", "policy: {allow: {images: []}}")
    write(name, text)
    record()
    assert found(status=0) == []
    write(name, text.replace("one", "two"))
    assert "policy-unresolved" in rules_of(found(status=1))


def test_a_list_may_be_reordered_but_not_changed():
    def approve(*tools):
        write(".roo/mcp.json", {"mcpServers": {"a": {"command": "a", "alwaysAllow": tools}}})

    write(".mcp-lint.yaml", "policy: {forbid-auto-approval: true}")
    approve("get", "put")
    assert "policy-auto-approval" in [entry["rule"] for entry in record()]
    approve("put", "get")
    assert found(status=0) == []
    approve("put", "drop")
    assert "policy-auto-approval" in rules_of(found(status=1))


def test_a_server_in_a_list_is_told_by_its_name():
    def save(*servers):
        write(
            ".continue/config.yaml",
            yaml.safe_dump({"name": "a", "version": "1", "mcpServers": [*servers]}),
        )

    leaky, plain = (
        {"name": "a", "command": "a", "env": {"GITHUB_TOKEN": TOKEN}},
        {"name": "b", "command": "b"},
    )
    save(leaky, plain)
    record()
    save(plain, leaky)
    assert found(status=0) == []
    save({**leaky, "name": "c"}, plain)
    assert rules_of(found(status=1)) == ["literal-secret", "stale-baseline"]


def test_a_dumps_findings_are_told_by_tool_and_target():
    def dump(*names):
        return write(
            "tools.json",
            [
                {"name": n, "description": "d", "inputSchema": {"type": "object", "properties": {}}}
                for n in names
            ],
        )

    record("--target", "openai", dump("a.b"))
    assert found("tools.json", status=0) == []
    assert [d["tool"] for d in found("--target", "openai", dump("c.d", "a.b"))] == ["c.d"]


def test_stale_entries_are_notes_at_their_lines():
    for name in ("config.yaml", "gone/config.yaml", "other/config.yaml"):
        write(name, "mcp_servers:\n  a: {command: a, trust: ful}\n")
    record()
    write("config.yaml", "mcp_servers:\n  a: {command: a}\n")
    os.remove("gone/config.yaml")
    stale = [(d["file"], d["line"], d["severity"]) for d in found(status=0)]
    assert stale == [("base.json", 4, "note"), ("base.json", 5, "note")]
    assert [d["line"] for d in found("config.yaml")] == [4]
    assert found("other") == []
    write(".mcp-lint.yaml", "severities: {stale-baseline: error}")
    assert len(found(status=1)) == 2
    assert [entry["file"] for entry in record("config.yaml")] == ["other/config.yaml"]


def test_paths_start_from_the_baselines_folder():
    write("app/config.yaml", TEXT)
    write(".mcp-lint.yaml", "baseline: ci/base.json")
    os.mkdir("ci")
    assert "cannot read" in run("--no-env", "app", status=2).stderr
    run("--no-env", "--write-baseline", "../ci/base.json", ".", cwd="app", status=0)
    assert "../app/config.yaml" in Path("ci/base.json").read_text()
    assert run("--no-env", "config.yaml", cwd="app", status=0).stdout == ""
    assert run("--no-env", Path("app").absolute(), status=0).stdout == ""


def test_fix_leaves_what_was_accepted():
    write("config.yaml", TEXT)
    record()
    write("config.yaml", TEXT + "  c:\n    command: c\n    timeot: 5\n")
    run("--no-env", "--baseline", "base.json", "--fix", ".", status=0)
    assert Path("config.yaml").read_text() == TEXT + "  c:\n    command: c\n    timeout: 5\n"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('{"version": 2, "findings": []}', "base.json:1:13: error: this baseline has a version"),
        ('{"mcpServers": {}}', "base.json:1:1: error: this is not a baseline"),
        ('{"version": 1, "findings": [\n{"file": "a"}]}', "base.json:2:1: error: this entry"),
        ('{"version": 1,\n<<<<<<< HEAD', "base.json:2:1: error"),
    ],
)
def test_a_faulty_baseline_stops_the_run_and_is_not_replaced(text, said):
    write("config.yaml", TEXT)
    write("base.json", text)
    for option in ("--baseline", "--write-baseline"):
        assert said in run(option, "base.json", "config.yaml", status=2).stderr
    assert Path("base.json").read_text() == text


def test_nothing_is_recorded_from_a_run_that_failed():
    run("--write-baseline", "base.json", write("config.yaml", TEXT), "missing.json", status=2)
    run("--write-baseline", "base.json", "--fix", ".", status=2)
    assert not Path("base.json").exists()
