"""`extends`, `--settings`, `dialects`, `--quiet`, what silences nothing, and the JSON Schema."""

import json
import os
import re

import jsonschema
import pytest
import yaml
from support import ROOT, rules_of, run, run_json, write

FAULTY = "mcp_servers:\n  a:\n    command: a\n    trust: ful\n    timout: 5\n"
SCHEMA = json.loads((ROOT / "docs/mcp-lint.schema.json").read_text())


def found(*args, **options):
    return run_json("--no-env", *args, **options)["diagnostics"]


def severities(*args, **options):
    return {d["rule"]: d["severity"] for d in found(*args, **options)}


def test_extended_files_apply_first_and_in_order():
    write("org/base.yaml", "severities: {wrong-value: note, unknown-key: note}\nexclude: [/old]")
    write("org/a.yaml", "extends: base.yaml\nseverities: {unknown-key: error}")
    write("org/b.yaml", "extends: ./base.yaml")
    write("repo/config.yaml", FAULTY)
    write("repo/old/config.yaml", "mcp_servers: [")
    write("repo/.mcp-lint.yaml", "extends: [../org/a.yaml, ../org/b.yaml]")
    assert severities("repo") == {"wrong-value": "note", "unknown-key": "error"}
    write("repo/.mcp-lint.yaml", "extends: ../org/a.yaml\nseverities: {wrong-value: off}")
    assert severities(".", cwd="repo") == {"unknown-key": "error"}


@pytest.mark.parametrize(
    ("base", "said"),
    [
        ("extends: .mcp-lint.yaml", r"base.yaml:1:10: error: .* makes a loop"),
        ("extends: sub/../base.yaml", r"base.yaml:1:10: error: .* makes a loop"),
        ("\nextends: none.yaml", r"base.yaml:2:10: error: `none.yaml` .* No such file"),
        ("extends: no/none.yaml", r"base.yaml:1:10: error: .* No such file"),
        ("extends: sub", r"base.yaml:1:10: error: .* not a regular file"),
        ("extends: https://example.com/a.yaml", r"base.yaml:1:10: error: nothing is fetched"),
        ("extends: [5]", r"base.yaml:1:11: error"),
        ("severitys: {}", r"base.yaml:1:1: error: `severitys` is not a setting"),
        ("dialects: {a.json: cursr}", r"base.yaml:1:20: error: `cursr` is not a dialect"),
    ],
)
def test_a_fault_in_an_extended_file_is_named_at_its_place(base, said):
    os.mkdir("sub")
    write("base.yaml", base)
    write(".mcp-lint.yaml", "extends: base.yaml")
    assert re.search(said, run(write("config.yaml", FAULTY), status=2).stderr)
    assert re.search(said, run(".mcp-lint.yaml", status=2).stdout)


def test_files_that_each_extend_the_next_twice_are_read_once():
    for n in range(40):
        write(f"{n}.yaml", f"extends: [{n + 1}.yaml, {n + 1}.yaml]")
    write("40.yaml", "severities: {wrong-value: off, unknown-key: off}")
    assert found("--settings", "0.yaml", write("config.yaml", FAULTY), status=0) == []


def test_nothing_in_the_repository_loosens_named_settings():
    write("org.yaml", "severities: {unknown-key: error}\nexclude: [repo/old]")
    write("ci/org.yaml", "severities: {unknown-key: error}\nexclude: [/old]")
    write("repo/old/config.yaml", "mcp_servers: [")
    write("repo/config.yaml", FAULTY.replace("ful", "ful # mcp-lint: disable=wrong-value"))
    run("--no-env", "--write-baseline", "repo/base.json", "repo", status=0)
    write("repo/.mcp-lint.yaml", "baseline: base.json")
    assert found("repo", status=0) == []
    write("repo/.mcp-lint.yaml", "baseline: base.json\nexclude: ['*']\nrules: {unknown-key: off}")
    strict = {"wrong-value": "error", "unknown-key": "error"}
    assert severities("--settings", "org.yaml", "repo") == strict
    assert severities("--settings", "../ci/org.yaml", ".", cwd="repo") == strict
    assert "cannot read none.yaml" in run("--settings", "none.yaml", "repo", status=2).stderr


def test_dialects_name_files_for_a_walk_and_say_whose_they_are():
    config = {"mcpServers": {"a": {"url": "https://example.com/mcp", "tmeout": 5}}}
    for name in ("tools/a.json", "tools/b.json", "tools/sub/c.json", "d.json"):
        write(name, config)
    write(".mcp-lint.yaml", 'dialects: {"tools/*.json": claude-code, b.json: gemini}')
    said = {d["file"]: d["message"] for d in found(".")}
    assert list(said) == ["tools/a.json", "tools/b.json"]
    assert "Claude Code" in said["tools/a.json"] and "Gemini" in said["tools/b.json"]
    assert "Gemini" in found("--dialect", "gemini", "tools/a.json")[0]["message"]


