"""The library as its users get it: the guide's programs, and what the binaries link and export."""

import re
import subprocess

import pytest
from support import BUILD, PROGRAM, ROOT, write

LIBRARY = BUILD / "lib" / "libmcpschema.so"
GUIDE = (ROOT / "docs/library.md").read_text()
EXAMPLES = re.findall(r"```c\n(.*?)```\n\n```text\n(.*?)```", GUIDE, re.DOTALL)


def output(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def test_every_program_in_the_guide_has_its_output():
    assert len(EXAMPLES) == GUIDE.count("```c\n") > 0


@pytest.mark.parametrize("source, expected", EXAMPLES, ids=range(len(EXAMPLES)))
def test_the_guides_programs_run_against_the_shared_library(source, expected):
    flags = ["-std=c11", "-Wall", "-Wextra", "-Werror", f"-I{ROOT}/libschema/include"]
    output(
        "cc", *flags, write("main.c", source), LIBRARY, "-ljansson", f"-Wl,-rpath,{LIBRARY.parent}"
    )
    assert output("./a.out") == expected


def test_the_library_exports_its_headers_and_nothing_else():
    headers = "".join(path.read_text() for path in (ROOT / "libschema/include").rglob("*.h"))
    exported = {
        line.split()[-1] for line in output("nm", "-D", "--defined-only", LIBRARY).splitlines()
    }
    assert exported == set(re.findall(r"^MCPS_API[^(]*?(mcps_\w+)\(", headers, re.MULTILINE))


@pytest.mark.parametrize(
    "binary, banned",
    [
        (LIBRARY, r"f?open(64)?|getenv|time|clock_gettime|setlocale|f?printf|abort|exit"),
        (PROGRAM, r"socket|connect|getaddrinfo|fork|exec[lv]p?e?|posix_spawn|system|popen"),
    ],
)
def test_what_is_never_called(binary, banned):
    called = re.findall(r" U (\w+)", output("nm", "-D", "--undefined-only", binary))
    assert "memchr" in called and [name for name in called if re.fullmatch(banned, name)] == []
