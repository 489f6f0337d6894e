"""Runs the benchmarks: bench.py MCP_LINT [TOPIC]...

A topic is a file bench_TOPIC.py beside this one. Its `run(bench)` prints its figures and yields,
for each, whether the target was met.
"""

from __future__ import annotations

import importlib
import sys
import tempfile
from pathlib import Path

from measure import Bench


def all_topics() -> list[str]:
    files = sorted(Path(__file__).parent.glob("bench_*.py"))
    return [file.stem.removeprefix("bench_") for file in files]


def main(arguments: list[str]) -> int:
    known = all_topics()
    if not arguments or not set(arguments[1:]) <= set(known):
        print(f"usage: bench.py MCP_LINT [{'|'.join(known)}]...", file=sys.stderr)
        return 2
    build = Path(arguments[0]).resolve().parents[1]
    met: list[bool] = []
    for topic in arguments[1:] or known:
        print(f"== {topic}", flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            met += importlib.import_module(f"bench_{topic}").run(Bench(build, Path(scratch)))
    print(f"{sum(met)} of {len(met)} targets met")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