def test_quiet_hides_notes_unless_they_fail_the_run():
    write(".mcp-lint.yaml", "severities: {unknown-key: note}")
    write("config.yaml", FAULTY)
    assert rules_of(found("--quiet", ".")) == ["wrong-value"]
    assert "note" not in run("--quiet", ".").stdout
    assert len(found("--quiet", "--fail-on", "note", ".")) == 2


def test_a_comment_that_silences_nothing_is_a_note():
    comment = "    # mcp-lint: disable=wrong-value,hidden-whitespace,missing-command\n"
    write("config.yaml", FAULTY.replace("    trust", comment + "    trust"))
    unused, _ = found("config.yaml")
    assert (unused["rule"], unused["line"], unused["column"]) == ("unused-directive", 4, 37)
    write(".mcp.json", '{"mcpServers": // mcp-lint: disable=wrong-value\n')
    assert "unused-directive" not in rules_of(found(".mcp.json"))


def test_an_ignore_entry_is_unused_only_once_all_its_files_were_checked():
    entries = [
        "{rule: wrong-value, reason: used}",
        "{rule: unknown-key, file: a/config.yaml}",
        "{rule: hidden-whitespace, file: a/config.yaml}",
        "{rule: hidden-whitespace}",
        "{rule: unknown-key, file: gone/config.yaml}",
        "{rule: missing-command}",
        "{tool: in_a_dump}",
        "{file: tools.json}",
        "{rule: hidden-text}",
    ]
    write("org.yaml", "ignore: {rule: plain-http}")
    write(".mcp-lint.yaml", "extends: org.yaml\nignore:\n" + "".join(f"- {e}\n" for e in entries))
    write("a/config.yaml", FAULTY)
    for path, lines in [("a/config.yaml", [5]), ("a", [5]), (".", [5, 6, 7])]:
        notes = [(d["file"], d["rule"], d["line"]) for d in found(path, status=0)]
        assert notes == [(".mcp-lint.yaml", "unused-ignore", line) for line in lines]


def test_what_another_run_may_need_is_not_called_unused():
    write(".mcp-lint.yaml", "ignore: {file: config.yaml, rule: wrong-value}")
    write("a/config.yaml", FAULTY)
    comment = "# mcp-lint: disable=hidden-whitespace"
    write(
        "config.yaml",
        f"mcp_servers:\n  {comment}\n  a: {{command: '${{A}}'}}\n"
        f"  b: {{command: '${{B}}'}} {comment}\n",
    )
    assert run_json("--no-env", "config.yaml")["diagnostics"] == []


def settings_in_the_manual():
    for page in ("settings.md", "teams.md", "policy.md", "sync.md"):
        for block in re.findall(
            r"```yaml\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL
        ):
            if set(yaml.safe_load(block)) <= set(SCHEMA["properties"]):
                yield re.sub(r"(?m)^extends:.*\n", "", block)


WRONG = [
    "severity: {}",
    "severities: {syntx: note}",
    "severities: {syntax: loud}",
    "targets: [opnai]",
    "platforms: [bsd]",
    "ignore: [{rules: syntax}]",
    "ignore: [{reason: old}]",
    "overrides: [{exclude: a}]",
    "overrides: [{files: a, baseline: b}]",
    "extends: {a: b}",
    "baseline: [a]",
    "dialects: {a: cursr}",
    "sync: {from: a}",
    "policy: {allow: {host: a}}",
    "policy: {require-pinned: always}",
]


def test_the_schema_agrees_with_the_linter():
    right = [
        "",
        "policy:\nbaseline:",
        "exclude: a\nignore: {rule: syntax}",
        *settings_in_the_manual(),
    ]
    paths = [write(f"{n}/.mcp-lint.yaml", text) for n, text in enumerate(right + WRONG)]
    refused = {d["file"] for d in found(*paths, status=2)}
    assert len(right) > 4 and refused == {path.as_posix() for path in paths[len(right) :]}
    jsonschema.Draft7Validator.check_schema(SCHEMA)
    for text in right + WRONG:
        # By YAML 1.2, as editors read it, `off` is text.
        settings = yaml.safe_load(text.replace(": off", ": 'off'"))
        assert jsonschema.Draft7Validator(SCHEMA).is_valid(settings) == (text in right), text
