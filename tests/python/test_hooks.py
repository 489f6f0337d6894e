"""Real pre-commit installs each hook from a git URL, and it guards real commits."""

import importlib
import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest
import yaml
from checkout import build_settings, commit_work_tree, shell
from support import PROGRAM, ROOT, run, write

pytestmark = pytest.mark.skipif(not shutil.which("pre-commit"), reason="pre-commit is missing")

BAD = "mcp_servers:\n  a:\n    command: a\n    trust: ful\n"


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    copy = tmp_path_factory.mktemp("hooks") / "repository"
    return copy.as_uri(), commit_work_tree(copy)


@pytest.fixture(scope="module")
def machine(tmp_path_factory):
    """One cache of pre-commit, so that the linter is built once. The headers of Python, libfyaml,
    libuv, libcurl and cmocka are out of CMake's sight."""
    folder = tmp_path_factory.mktemp("machine")
    return {"PRE_COMMIT_HOME": str(folder / "cache"), **build_settings(folder / "root")}


def configure_hooks(repository, *names):
    url, revision = repository
    hooks = [{"id": name} for name in names]
    write(
        "user/.pre-commit-config.yaml", {"repos": [{"repo": url, "rev": revision, "hooks": hooks}]}
    )


@pytest.mark.parametrize("hook", ["mcp-lint", "mcp-lint-system"])
def test_the_hook_stops_a_bad_config_and_passes_a_good_one(hook, repository, machine):
    env = dict(machine)
    if hook == "mcp-lint-system":
        env["PATH"] = f"{PROGRAM.parent}:{os.environ['PATH']}"
    configure_hooks(repository, hook)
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
    if hook == "mcp-lint":
        (python,) = Path(env["PRE_COMMIT_HOME"]).glob("*/py_env*/bin/python")
        assert "apt-get install python3-dev" in shell(f"{python} -c 'import mcpschema'", "/").stdout


def test_a_team_adopts_the_hooks(repository, machine):
    def commit(status):
        result = shell("git add -A && git commit -m a", "user", **machine)
        assert result.returncode == status, result.stdout
        return result.stdout

    def npx(package):
        return {"command": "npx", "args": ["-y", package]}

    def save(**servers):
        write("user/.mcp.json", json.dumps({"mcpServers": servers}, indent=2))

    # An old repository, in which a one-line edit fails on an old finding.
    old = {"command": "old-mcp", "evn": {"MODE": "fast"}}
    save(old=old, notes=npx("@example/notes@1.0.0"))
    cursor = write(
        "user/.cursor/mcp.json", '{\n\t"mcpServers": {\n\t\t"own": {"command": "own"}\n\t}\n}\n'
    )
    assert shell("git init -q && git add -A && git commit -m a", "user").returncode == 0
    configure_hooks(repository, "mcp-lint")
    assert shell("pre-commit install", "user", **machine).returncode == 0
    save(old=old, notes=npx("@example/notes@1.0.1"))
    assert "did you mean `env`" in commit(1)

    # A baseline passes that edit, and one that moves the finding.
    run("--no-env", "--write-baseline", ".mcp-lint-baseline.json", ".", cwd="user", status=0)
    settings = {"baseline": ".mcp-lint-baseline.json"}
    write("user/.mcp-lint.yaml", yaml.safe_dump(settings))
    commit(0)
    save(notes=npx("@example/notes@1.1.0"), old=old)
    assert "Passed" in commit(0)

    # The same mistake in another server is new.
    save(notes={**npx("@example/notes@1.1.0"), "evn": {"MODE": "fast"}}, old=old)
    said = commit(1)
    assert "notes.evn" in said and "old.evn" not in said

    # The organisation's policy, from a file outside the repository.
    write("org/mcp-lint.yaml", "policy: {allow: {packages: ['@example/*']}}")
    settings["extends"] = "../org/mcp-lint.yaml"
    write("user/.mcp-lint.yaml", yaml.safe_dump(settings))
    save(notes=npx("left-pad@1.3.0"), old=old)
    assert "[policy-not-allowed]" in commit(1)
    save(notes=npx("@example/notes@2.0.0"), old=old)
    commit(0)

    # Drift is found, and synced.
    settings["sync"] = {"from": ".mcp.json", "to": [".cursor/mcp.json", ".codex/config.toml"]}
    write("user/.mcp-lint.yaml", yaml.safe_dump(settings))
    configure_hooks(repository, "mcp-lint", "mcp-lint-sync")
    said = commit(1)
    assert ".cursor/mcp.json: would add `notes`" in said and "notes" not in cursor.read_text()
    run("sync", cwd="user")
    commit(0)
    synced = cursor.read_text()
    assert '\t\t"own": {"command": "own"}' in synced and "notes@2.0.0" in synced

    save(notes=npx("@example/notes@2.1.0"), old=old)
    assert ".codex/config.toml: would update `notes`" in commit(1)
    run("sync", cwd="user")
    commit(0)
    assert cursor.read_text() == synced.replace("2.0.0", "2.1.0")


@pytest.mark.parametrize(
    "hook",
    [h for h in yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text()) if "files" in h],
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
    assert no_headers.returncode == 1
    assert "apt-get install libjansson-dev libyaml-dev libpcre2-dev nettle-dev" in no_headers.stdout
    mac = "-DCMAKE_SYSTEM_NAME=Darwin -DCMAKE_C_COMPILER_WORKS=1 -DCMAKE_INSTALL_NAME_TOOL=true"
    on_macos = shell(f"cmake -S '{ROOT}' -B mac {hidden} {mac}", tmp_path)
    assert "brew install jansson libyaml pcre2 nettle" in on_macos.stdout


def test_a_libcurl_that_is_too_old_leaves_the_client_out(tmp_path):
    write("old/curl/curlver.h", '#define LIBCURL_VERSION "7.81.0"\n')
    made = shell(f"cmake -S '{ROOT}' -B build -Dcurl_INCLUDE_DIR='{tmp_path}/old'", tmp_path)
    assert made.returncode == 0 and "libcurl 7.81.0" in made.stdout, made.stdout
    assert "SKIPPED the client: it needs libcurl 7.87" in made.stdout


def test_only_the_hooks_own_environment_goes_without_the_optional_parts(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "hooks")
    backend = importlib.import_module("build_backend")
    commands = []
    monkeypatch.setattr(
        backend, "cmake", lambda *words: commands.append(words) or len(commands) < 3
    )
    for prefix, expected in [(ROOT, []), (ROOT.parent, backend.OPTIONAL_TARGETS)]:
        commands.clear()
        monkeypatch.setattr(sys, "prefix", str(prefix / "py_env-python3"))
        backend.build_parts("build")  # in which every optional target fails
        assert [words[3] for words in commands[1:]] == ["mcp-lint", *expected]
