"""What each system does in its own way. These need only Python, so every system can run them."""

import json
import os
from pathlib import Path

import pytest
from support import lint, rules_of, run, run_json, write

BAD = "mcp_servers:\n  a:\n    command: a\n    timout: 5\n"
FIXED = BAD.replace("timout", "timeout")
DUMP = {"tools": [{"name": "t", "description": "é\x1a日本", "inputSchema": {"properties": {}}}]}


def files_of(*args):
    return [d["file"] for d in run_json("--no-env", *args)["diagnostics"]]


def test_names_beyond_ascii_are_found_named_and_fixed():
    path = write("grüße/日本語 🙂/config.yaml", BAD)
    assert files_of(".") == files_of(path.as_posix()) == [path.as_posix()]
    run("--no-env", "--fix", "grüße", status=0)
    assert path.read_text() == FIXED
    assert os.listdir(path.parent) == ["config.yaml"]


def test_a_path_longer_than_260_characters_is_walked_and_fixed():
    path = write(Path(*["d" * 40] * 8, "config.yaml"), BAD)
    write(path.with_name(".mcp-lint.yaml"), "severities: {unknown-key: note}\n")
    assert [d["severity"] for d in run_json("--no-env", ".")["diagnostics"]] == ["note"]
    run("--no-env", "--fix", ".", status=0)
    assert path.read_text() == FIXED


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_standard_streams_change_no_byte(line_end):
    text = json.dumps({"tools": [{"name": "é", "inputSchema": {"type": "string"}}]}, indent=1)
    text = text.replace("\n", line_end) + line_end
    assert run("normalize", "--only", "definitions", "-", stdin=text, status=0).stdout == text


def test_control_z_does_not_end_the_input():
    found = run("--no-env", "--dialect", "claude-code", "-", stdin='{"mcpServers": {}}\x1a')
    assert "[syntax]" in found.stdout


def test_a_variable_beyond_ascii_arrives_whole():
    config = "mcp_servers:\n  a:\n    command: a\n    env: {A: '${VALUE}'}\n"
    (finding,) = lint(config, env={"VALUE": "é\u2003"})
    assert "U+2003" in finding["message"]


def test_the_alias_of_env_file_reads_the_file():
    config = "mcp_servers:\n  a:\n    command: a\n    env: {A: '${VALUE}'}\n"
    write("values", "VALUE='a '\n")
    assert rules_of(lint(config, "--no-env", "--dotenv", "values")) == ["hidden-whitespace"]
    assert "cannot read missing" in run("--dotenv=missing", "config.yaml", status=2).stderr


def test_two_names_of_one_file_are_told_from_two_files():
    write("tools.json", DUMP)
    run("normalize", "tools.json", "-o", "a.json", "--report", "b.json", status=0)
    run("normalize", "tools.json", "-o", "a.json", "--report", "b.json", status=0)
    os.link("a.json", "linked.json")
    for output, report in [("a.json", "linked.json"), ("new.json", "./new.json")]:
        run("normalize", "tools.json", "-o", output, "--report", report, status=2)
    assert not Path("new.json").exists()


def test_a_file_with_two_names_keeps_both():
    os.link(write("config.yaml", BAD), "other")
    run("--no-env", "--fix", "config.yaml", status=0)
    assert Path("other").read_text() == FIXED


def test_the_deepest_input_fits_the_stack():
    schema = {"type": "string"}
    for _ in range(125):
        schema = {"anyOf": [schema, {"type": "integer"}]}
    write("schema.json", schema)
    run("validate", "schema.json", write("value.json", "1.5"), status=1)
    write("deep.json", "[" * 100_000)
    assert "256" in run("normalize", "deep.json", status=1).stderr


def test_folders_are_made_for_fuzzed_dumps():
    run("fuzz", "--seed", 1, "--count", 2, "--emit", "a/ü/c/", status=0)
    assert len(os.listdir("a/ü/c")) == 2


def test_a_failed_read_names_its_cause():
    assert "No such file or directory" in run("missing/config.yaml", status=2).stderr
    assert "Is a directory" in run("normalize", ".", status=2).stderr
