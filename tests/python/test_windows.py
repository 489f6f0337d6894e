"""Backslashes, drives, PATHEXT and batch files, on Windows or under Wine."""

import json
import os
import re
import subprocess
from pathlib import Path
from urllib.parse import quote

import pytest
from support import (
    ENVIRONMENT,
    PROGRAM,
    TARGET,
    WINDOWS_PROGRAM,
    lint,
    rules_of,
    run,
    run_json,
    write,
)

pytestmark = pytest.mark.skipif(TARGET != "x86_64-windows", reason="./dev ports runs them")

BAD = "mcp_servers:\n  a:\n    command: a\n    trust: untrustd\n"
LENIENT = "overrides:\n  - files: ['app/sub/*.yaml']\n    severities: {wrong-value: note}\n"


def on_windows(path):
    """Wine shows this system's files as the drive Z."""
    whole = Path(path).resolve()
    return str(whole) if os.name == "nt" else "Z:" + str(whole).replace("/", "\\")


def with_path(*folders, **more):
    value = ";".join(folders)
    return {"PATH" if os.name == "nt" else "WINEPATH": value, **more}


def spellings():
    whole = on_windows("app/sub/config.yaml")
    return [
        r"app\sub\config.yaml",
        r".\app/sub\..\sub\config.yaml",
        whole,
        whole.replace("\\", "/"),
        whole[0].swapcase() + whole[1:],
        whole[2:],
        whole[:2] + r"app\sub\config.yaml",
        "\\\\?\\" + whole,
    ]


def test_each_spelling_of_a_path_finds_the_settings_and_is_reported_as_given():
    write("app/sub/config.yaml", BAD)
    write(".mcp-lint.yaml", LENIENT)
    found = run_json("--no-env", *spellings(), status=0)["diagnostics"]
    assert [(d["file"], d["severity"]) for d in found] == [(s, "note") for s in spellings()]


def test_a_walk_gives_slashes():
    write("app/sub/config.yaml", BAD)
    for folder in ("app\\", ".\\", on_windows("app")):
        (found,) = run_json("--no-env", folder)["diagnostics"]
        assert found["file"].endswith("app/sub/config.yaml") and "\\" not in found["file"]


def test_the_env_file_beside_a_config_is_read():
    write("app/.env", "VALUE='a '\n")
    write("app/config.yaml", "mcp_servers:\n  a:\n    command: a\n    env: {A: '${VALUE}'}\n")
    assert rules_of(run_json(r"app\config.yaml")["diagnostics"]) == ["hidden-whitespace"]


def uris_of(*args, **options):
    log = json.loads(run("--no-env", "--format", "sarif", *args, **options).stdout)
    places = [result["locations"][0]["physicalLocation"] for result in log["runs"][0]["results"]]
    return [place["artifactLocation"]["uri"] for place in places]


def test_sarif_and_github_name_files_with_slashes():
    write("app/sub/config.yaml", BAD)
    plain = [name for name in spellings() if ".." not in name]
    assert uris_of(*plain) == ["app/sub/config.yaml"] * len(plain)
    annotations = run("--no-env", "--format", "github", *plain).stdout
    assert annotations.count("file=app/sub/config.yaml,") == len(plain)


def test_sarif_gives_a_file_uri_for_a_path_outside():
    outside = on_windows(write("é #1/config.yaml", BAD))
    Path("here").mkdir()
    assert uris_of(outside, cwd="here") == ["file:///" + quote(outside.replace("\\", "/"), "/:")]


@pytest.mark.parametrize(
    ("command", "extensions", "is_found"),
    [
        ("tool", "", True),
        ("TOOL.CMD", "", True),
        ("tool", ".EXE", False),
        ("python3.11", "", True),
        ("script", "", False),
        ("other", ".EXE;.PY", True),
        (r"my bin\tool", "", True),
        (r"my bin\none", "", False),
        ("none", "", False),
    ],
)
def test_a_command_is_looked_for_with_pathext(command, extensions, is_found):
    for name in ("tool", "tool.cmd", "python3.11.exe", "script", "other.py"):
        write(f"my bin/{name}", "")
    env = with_path(r"C:\nowhere", f'"{on_windows("my bin")}"')
    # Wine sets PATHEXT itself.
    values = write("values", f"PATHEXT={extensions}\n")
    config = {"mcp_servers": {"a": {"command": command}}}
    found = rules_of(lint(config, "--check-env", "--env-file", values, env=env))
    assert ("missing-command" not in found) == is_found


