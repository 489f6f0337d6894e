"""`normalize` from JavaScript, object in and object out, beside a copy through JSON."""

from __future__ import annotations

import json
import shutil
import statistics
import subprocess
from collections.abc import Iterator
from pathlib import Path

from inputs import write_real_dump
from measure import ROOT, ROUNDS, SERVERS, Bench, at_most, skipped

PACKAGE = ROOT / "build" / "cross" / "wasm32-wasi" / "npm"
SCRIPT = Path(__file__).with_name("normalize_schemas.mjs")
MOST_TIMES = 3
MOST_MEGABYTES = 1.5


def compare_on(node: Path, dump: Path) -> bool:
    output = subprocess.check_output([node, SCRIPT, PACKAGE / "node.js", dump, str(ROUNDS)])
    report = json.loads(output)
    ours, theirs = (statistics.median(side) / report["count"] for side in zip(*report["samples"]))
    return at_most(
        f"Node {report['node']}, each of {report['count']:,} schemas:"
        f" normalize {ours * 1e6:.1f} us, JSON.parse(JSON.stringify(x)) {theirs * 1e6:.1f} us;"
        " the one over the other",
        ours / theirs,
        MOST_TIMES,
    )


def run(bench: Bench) -> Iterator[bool]:
    found = [shutil.which("node"), shutil.which(str(ROOT / "build/node22/bin/node"))]
    nodes = sorted({Path(node).resolve() for node in found if node})
    for needed in (SERVERS, PACKAGE):
        if not needed.exists():
            skipped("the JavaScript module", f"{needed} is not there")
            return
    if not nodes:
        skipped("the JavaScript module's speed", "Node.js is not installed")
    dump = write_real_dump(bench.scratch / "tools.json")
    for node in nodes:
        yield compare_on(node, dump)
    megabytes = (PACKAGE / "mcpschema.wasm").stat().st_size / 1e6
    yield at_most("mcpschema.wasm, in MB", megabytes, MOST_MEGABYTES)
