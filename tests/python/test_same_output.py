"""On every real dump, another system's build says what this system's does."""

import itertools
import subprocess

import pytest
from support import BUILD, ENVIRONMENT, PROGRAM, SHARED, TARGET, needs_shared
from targets import TARGETS

NATIVE = BUILD / "bin" / "mcp-lint"
FOLDER = SHARED / "data" / "servers"
DUMPS = sorted(path.name for path in FOLDER.glob("*.json"))

# A command line on Windows ends at 32,767 characters.
BATCHES = [DUMPS[start : start + 400] for start in range(0, len(DUMPS), 400)]

pytestmark = [needs_shared, pytest.mark.skipif(not TARGET, reason="./dev ports runs them")]


def assert_same(*args):
    ours, native = (
        subprocess.run([program, *args], cwd=FOLDER, env=ENVIRONMENT, capture_output=True)
        for program in (PROGRAM, NATIVE)
    )
    assert native.returncode in (0, 1) and (native.stdout or args[0] == "diff"), native.stderr
    for stream in ("stderr", "stdout"):
        lines = (getattr(result, stream).split(b"\n") for result in (ours, native))
        for ours_line, native_line in itertools.zip_longest(*lines):
            assert ours_line == native_line, args[:4]
    assert ours.returncode == native.returncode, args[:4]


@pytest.mark.parametrize("form", ["text", "json", "sarif", "github"])
def test_linting(form):
    for batch in BATCHES:
        assert_same("--no-env", "--format", form, *batch)


@pytest.mark.parametrize("target", TARGETS)
def test_linting_for_a_provider(target):
    for batch in BATCHES:
        assert_same("--no-env", "--target", target, *batch)


@pytest.mark.parametrize("target", ["basic", *TARGETS])
def test_normalizing(target):
    for batch in BATCHES:
        assert_same("normalize", "--target", target, *batch)


@pytest.mark.parametrize("command", ["tools", "fingerprint"])
def test_describing(command):
    for dump in DUMPS:
        assert_same(command, dump)


def test_comparing():
    for old, new in zip(DUMPS, DUMPS[1:]):
        assert_same("diff", old, new)
