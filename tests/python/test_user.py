"""`mcp-lint --user`. tests/unit/test_user_files.c has each system's places."""

import json
import os
import sys

import pytest
from support import TARGET, rules_of, run, run_json, write

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or "windows" in (TARGET or ""), reason="these are Linux's places"
)

CLEAN = {"mcpServers": {"demo": {"command": "demo"}}}
MISSPELT = {"mcpServers": {"demo": {"command": "demo", "arg": ["a"]}}}


def home(**more):
    return {"HOME": os.path.abspath("home"), **more}


def test_it_says_which_files_it_checked():
    files = {
        ".hermes/config.yaml": ("model: a\n", "Hermes"),
        ".claude.json": ({"numStartups": 1}, "Claude Code"),
        ".claude/settings.json": ({"theme": "dark"}, "Claude Code"),
        ".cursor/mcp.json": (CLEAN, "Cursor"),
        ".config/Code/User/profiles/1a/mcp.json": ({"servers": {}}, "VS Code"),
    }
    for name, (content, _) in files.items():
        write(f"home/{name}", content)
    write(".mcp.json", MISSPELT)
    result = run("--user", "--no-env", env=home(), status=0)
    assert result.stdout == ""
    assert result.stderr.splitlines() == [
        f"mcp-lint: checked {home()['HOME']}/{name} ({client})"
        for name, (_, client) in files.items()
    ]
    assert run("--user", "--dialect", "cursor", env=home()).stderr.count("checked") == 1
    run("--user", ".mcp.json", env=home(), status=1)


def test_no_files_are_no_error_but_no_home_is():
    result = run("--user", "--format", "json", env=home(), status=0)
    assert json.loads(result.stdout) == {"diagnostics": []} and "found no" in result.stderr
    assert "HOME is not set" in run("--user", env={"HOME": ""}, status=2).stderr


def test_a_file_is_its_clients_though_its_path_does_not_tell():
    write("elsewhere/settings.json", {"mcpServers": {"a": {"command": "a", "trust": "maybe"}}})
    write("moved/settings.json", {"theme": "dark"})
    env = home(QWEN_HOME="elsewhere", CLAUDE_CONFIG_DIR="moved")
    (found,) = run_json("--user", env=env)["diagnostics"]
    assert "Qwen Code" in found["message"]


def test_formats_and_fixes():
    path = write("home/.cursor/mcp.json", MISSPELT)
    assert rules_of(run_json("--user", env=home(), status=1)["diagnostics"]) == ["unknown-key"]
    sarif = json.loads(run("--user", "--format", "sarif", env=home(), status=1).stdout)
    assert len(sarif["runs"][0]["results"]) == 1
    assert run("--user", "--format", "github", env=home(), status=1).stdout.startswith("::")
    run("--user", "--fix", env=home(), status=0)
    assert '"args"' in path.read_text()
