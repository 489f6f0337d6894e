"""Compiling the real tools' schemas, beside Ajv. Each side times only its compiling."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

from inputs import write_real_dump
from measure import SERVERS, Bench, Command, medians, skipped, times_as_fast


def run(bench: Bench) -> Iterator[bool]:
    for needed in (SERVERS, bench.node_modules / "ajv"):
        if not needed.is_dir():
            skipped("compiling beside Ajv", f"{needed} is not there")
            return
    dump = write_real_dump(bench.scratch / "tools.json")

    def reported(command: Command) -> float:
        env = {**os.environ, "NODE_PATH": str(bench.node_modules)}
        return float(subprocess.check_output([*command, dump], env=env).split()[0])

    (ours,) = medians(lambda: reported([bench.build / "tests" / "compile_schemas"]), rounds=5)
    # Ajv takes so long that one run will do.
    theirs = reported(["node", Path(__file__).with_name("ajv_compile.cjs")])
    yield times_as_fast("compile every schema", ours, "Ajv", theirs, 10)
