"""`normalize` from Python, dict in and dict out, beside a plain copy of the same schemas."""

from __future__ import annotations

import copy
import importlib
import json
import sys
import time
from collections.abc import Callable, Iterator

from inputs import write_real_dump
from measure import SERVERS, Bench, medians, skipped, verdict

TARGET = 3


def run(bench: Bench) -> Iterator[bool]:
    for needed in (SERVERS, bench.build / "python" / "mcpschema" / "_schema.abi3.so"):
        if not needed.exists():
            skipped("the Python module", f"{needed} is not there")
            return
    sys.path.insert(0, str(bench.build / "python"))
    normalize = importlib.import_module("mcpschema").normalize
    tools = json.loads(write_real_dump(bench.scratch / "tools.json").read_bytes())["tools"]
    schemas = [tool.get("inputSchema") for tool in tools]

    def per_schema(function: Callable[[object], object]) -> float:
        start = time.process_time()
        for schema in schemas:
            function(schema)
        return (time.process_time() - start) / len(schemas)

    ours, theirs = medians(lambda: per_schema(normalize), lambda: per_schema(copy.deepcopy))
    yield verdict(
        f"normalize, each of {len(schemas):,} schemas: {ours * 1e6:.1f} us;"
        f" copy.deepcopy: {theirs * 1e6:.1f} us; {theirs / ours:.1f} times as fast",
        str(TARGET),
        theirs / ours >= TARGET,
    )
