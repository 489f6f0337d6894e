"""What is written from the programs' tables is current, and the code reads what the tables have."""

import re
import sys

import pytest
from support import BUILD, ROOT

sys.path.insert(0, str(ROOT / "tools"))
import generate  # noqa: E402
import tables  # noqa: E402

FILES = dict(generate.files(BUILD))
SOURCES = {"mcp-lint": ["lint/cli", "lint/src/session"], "mcp-client": ["client/cli"]}


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_no_copy_is_stale(path):
    assert path.read_text() == FILES[path], "run ./dev generate"


@pytest.mark.parametrize("describer", (BUILD / "tools").glob("describe-*"), ids=lambda p: p.name)
def test_each_row_has_a_handler_and_each_handler_a_row(describer):
    program = tables.read(describer)
    rows = {o.name for part in [program, *program.commands] for o in part.options}
    code = "".join(p.read_text() for f in SOURCES[program.name] for p in (ROOT / f).glob("*.c"))
    read = set(re.findall(r'[,(]\s*"(--[a-z-]+)"[,)]', code))
    passed_on = set(re.findall(r'\{"(--[a-z-]+)",(?:(?!\{"--).)*?\.tag', code, re.DOTALL))
    without_effect = set(re.findall(r'\{"(--\w+)", [^,]+, "changes nothing', code))
    assert read | passed_on | without_effect == rows
