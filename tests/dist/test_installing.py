"""Each file of a release installs and runs with no compiler and no network."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT, write

DIST = ROOT / "build/dist"
VERSION = (DIST / "hook/VERSION").read_text().strip()
BAD = "mcp_servers:\n  a:\n    command: a\n    trust: ful\n"
FINDING = "config.yaml:4:12: error"
TOOLS = """sh bash env git node npm npx pre-commit tar gzip uname dirname basename sed grep cp
    mktemp sha256sum"""


@pytest.fixture
def bare(tmp_path):
    """Runs a shell command with only TOOLS and Python on PATH, and no network."""
    folder = tmp_path / "tools"
    folder.mkdir()
    for tool in TOOLS.split():
        (folder / tool).symlink_to(shutil.which(tool))
    (folder / "python3").symlink_to(sys.executable)
    identity = {f"GIT_{w}_{k}": "test" for w in ("AUTHOR", "COMMITTER") for k in ("NAME", "EMAIL")}
    isolate = [shutil.which("unshare"), "--net", *(["--map-root-user"] if os.getuid() else [])]

    def shell(command, status=0, **env):
        result = subprocess.run(
            [*isolate, "sh", "-c", command],
            env={"PATH": str(folder), "HOME": str(tmp_path / "home"), **identity, **env},
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        assert result.returncode == status, result.stdout
        return result.stdout

    return shell


def test_the_hook_stops_a_bad_config_and_passes_a_good_one(bare):
    assert bare(f"git -C '{DIST}/hook' status --porcelain") == ""
    hook = f"{{repo: '{DIST}/hook', rev: v{VERSION}, hooks: [{{id: mcp-lint}}]}}"
    write("user/.pre-commit-config.yaml", f"repos: [{hook}]")
    write("user/config.yaml", BAD)
    commit = "cd user && git init -q && pre-commit install && git add -A && git commit -m a"
    assert FINDING in bare(commit, status=1)
    write("user/config.yaml", BAD.replace("ful", "full"))
    assert "Passed" in bare(commit)


def test_pip_picks_this_systems_wheel(bare):
    write("config.yaml", BAD)
    bare(f"python3 -m venv env && env/bin/pip install --no-index -f '{DIST}' mcpschema")
    assert FINDING in bare("env/bin/mcp-lint config.yaml", status=1)
    assert "--no-binary" in bare("env/bin/python -c 'import mcpschema'", status=1)


def test_the_source_distribution_builds():
    subprocess.run([sys.executable, "-m", "venv", "env"], check=True)
    sdist = DIST / f"mcpschema-{VERSION}.tar.gz"
    quick = {**os.environ, "CMAKE_ARGS": "-DCMAKE_BUILD_TYPE=None -DMCP_BUILD_CLIENT=OFF"}
    subprocess.run(["env/bin/pip", "install", "--no-index", sdist], env=quick, check=True)
    subprocess.run(
        ["env/bin/python", "-c", "import mcpschema; mcpschema.normalize({})"], check=True
    )


def test_the_npm_package_runs_natively_and_otherwise_on_webassembly(bare):
    write("config.yaml", BAD)
    write("package.json", "{}")
    bare(f"npm install --offline '{DIST}/mcpschema-{VERSION}.tgz'")
    script = "import {normalize} from 'mcpschema'; console.log(normalize({}).type)"
    assert bare(f'node --input-type=module -e "{script}"') == "object\n"

    folder, lint = Path("node_modules/mcpschema/bin"), "npx --offline mcp-lint config.yaml"
    (folder / "mcp-lint.wasm").rename("aside")
    native = bare(lint, status=1)
    assert FINDING in native
    Path("aside").rename(folder / "mcp-lint.wasm")
    assert bare(lint, status=1, MCP_LINT_WASM="1") == native
    assert bare(f"{lint} --dotenv {write('values', 'A=1')}", status=1) == native
    assert "write --dotenv" in bare(f"{lint} --env-file values", status=1)
    for program in folder.glob("linux-*/mcp-lint"):
        program.chmod(0o644)
    assert bare(lint, status=1) == native
    for program in folder.glob("linux-*"):
        shutil.rmtree(program)
    assert bare(lint, status=1) == native


def test_the_archives_program_runs(bare):
    write("config.yaml", BAD)
    stem = f"mcp-lint-{VERSION}-{os.uname().machine}-linux"
    assert FINDING in bare(f"tar xzf '{DIST}/{stem}.tar.gz'; {stem}/mcp-lint config.yaml", status=1)


def run_action(bare, folder, status, **more):
    processor = {"x86_64": "X64", "aarch64": "ARM64"}[os.uname().machine]
    env = {"RUNNER_OS": "Linux", "RUNNER_ARCH": processor, "PATHS": "", "ARGS": "", **more}
    return bare(f"bash '{folder}/hooks/action.sh'", status, GITHUB_ACTION_PATH=folder, **env)


def test_the_action_lints_with_the_program_beside_it(bare):
    write("my app/config.yaml", BAD)
    write("good/config.yaml", BAD.replace("ful", "full"))
    assert "::error file=my app/config.yaml,line=4" in run_action(bare, DIST / "hook", 1)
    run_action(bare, DIST / "hook", 1, PATHS="good\nmy app\n")
    run_action(bare, DIST / "hook", 0, PATHS="good", ARGS="--fail-on error")
    run_action(bare, DIST / "hook", 2, PATHS="$(echo good)")


def test_the_action_checks_what_it_downloads(bare):
    """This `gh` copies the files that GitHub's would download."""
    write("config.yaml", BAD)
    copy = f"""#!/bin/sh\n[ "$3" = v{VERSION} ] && cp '{DIST}'/$5 '{DIST}'/$7 .\n"""
    write("tools/gh", copy).chmod(0o755)
    assert "::error file=config.yaml" in run_action(bare, ROOT, 1)
    write("tools/gh", copy + "echo >> $(echo $5)\n")
    assert "FAILED" in run_action(bare, ROOT, 1)