def test_a_drives_path_is_checked():
    for cwd, rules in [(on_windows("."), []), (on_windows("missing"), ["missing-path"])]:
        config = {"mcpServers": {"a": {"command": "cmd", "cwd": cwd}}}
        env = with_path(r"C:\Windows\System32")
        found = lint(config, "--check-env", name=".gemini/settings.json", env=env)
        assert [rule for rule in rules_of(found) if rule.startswith("missing")] == rules


def test_names_that_differ_in_case_are_one_output():
    write("tools.json", {"tools": []})
    run("normalize", "tools.json", "-o", "out.json", "--report", "OUT.JSON", status=2)


def test_nul_takes_an_output():
    write("tools.json", {"tools": []})
    assert run("normalize", "tools.json", "-o", "NUL", status=0).stdout == ""
    assert os.listdir() == ["tools.json"]


def fuzz(*command, **options):
    return run("fuzz", "--seed", 1, "--count", 3, "--timeout", 20, "--", *command, **options)


def test_fuzz_passes_each_word_to_a_program_as_it_is():
    program = on_windows(WINDOWS_PROGRAM).removesuffix(".exe")
    fuzz(program, "normalize", "-", status=0)
    word = 'a "b" \\" ü\\'
    assert word in fuzz(program, "normalize", word, status=1).stdout


def test_fuzz_runs_a_batch_file_from_path_and_not_from_the_working_directory():
    write("my bin/tool.cmd", f'@"{on_windows(WINDOWS_PROGRAM)}" %1 -\r\n')
    write("tool.cmd", "@exit 3\r\n")
    env = with_path(on_windows("my bin"))
    fuzz("tool", "normalize", env=env, status=0)
    assert "No such file" in fuzz("tool", status=2).stderr
    assert "status 3" in fuzz(r".\tool", status=1).stdout
    for word in ("%PATH%", '"&echo'):
        assert "Invalid argument" in fuzz("tool", word, env=env, status=2).stderr


def test_fuzz_ends_a_command_that_hangs():
    write("hang.cmd", "@echo off\r\n:again\r\ngoto again\r\n")
    found = run("fuzz", "--seed", 1, "--count", 1, "--timeout", 0.2, "--", r".\hang", status=1)
    assert "hang" in found.stdout


def test_fuzz_tells_a_crash_and_shows_the_last_words():
    write("crash.cmd", "@echo first>&2\r\n@echo last>&2\r\n@exit -1073741819\r\n")
    found = run("fuzz", "--format", "json", "--count", 1, "--timeout", 20, "--", r".\crash")
    (failure,) = json.loads(found.stdout)["failures"]
    assert (failure["kind"], failure["stderr"]) == ("crash", "last")
    assert "signal 11" in failure["message"]


def test_git_is_asked_what_it_ignores():
    write("app/config.yaml", BAD)
    write("ignored/config.yaml", BAD)
    write("bin/answer", "ignored/\0")
    write("bin/git.cmd", '@type "%~dp0answer"\r\n')
    found = run_json("--no-env", "--skip-ignored", ".", env=with_path(on_windows("bin")))
    assert [d["file"] for d in found["diagnostics"]] == ["app/config.yaml"]


@pytest.mark.skipif(os.name == "nt", reason="it needs a POSIX terminal")
@pytest.mark.parametrize("no_colour", ["", "1"])
def test_a_console_gets_colour_and_utf8(no_colour):
    write("é日.yaml", BAD)
    ours, theirs = os.openpty()
    env = {**ENVIRONMENT, "NO_COLOR": no_colour}
    subprocess.run([PROGRAM, "é日.yaml"], env=env, stdin=theirs, stdout=theirs, timeout=60)
    shown = re.sub(r"\x1b\[\?25[hl]", "", os.read(ours, 1 << 16).decode())
    assert "é日.yaml" in shown and bool(re.search(r"31m", shown)) != bool(no_colour)
