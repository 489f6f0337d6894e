"""`mcp-lint fuzz`, on commands with known faults and on our own normalizer."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import jsonschema
import pytest
from support import ENVIRONMENT, PROGRAM, ROOT, run, write

NAIVE = [sys.executable, "-SB", Path(__file__).with_name("naive_normalizer.py")]
PATIENT = ["--timeout", 100]


def failures(*command, options=("--count", 30, *PATIENT), status=1):
    report = run("fuzz", "--format", "json", *options, "--", *command, status=status).stdout
    return json.loads(report)["failures"]


def only_schema(failure):
    (tool,) = json.loads(Path(failure["file"]).read_text())["tools"]
    return tool["inputSchema"]


def when_it_has(word, action):
    """A command that is `cat` unless the dump holds the word."""
    return [
        "sh",
        "-c",
        f'read -r dump; case $dump in *{word}*) {action};; esac; printf "%s" "$dump"',
    ]


def emitted(folder, *options):
    run("fuzz", "--emit", folder, *options, status=0)
    return [path.read_text() for path in sorted(Path(folder).iterdir())]


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout
    return bool(state.strip()) and not state.strip().startswith("Z")


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_the_naive_normalizers_fault_is_found_and_shrunk():
    (failure,) = failures(*NAIVE, options=("--count", 15, "-o", "out/found", *PATIENT))
    assert failure["kind"] == "invalid-schema" and failure["file"].startswith("out/found/")
    assert only_schema(failure) == {"type": "object", "properties": {"properties": {}}}
    output = subprocess.check_output(NAIVE, input=Path(failure["file"]).read_bytes())
    with pytest.raises(jsonschema.SchemaError):
        jsonschema.Draft202012Validator.check_schema(json.loads(output)["tools"][0]["inputSchema"])


def test_our_normalizer_has_no_fault():
    seed = ROOT / "corpus/examples/tools.json"
    result = run("fuzz", "--count", 100, *PATIENT, seed, "--", PROGRAM, "normalize", "-", status=0)
    assert result.stdout == "100 dumps from seed 1, 0 failures\n" and not os.listdir()
    assert result.stderr == f"{seed}: warning: left out 1 of 3 tools, as not valid\n"


@pytest.mark.parametrize(
    "command, kind, message",
    [
        (when_it_has("oneOf", "kill -SEGV $$"), "crash", f"signal {signal.SIGSEGV.value}"),
        (when_it_has("oneOf", "exit 3"), "crash", "status 3"),
        (when_it_has("oneOf", "echo oops"), "bad-output", "not a dump"),
        (when_it_has("oneOf", "echo []; exit"), "lost-tool", "not in the output"),
        (["sed", 's/"minimum":0/"minimum":NaN/'], "bad-output", "not a dump"),
        (["sed", "s,#/definitions/,#/$defs/,g"], "invalid-schema", "no longer valid"),
        (["sed", 's/"limit":{/"size":{/'], "lost-parameter", "/limit"),
    ],
)
def test_each_kind_of_failure_is_reported_once_and_small(command, kind, message):
    (failure,) = [found for found in failures(*command) if found["kind"] == kind]
    assert message in failure["message"] and len(json.dumps(only_schema(failure))) < 160


def test_a_parameter_is_followed_through_references_and_arrays():
    item = {"type": "object", "properties": {"deep": {"type": "string"}}}
    rows = {"type": "array", "items": {"anyOf": [{"$ref": "#/$defs/Row"}, {"type": "null"}]}}
    schema = {"type": "object", "properties": {"rows": rows}, "$defs": {"Row": item}}
    seed = write("seed.json", [{"name": "a", "input_schema": schema}])
    script = r'/"rows":{"type":"array","items":{"anyOf":\[{"$ref":"#\/$defs\/Row"/s/"deep"/"x"/'
    found = failures("sed", script, options=("--count", 5, seed, *PATIENT))
    assert "tool `a` lost the parameter /rows/*/deep" in [failure["message"] for failure in found]


def test_a_name_that_providers_refuse_may_be_replaced():
    assert failures("sed", "s/first name/first_name/g; s/first%20name/first_name/g", status=0) == []


def test_a_hang_is_shrunk_and_leaves_nothing_running():
    command = when_it_has("'\"tools\"'", "sleep 600 & echo $! >>pids; wait")
    (failure,) = failures(*command, options=("--timeout", 0.3))
    assert failure["kind"] == "hang" and only_schema(failure) == {"type": "object"}
    wait_until(lambda: not any(map(is_running, read_pids().split())))


def read_pids():
    return Path("pids").read_text() if Path("pids").exists() else ""


def test_ending_the_fuzzer_ends_the_command():
    command = ["sh", "-c", "echo $$ >pids; exec sleep 600"]
    with subprocess.Popen([PROGRAM, "fuzz", "--timeout=600", "--", *command], env=ENVIRONMENT) as p:
        wait_until(read_pids)
        p.terminate()
    assert p.returncode == -signal.SIGTERM and not is_running(read_pids().strip())


def test_the_commands_last_words_are_shown_as_text():
    command = ["sh", "-c", r"printf 'first\n\033[2Jlast\n' >&2; exit 1"]
    output = run("fuzz", "--count", 1, *PATIENT, "--", *command, status=1).stdout
    assert "[2Jlast" in output and "first" not in output and "\033" not in output


def test_a_command_need_not_read_a_large_dump():
    tool = {"name": "a", "description": "x" * 300_000, "inputSchema": {"type": "object"}}
    options = ("--count", 3, write("seed.json", [tool]), *PATIENT)
    assert [failure["kind"] for failure in failures("true", options=options)] == ["bad-output"]
    assert failures("cat", options=options, status=0) == []


def test_emitted_dumps_are_valid_varied_and_set_by_the_seed():
    dumps = emitted("a", "--count", 100, "--seed", 7)
    assert len(set(dumps)) == 100 and dumps[:9] == emitted("b", "--count", 9, "--seed", 7)
    assert dumps[:9] != emitted("c", "--count", 9, "--seed", 8)
    for tool in (tool for dump in dumps for tool in json.loads(dump)["tools"]):
        schema = tool["inputSchema"]
        jsonschema.validators.validator_for(schema).check_schema(schema)
    run("--fail-on", "error", *Path("a").iterdir(), status=0)
    for shape in (
        '"$ref":"#/definitions/',
        '"prefixItems"',
        '"required":{',
        "18446744073709551615",
    ):
        assert any(shape in dump for dump in dumps), shape


def test_no_other_command_starts_a_process():
    sources = {
        path.relative_to(ROOT).as_posix(): path.read_text() for path in ROOT.glob("lint/**/*.c")
    }
    for function, files in {
        "posix_spawnp": {"lint/src/platform/posix/process.c"},
        "CreateProcess": {"lint/src/platform/windows/process.c"},
        "mcpl_run_process": {
            "lint/src/platform/git.c",
            "lint/src/platform/posix/process.c",
            "lint/src/platform/wasi/program.c",
            "lint/src/platform/windows/process.c",
            "lint/src/fuzz/command.c",
        },
        "mcpl_try_dump": {"lint/src/fuzz/command.c", "lint/cli/fuzz.c"},
    }.items():
        assert {name for name, text in sources.items() if function in text} == files


@pytest.mark.parametrize(
    "arguments, message",
    [
        ([], "needs a COMMAND"),
        (["--"], "needs a COMMAND"),
        (["--count", "0", "--", "cat"], "--count takes a whole number"),
        (["--seed", "18446744073709551616", "--", "cat"], "--seed takes a whole number"),
        (["--timeout", "nan", "--", "cat"], "--timeout takes"),
        (["--", "./missing"], "cannot run ./missing: No such file"),
        (["missing.json", "--", "cat"], "cannot read missing.json"),
        (["file", "--", "cat"], "file:1:1: error"),
        (["--emit", "file/below"], "cannot make the directory file/below"),
    ],
)
def test_what_cannot_run(arguments, message):
    write("file", "not a dump")
    assert message in run("fuzz", *arguments, status=2).stderr
