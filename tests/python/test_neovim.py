"""Real Neovim, set up with the manual's own lines."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from support import ENVIRONMENT, ROOT, write

NVIM = ROOT / "build/nvim/bin/nvim"
CORRECT = '{"mcpServers": {}}\n'


def without_network():
    command = ["unshare", "--map-root-user", "--net"]
    can = shutil.which("unshare") and not subprocess.run([*command, "true"]).returncode
    return command if can else []


@pytest.mark.skipif(not NVIM.exists(), reason=f"{NVIM} is not there; ./dev test installs it")
def test_neovim_shows_a_finding_fixes_it_and_completes_a_key():
    manual = (ROOT / "docs/editors.md").read_text()
    write("home/.config/nvim/init.lua", re.search(r"```lua\n(.*?)```", manual, re.DOTALL)[1])
    write(".mcp.json", CORRECT)
    subprocess.run(
        [*without_network(), NVIM, "--headless", "-n", "-S", ROOT / "tests/python/neovim.lua"],
        env={**ENVIRONMENT, "HOME": str(Path("home").absolute()), "LANG": "C.UTF-8"},
        stdin=subprocess.DEVNULL,
        timeout=200,
        check=True,
    )
    fixed = '{"mcpServers": {"é日本😀": {"command": "demo-mcp", "args": ["x"],'
    assert json.loads(Path("seen.json").read_text()) == {
        "encoding": "utf-8",
        "rule": "unknown-key",
        "marked": '"arg"',
        "fixed": fixed,
        "completed": fixed + ' "timeout": 5000,',
        "is_unsaved": True,
    }
    assert Path(".mcp.json").read_text() == CORRECT
