"""What the command-line and comparison tests share."""

import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("MCP_BUILD_DIR", ROOT / "build" / "release"))
PROGRAM = Path(os.environ.get("MCP_LINT", BUILD / "bin" / "mcp-lint"))
# The system that PROGRAM was built for, where tests/ports has chosen it.
TARGET = os.environ.get("MCP_LINT_TARGET")
WINDOWS_PROGRAM = (
    PROGRAM if os.name == "nt" else ROOT / "build/cross/x86_64-windows/bin/mcp-lint.exe"
)
SHARED = ROOT.parent / "shared"
UPDATE = bool(os.environ.get("MCP_UPDATE"))

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason=f"{SHARED} is not there")

# A sanitizer's report must not pass for exit status 1.
ENVIRONMENT = {
    "PATH": os.pathsep.join(
        [str(PROGRAM.parent), os.environ["PATH"] if os.name == "nt" else "/usr/bin:/bin"]
    ),
    "HOME": "/nonexistent",
    "ASAN_OPTIONS": "exitcode=99",
    "UBSAN_OPTIONS": "exitcode=99",
    **{name: os.environ[name] for name in ["SYSTEMROOT"] if name in os.environ},
}


def run(*args, stdin="", env=None, status=(0, 1), **options):
    """`status` is the exit status, or those that may come. By default the program must have run."""
    result = subprocess.run(
        [PROGRAM, *map(str, args)],
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        capture_output=True,
        env={**ENVIRONMENT, **(env or {})},
        timeout=120,
        **options,
    )
    result.stdout, result.stderr = result.stdout.decode(), result.stderr.decode()
    assert result.returncode in (status if isinstance(status, tuple) else (status,)), result
    return result


def run_json(*args, **options):
    return json.loads(run(*args, "--format", "json", **options).stdout)


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    if not isinstance(content, (str, bytes)):
        content = json.dumps(content)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def lint(content, *args, name="config.yaml", **options):
    return run_json(*args, write(name, content), **options)["diagnostics"]


def rules_of(diagnostics):
    return [d["rule"] for d in diagnostics]


def probe(mode, inputs):
    result = subprocess.run(
        [BUILD / "tests" / "probe", mode],
        input=json.dumps(inputs).encode(),
        capture_output=True,
        check=True,
    )
    answers = [json.loads(line) for line in result.stdout.splitlines()]
    assert len(answers) == len(inputs)
    return answers


def assert_golden(path, actual):
    """With MCP_UPDATE=1 the file is rewritten instead."""
    if UPDATE:
        path.write_text(actual)
    assert actual == path.read_text()
