"""Writes what follows from the programs' tables: the completions, the man pages' lists of options
and commands, the hooks' pattern for files, and the settings' schema.

Usage: generate.py BUILD_DIR"""

import re
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

import settings_schema
import tables
from tables import Option, Program

import completions

ROOT = Path(__file__).resolve().parents[1]
MAN_START = '.\\" From here to EXIT STATUS, tools/generate.py writes this page.\n'


def roff(text: str) -> list[str]:
    lines = textwrap.wrap(text.replace("-", "\\-"), 78, break_on_hyphens=False)
    return ["\\&" * line.startswith((".", "'")) + line for line in lines]


def man_options(options: list[Option], has_titles: bool) -> Iterator[str]:
    for option in options:
        if has_titles and option.title:
            yield f".SS {option.title}"
        names = ", ".join(f"\\fB{word}\\fR" for word in option.spellings)
        yield ".TP"
        yield (names + f" \\fI{option.value}\\fR" * bool(option.value)).replace("-", "\\-")
        yield from roff(f"{option.help[0].upper()}{option.help[1:]}.")


def man_lists(program: Program) -> Iterator[str]:
    own = program.plain.options if program.plain else []
    yield ".SH OPTIONS"
    yield from man_options(program.standard + own + program.options, has_titles=True)
    yield ".SH COMMANDS"
    for command in program.named:
        operands = command.operands.replace("\n", " | ").replace("-", "\\-")
        yield f".SS {command.name}" + f" \\fI{operands}\\fR" * bool(operands)
        yield from roff(command.description)
        yield from man_options(command.options, has_titles=False)


def man_page(program: Program, old: str) -> str:
    start, end = old.index(MAN_START) + len(MAN_START), old.index(".SH EXIT STATUS")
    return old[:start] + "".join(f"{line}\n" for line in man_lists(program)) + old[end:]


def hooks(program: Program, old: str) -> str:
    needed = [p for p in program.places if not any(p.endswith(f"/{q}") for q in program.places)]
    choices = "\n      | ".join(
        re.escape(p).replace("\\*", "[^/]+") for p in sorted({*needed, ".mcp-lint.yaml"})
    )
    pattern = f"    (?x)(^|/)(\n      {choices}\n    )$\n"
    return re.sub(r"(?<=  files: \|\n)(    .*\n)+", lambda _: pattern, old)


def files(build: Path) -> Iterator[tuple[Path, str]]:
    """Each file for the programs that were built, with what it should hold."""
    for describer in sorted((build / "tools").glob("describe-*")):
        program = tables.read(describer)
        yield ROOT / f"completions/{program.name}.bash", completions.bash(program)
        yield ROOT / f"completions/_{program.name}", completions.zsh(program)
        yield ROOT / f"completions/{program.name}.fish", completions.fish(program)
        page = ROOT / f"docs/man/{program.name}.1"
        yield page, man_page(program, page.read_text())
        if program.name == "mcp-lint":
            yield ROOT / "docs/mcp-lint.schema.json", settings_schema.text(program)
            manifest = ROOT / ".pre-commit-hooks.yaml"
            yield manifest, hooks(program, manifest.read_text())


if __name__ == "__main__":
    for path, text in files(Path(sys.argv[1])):
        path.write_text(text)
