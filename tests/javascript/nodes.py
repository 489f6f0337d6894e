"""The built package, and the releases of Node.js that can run it."""

import shutil
import subprocess
from pathlib import Path

import pytest
from support import ROOT

HERE = Path(__file__).parent
PACKAGE = ROOT / "build/cross/wasm32-wasi/npm"
PEERS = ROOT / "build/node/node_modules"


def by_release():
    found = {}
    for node in filter(None, map(shutil.which, ["node", str(ROOT / "build/node22/bin/node")])):
        version = subprocess.check_output([node, "--version"], text=True)
        found[int(version[1:].split(".")[0])] = node
    return {release: found[release] for release in sorted(found) if release >= 20}


NODES = by_release()
OLDEST = NODES.get(min(NODES, default=None))
NEWEST = NODES.get(max(NODES, default=None))

needs_package = pytest.mark.skipif(
    not PACKAGE.is_dir() or not NODES,
    reason="they need Node.js 20, and the package that `./dev cross wasm32-wasi` builds",
)


def needs_peer(name):
    return pytest.mark.skipif(not (PEERS / name).exists(), reason=f"{PEERS / name} is not there")


def output(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, **options)
    assert done.returncode == 0, f"{done.stdout[-20_000:]}{done.stderr[-20_000:]}"
    return done.stdout
