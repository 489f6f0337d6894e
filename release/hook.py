"""Makes the git repository from which pre-commit and GitHub Actions take a built linter."""

from __future__ import annotations

import os
import subprocess
from pathlib import Path

from distributions import TIME, read_files, under, write_folder
from targets import NATIVE, ROOT

PYPROJECT = """\
[build-system]
requires = []
build-backend = "hook_backend"
backend-path = ["hooks"]
"""

README = """\
# mcp-lint {version}, built

`./dev release` made this repository from the sources of mcp-lint. It holds the program for Linux,
macOS and Windows, so its hook installs with no compiler and no download.

```yaml
repos:
  - repo: <this repository's git URL>
    rev: v{version}
    hooks:
      - id: mcp-lint
```

It is a GitHub action too. Each folder of `programs` has the licence notices of its program.
"""


def hook_definitions() -> bytes:
    """Without the hook for Docker, whose image is built from the sources."""
    hooks = (ROOT / ".pre-commit-hooks.yaml").read_text().strip().split("\n\n")
    kept = "\n\n".join(hook for hook in hooks if "language: docker_image" not in hook)
    return f"{kept}\n".encode()


def files_of(version: str) -> dict[str, bytes]:
    files = {
        **read_files(ROOT, "LICENSE", "action.yml", "hooks/distributions.py", "hooks/action.sh"),
        **under("hooks", read_files(ROOT / "release", "hook_backend.py")),
        ".gitattributes": b"* -text\n",
        ".pre-commit-hooks.yaml": hook_definitions(),
        "README.md": README.format(version=version).encode(),
        "VERSION": f"{version}\n".encode(),
        "pyproject.toml": PYPROJECT.encode(),
    }
    for target in NATIVE:
        files.update(under(f"programs/{target.name}", target.shipped_files()))
    return files


def commit_and_tag(folder: Path, version: str) -> None:
    """Neither the time nor the user's settings reach the commit, so its hash is always the same."""
    date = f"{os.environ.get('SOURCE_DATE_EPOCH', TIME)} +0000"
    identity = {"NAME": "mcp-lint release", "EMAIL": "", "DATE": date}
    env = {
        "PATH": os.environ["PATH"],
        "GIT_CONFIG_NOSYSTEM": "1",
        **{f"GIT_{who}_{k}": v for who in ("AUTHOR", "COMMITTER") for k, v in identity.items()},
    }

    def git(*words: str) -> None:
        command = ["git", "-c", "core.logAllRefUpdates=false", *words]
        subprocess.run(command, cwd=folder, env=env, check=True)

    git("init", "--quiet", "--template=", "--initial-branch=main")
    git("add", "--all")
    git("commit", "--quiet", "--message", f"Release {version}")
    git("tag", "--annotate", "--message", f"Release {version}", f"v{version}")
    # An index made from the files would hold their times.
    git("read-tree", "HEAD")


def write_hook(folder: Path, version: str) -> None:
    write_folder(folder, files_of(version))
    commit_and_tag(folder, version)
