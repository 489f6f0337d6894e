"""The static linter, the .deb, and the hook that runs the Dockerfile's image."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest
import yaml
from installed import LIBDIR, LIBRARIES, PROGRAMS, VERSION, dynamic_entries, output
from support import BUILD, PROGRAM, ROOT, write

EXAMPLES = ROOT / "corpus/examples"


def needs(*programs):
    missing = [program for program in programs if not shutil.which(program)]
    return pytest.mark.skipif(bool(missing), reason=f"{missing} are missing")


@pytest.fixture(scope="module")
def static_linter():
    output("cmake", "--build", BUILD, "--target", "mcp-lint-static", env=dict(os.environ))
    return BUILD / "static" / "mcp-lint"


def test_the_static_linter_needs_no_other_file_and_works_alike(static_linter):
    assert dynamic_entries(static_linter, "NEEDED") == []
    assert "INTERP" not in output("readelf", "-l", static_linter)
    for status, *args in (
        (1, "config.yaml", write("broken/.mcp.json", "{").absolute()),
        (0, "normalize", "--target", "gemini", "tools.json"),
        (0, "fingerprint", "tools.json"),
    ):
        static, usual = (
            output(program, *args, status=status, cwd=EXAMPLES)
            for program in (static_linter, PROGRAM)
        )
        assert static == usual != ""


def test_no_program_holds_code_under_the_gpl_or_the_lgpl(static_linter):
    assert not re.search(rb"nettle|fyaml|GLIBC", static_linter.read_bytes())
    assert "musl" in static_linter.with_name("THIRD-PARTY-NOTICES.txt").read_text()
    assert not re.search(r" (fy|nettle)_", output("nm", "--defined-only", PROGRAM))


@needs("dpkg-deb", "dpkg-shlibdeps", "file")
def test_the_deb_holds_the_installation_and_names_its_dependencies():
    output("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", Path.cwd())
    (deb,) = Path().glob(f"mcp-tools_{VERSION}_*.deb")
    depends = re.findall(r"(?:^|, )(\S+)", output("dpkg-deb", "--field", deb, "Depends"))
    assert {"libjansson4", "libfyaml0"} <= set(depends) and "mcp-tools" not in depends
    assert ("libcurl4" in depends) == ("mcpclient" in LIBRARIES)
    listing = [line.split() for line in output("dpkg-deb", "--contents", deb).splitlines()]
    assert {owner for _, owner, *_ in listing} == {"root/root"}

    output("dpkg-deb", "--raw-extract", deb, "root")
    assert sorted(path.name for path in Path("root").iterdir()) == ["DEBIAN", "usr"]
    assert "ldconfig" in Path("root/DEBIAN/postinst").read_text()
    for name in LIBRARIES:
        assert Path("root/usr", LIBDIR, f"lib{name}.so.0").is_file()
    for name in PROGRAMS:
        assert output(f"root/usr/bin/{name}", "--version") == f"{name} {VERSION}\n"


@needs("pre-commit")
def test_the_docker_hook_runs_the_dockerfiles_image_and_never_pulls_one(static_linter):
    """No engine is run: this `docker` notes its arguments, and runs the image's one program."""
    image = re.search(r"docker build -t (\S+) \.", (ROOT / "Dockerfile").read_text())[1]
    write(
        "bin/docker",
        f"""#!/bin/sh
        [ "$1" = run ] || exit 1
        while [ "$1" != {image} ]; do echo "$1" >>options; shift; done
        shift
        exec '{static_linter}' "$@"
        """,
    ).chmod(0o755)
    hooks = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    hooks = [hook for hook in hooks if hook["language"] == "docker_image"]
    write(".pre-commit-config.yaml", json.dumps({"repos": [{"repo": "local", "hooks": hooks}]}))
    shutil.copy(EXAMPLES / "config.yaml", ".")
    output("git", "init")
    env = {"PATH": f"{Path('bin').absolute()}:/usr/bin:/bin", "PRE_COMMIT_HOME": "cache"}
    found = output(shutil.which("pre-commit"), "run", "--files", "config.yaml", status=1, env=env)
    assert "config.yaml:7:12: error" in found
    assert {"--pull=never", "--network=none"} <= set(Path("options").read_text().split())
