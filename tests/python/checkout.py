"""For the tests that install the project as a stranger would."""

import os
import shutil
import subprocess
from pathlib import Path

from support import ROOT

REQUIRED_HEADERS = ["jansson.h", "yaml.h", "pcre2.h", "nettle", "sha2.h"]


def shell(command, cwd, **env):
    identity = {
        f"GIT_{who}_{what}": "test" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")
    }
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("GIT_")}
    return subprocess.run(
        command,
        shell=True,
        cwd=cwd,
        env={**inherited, **identity, "GIT_CONFIG_GLOBAL": os.devnull, **env},
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )


def commit_work_tree(copy):
    """As a repository of its own, so that uncommitted changes are tested too. Returns its head."""
    shutil.copytree(
        ROOT,
        copy,
        ignore=lambda folder, names: [
            n
            for n in names
            if n == ".git" or (Path(folder, n).is_dir() and n.startswith(("build", ".")))
        ],
    )
    result = shell("git init -q && git add -A && git commit -qm all && git rev-parse HEAD", copy)
    assert result.returncode == 0, result.stdout
    return result.stdout.split()[-1]


def build_settings(root=None, *optional_headers):
    """An environment for a quick build. Given an empty `root`, CMake finds only the headers that
    mcp-lint needs and those named."""
    arguments = "-DCMAKE_BUILD_TYPE=None"
    if root:
        (root / "usr/include").mkdir(parents=True)
        for header in [*(Path("/usr/include", h) for h in REQUIRED_HEADERS), *optional_headers]:
            link = root / header.relative_to("/")
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(header)
        arguments += f" -DCMAKE_FIND_ROOT_PATH={root} -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY"
    return {"CMAKE_ARGS": arguments, "PIP_NO_INDEX": "1", "PIP_NO_CACHE_DIR": "1"}
