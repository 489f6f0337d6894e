"""pip installs a git URL and a wheel into new environments, with nothing to download."""

import importlib.util
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from checkout import build_settings, commit_work_tree, shell
from peers import EVERYTHING, HAS_CLIENT, NODE_PATH
from support import ROOT, write

pytestmark = pytest.mark.skipif(not importlib.util.find_spec("pip"), reason="pip is missing")

MAIN_JOB = """
import mcpschema, pathlib
assert mcpschema.normalize({}) == {"type": "object", "properties": {}}
assert [d.rule for d in mcpschema.lint("config.yaml")] == ["wrong-value"]
assert pathlib.Path(mcpschema.__file__).with_name("py.typed").exists()
"""
CALL = """
import mcpschema
with mcpschema.Client("config.yaml", osv_endpoint="off") as client:
    print(client.call("real", "echo", {"message": "hi"}).text)
"""


def succeed(command, cwd=".", **env):
    result = shell(command, cwd, **env)
    assert result.returncode == 0, result.stdout
    return result.stdout


def install(what, **env):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", "venv"], check=True)
    succeed(f"{sys.executable} -m pip --python venv/bin/python install {what}", **env)
    write("config.yaml", "mcp_servers: {a: {command: a, trust: ful}}")
    succeed(f"venv/bin/python {write('main.py', MAIN_JOB)}")
    linted = shell("venv/bin/mcp-lint config.yaml", ".")
    assert linted.returncode == 1 and "[wrong-value]" in linted.stdout


def test_a_git_url_without_the_clients_libraries(tmp_path):
    commit_work_tree(tmp_path / "repository")
    settings = build_settings(tmp_path / "root", Path(sysconfig.get_path("include")))
    install(f"git+{(tmp_path / 'repository').as_uri()}", **settings)
    assert [program.name for program in Path("venv/bin").glob("mcp-*")] == ["mcp-lint"]
    missing = shell("venv/bin/python -c 'from mcpschema import Client'", ".").stdout
    assert "ImportError" in missing and "apt-get install libuv1-dev libcurl4-openssl-dev" in missing


def test_a_wheel_made_from_the_sdist(tmp_path):
    script = f"import build_backend; print(build_backend.build_sdist('{tmp_path}'))"
    sdist = succeed(f'{sys.executable} -Bc "{script}"', ROOT / "hooks").strip()
    succeed(f"{sys.executable} -m pip wheel ./{sdist}", **build_settings())
    (wheel,) = tmp_path.glob("mcpschema-*-cp310-abi3-*.whl")
    install(wheel, PIP_NO_INDEX="1")
    if HAS_CLIENT and EVERYTHING.exists():
        entry = {"command": str(EVERYTHING), "args": ["stdio"], "env": {"PATH": NODE_PATH}}
        write("config.yaml", {"mcp_servers": {"real": entry}})
        assert succeed(f"venv/bin/python {write('main.py', CALL)}") == "Echo: hi\n"
        call = '--state-dir state -c config.yaml call real echo \'{"message": "hi"}\''
        assert succeed(f"venv/bin/mcp-client {call}", OSV_ENDPOINT="off") == "Echo: hi\n"
