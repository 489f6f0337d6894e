"""Real pre-commit installs each hook from a git URL, and it guards real commits."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from support import PROGRAM, ROOT, write

pytestmark = pytest.mark.skipif(not shutil.which("pre-commit"), reason="pre-commit is missing")

BAD = "mcp_servers:\n  a:\n    command: a\n    trust: ful\n"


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


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The work tree as a repository of its own, so that uncommitted changes are tested too."""
    copy = tmp_path_factory.mktemp("hooks") / "repository"
    shutil.copytree(
        ROOT,
        copy,
        ignore=lambda folder, names: [
            n for n in names if n == ".git" or (Path(folder, n).is_dir() and n.startswith("build"))
        ],
    )
    result = shell("git init -q && git add -A && git commit -qm all && git rev-parse HEAD", copy)
    assert result.returncode == 0, result.stdout
    return copy.as_uri(), result.stdout.split()[-1]


@pytest.mark.parametrize("hook", ["mcp-lint", "mcp-lint-system"])
def test_the_hook_stops_a_bad_config_and_passes_a_good_one(hook, repository, tmp_path):
    url, revision = repository
    env = {"PRE_COMMIT_HOME": str(tmp_path / "cache"), "PIP_NO_INDEX": "1"}
    if hook == "mcp-lint-system":
        env["PATH"] = f"{PROGRAM.parent}:{os.environ['PATH']}"
    write(
        "user/.pre-commit-config.yaml",
        f"repos: [{{repo: '{url}', rev: '{revision}', hooks: [{{id: {hook}}}]}}]",
    )
    write("user/home/config.yaml", BAD)
    write("user/myconfig.yaml", BAD)
    write("user/config.yaml.bak", BAD)

    stopped = shell(
        "git init -q && pre-commit install && git add -A && git commit -m a", "user", **env
    )
    assert stopped.returncode == 1 and "home/config.yaml:4:12: error" in stopped.stdout, (
        stopped.stdout
    )
    write("user/home/config.yaml", BAD.replace("ful", "full"))
    passed = shell("git add -A && git commit -m a", "user", **env)
    assert passed.returncode == 0 and "Passed" in passed.stdout, passed.stdout


@pytest.mark.parametrize(
    "hook",
    yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text()),
    ids=lambda hook: hook["id"],
)
def test_the_hook_matches_each_clients_files_and_no_others(hook):
    cases = ROOT / "tests/cases/dialects"
    names = [str(p.relative_to(cases)) for p in cases.glob("*/**/*") if p.is_file()]
    names += [".claude.json", "opencode.jsonc", "mcp_settings.json", ".continue/mcpServers/a.json"]
    others = [
        "settings.json",
        ".vscode/settings.json",
        "config.toml",
        "my.mcp.json",
        "authorized/settings.json",
    ]
    assert [n for n in names if not re.search(hook["files"], n)] == []
    assert [n for n in others + [f"{n}.bak" for n in names] if re.search(hook["files"], n)] == []


def test_the_build_names_missing_packages(tmp_path):
    backend = f"{sys.executable} -B -c 'import build_backend; build_backend.build_wheel(\".\")'"
    no_tools = shell(backend, ROOT / "hooks", PATH=str(tmp_path))
    assert no_tools.returncode == 1 and "apt-get install cmake make gcc" in no_tools.stdout
    hidden = f"-DCMAKE_FIND_ROOT_PATH={tmp_path} -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY"
    no_headers = shell(f"cmake -S '{ROOT}' -B build {hidden}", tmp_path)
    assert (
        no_headers.returncode == 1
        and "libjansson-dev libyaml-dev libfyaml-dev" in no_headers.stdout
    )
