"""SARIF and GitHub output, and what no format may print."""

import json
import os
import re
from urllib.parse import unquote

import pytest
from support import lint, run, write

FAULTY = "mcp_servers:\n  dé😀: {command: demo-mcp, trust: untrustd}\n"
MODES = [["--format", name] for name in ("text", "json", "sarif", "github")]
MODES += [["--diff"], ["--fix"]]
SECRET = "Zq8hunter2Xk4mW9"
HOSTILE = [
    "::error::x",
    "  ::stop-commands::x",
    "x\n::add-mask::y",
    "x\r::warning::y%0A::error::z",
    "##[error]x",
    "##vso[task.complete]",
    "\x1b[2J\x9b\u202e",
    "a,line=9::b",
    "[click](x) \\[a\\](b) {0} <img src=x>",
]


def sarif(*args, **options):
    log = json.loads(run("--format", "sarif", *args, **options).stdout)
    (only,) = log["runs"]
    assert log["version"] == "2.1.0" and only["columnKind"] == "unicodeCodePoints"
    return only


def test_sarif_has_the_findings_and_their_rules():
    name = "a b/é#%:/config.yaml"
    (finding,) = lint(FAULTY, name=name)
    for path in [name, "./" + name, os.path.abspath(name)]:
        log = sarif(path, status=1)
        (result,) = log["results"]
        rule = log["tool"]["driver"]["rules"][result["ruleIndex"]]
        assert rule["id"] == result["ruleId"] == finding["rule"] and rule["help"]["text"]
        assert result["level"] == "error" and finding["message"] in result["message"]["text"]
        start = FAULTY.split("\n")[1].index("untrustd") + 1
        assert result["locations"][0]["physicalLocation"] == {
            "artifactLocation": {"uri": "a%20b/%C3%A9%23%25%3A/config.yaml"},
            "region": {"startLine": 2, "startColumn": start, "endLine": 2, "endColumn": start + 8},
        }


def test_sarif_is_whole_after_a_failure():
    log = sarif("missing.yaml", ".", status=2)
    assert log["results"] == [] and log["invocations"] == [{"executionSuccessful": False}]


def test_sarif_fixes_give_what_fix_writes():
    text = (
        "mcp_servers:\n  dé😀:\n    command: demo-mcp\n    timeuot: 5\n"
        '    env: {É: "😀 $TOKEN", PORT: 80, B: "b "}\n'
    )
    lines = text.split("\n")
    fixes = [f for r in sarif(write("config.yaml", text))["results"] for f in r.get("fixes", [])]
    edits = [edit for fix in fixes for edit in fix["artifactChanges"][0]["replacements"]]
    for edit in sorted(edits, key=lambda e: e["deletedRegion"]["startColumn"], reverse=True):
        region, new = edit["deletedRegion"], edit.get("insertedContent", {"text": ""})["text"]
        row, start, end = (
            region["startLine"] - 1,
            region["startColumn"] - 1,
            region["endColumn"] - 1,
        )
        assert (start == end) == bool(new)
        lines[row] = lines[row][:start] + new + lines[row][end:]
    run("--fix", "config.yaml")
    with open("config.yaml", encoding="utf-8") as fixed:
        assert fixed.read() == "\n".join(lines) != text


def test_github_commands():
    write("a,b:%/config.yaml", FAULTY.replace("untrustd", "50%"))
    write("config.yaml", "port: 1\n")
    error, note = run("--format", "github", ".", "config.yaml", status=1).stdout.splitlines()
    assert error.startswith(
        "::error file=a%2Cb%3A%25/config.yaml,line=2,col=35,title=wrong-value::"
    )
    assert "`50%25`" in error and "%0Ahint: " in error
    assert note.startswith("::notice file=config.yaml,line=1,col=1,")


def write_secrets():
    write(
        "config.yaml",
        f"model: {{api_key: {SECRET}}} # {SECRET}\nmcp_servers:\n  a:\n"
        f"    url: https://me:{SECRET}@example.com/mcp?key={SECRET}\n"
        f'    headers:\n      A: "Bearer {SECRET} "\n'
        f"    timeuot: 5\n  b:\n    command: demo-mcp\n    args: [--token, {SECRET}, 1]\n"
        f"    evn:\n      PASSWORD: {SECRET}\n      NOTE: |\n        {SECRET}\n",
    )
    server = {"command": "demo-mcp", "env": {"API_KEY": SECRET + " ", "N": 1}, "agrs": [SECRET]}
    write(".mcp.json", json.dumps({"mcpServers": {"a": server}}, indent=1))
    write(".vscode/mcp.json", f"/* {SECRET}\n{SECRET} */" + json.dumps({"servers": {"a": server}}))
    write(
        ".codex/config.toml",
        f'key = "{SECRET}"\n[mcp_servers.a] # {SECRET}\ncommand = "demo-mcp"\nagrs = []\n'
        f'env = {{ API_KEY = "{SECRET} " }}\n',
    )
    write("broken/config.yaml", f"mcp_servers:\n  a:\n    env: {{KEY: *{SECRET}}}\n    url: x\n")


@pytest.mark.parametrize("mode", MODES, ids=" ".join)
def test_no_secret_is_printed(mode):
    write_secrets()
    result = run(*mode, ".", status=1)
    assert result.stdout and "hunter2" not in result.stdout + result.stderr


def assert_inert(text):
    assert not re.search(r"^\s*::|##(vso)?\[|[\x00-\x09\x0b-\x1f\x80-\x9f\u202e]", text, re.M)


@pytest.mark.parametrize("mode", MODES, ids=" ".join)
def test_hostile_text_does_not_act(mode):
    for text in HOSTILE:
        entry = {"command": "demo-mcp", "trust": text, "timeuot": 5, text: 1}
        config = {"mcp_servers": {text: entry, text.replace(":", ""): entry}}
        write(f"{text}/config.yaml", json.dumps(config, indent=1))
    result = run(*mode, ".", *[f"{text}/missing" for text in HOSTILE], status=2)
    assert_inert(result.stderr)
    if "github" in mode:
        own = r"^::(error|warning|notice) file=[^,:\n]+,line=\d+,col=\d+,title=[a-z-]+::`?"
        rest, count = re.subn(own, "x", result.stdout, flags=re.M)
        assert count == result.stdout.count("\n")
        assert_inert(rest)
    else:
        assert_inert(result.stdout)
    names = {f"{text}/config.yaml" for text in HOSTILE}
    if "json" in mode:
        assert {d["file"] for d in json.loads(result.stdout)["diagnostics"]} == names
    for found in json.loads(result.stdout)["runs"][0]["results"] if "sarif" in mode else []:
        bare = re.sub(r"\\.|\{\{|\}\}", "", found["message"]["text"])
        assert not re.search(r"[][{}]|<\w", bare)
        assert (
            unquote(found["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]) in names
        )


def test_other_commands_are_inert_but_data_is_left_alone():
    tools = [{"name": text, "inputSchema": {"type": "object"}} for text in HOSTILE]
    write("new.json", {"tools": tools})
    write("old.json", {"tools": []})
    for command in [[], ["tools"], ["fingerprint"], ["diff", "old.json"]]:
        result = run(*command, "new.json")
        assert_inert(result.stdout + result.stderr)
    assert "##[error]" in run("normalize", "new.json").stdout
