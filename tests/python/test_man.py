"""The man pages against --help. That of mcp-client is in tests/client/test_cli_manual.py."""

import re
import shutil

import pytest
from installed import PROGRAMS, output
from support import BUILD, ROOT


def options_in(text):
    return set(re.findall(r"(?<![\w-])(?:--[a-z][a-z0-9-]*|-[a-zA-Z](?![\w-]))", text))


def page_of(program):
    """The text without examples, fonts and escapes."""
    source = (ROOT / f"docs/man/{program}.1").read_text().split(".SH EXAMPLES")[0]
    return re.sub(r"\\f[BIRP]", "", source).replace("\\-", "-")


def help_of(program, *command):
    return output(BUILD / "bin" / program, *command, "--help")


def commands_of(program):
    listing = help_of(program).partition("\nCommands:\n")[2].partition("\n\n")[0]
    return re.findall(r"^  ([a-z]+)", listing, re.MULTILINE)


@pytest.mark.parametrize("program", [p for p in PROGRAMS if p != "mcp-client"])
def test_the_page_has_the_programs_commands_and_options_and_no_others(program):
    page, commands = page_of(program), commands_of(program)
    assert bool(commands) == (program != "kanban-reconcile")
    sections = dict(re.findall(r"^\.SS ([a-z]+)(.*?)(?=^\.S[SH] )", page, re.MULTILINE | re.DOTALL))
    assert sorted(sections) == sorted(commands)

    general = page.partition(".SH OPTIONS")[2].partition("\n.SH ")[0]
    everywhere = options_in(help_of(program))
    assert "--help" in everywhere and everywhere - options_in(page) == set()
    for command in commands:
        own = options_in(help_of(program, command))
        assert own - options_in(sections[command] + general) == set(), command
        everywhere |= own
    assert options_in(page) - everywhere == set()


@pytest.mark.skipif(not shutil.which("mandoc"), reason="mandoc is missing")
def test_the_pages_are_well_formed():
    output("mandoc", "-T", "lint", "-W", "warning", *(ROOT / "docs/man").glob("*.1"))
