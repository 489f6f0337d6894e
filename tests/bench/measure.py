"""What the topics share: timing side by side, peak memory, and figures beside their targets."""

from __future__ import annotations

import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Union

ROOT = Path(__file__).resolve().parents[2]
SERVERS = ROOT.parent / "shared" / "data" / "servers"
ROUNDS = 21

Command = Sequence[Union[str, Path]]


@dataclass(frozen=True)
class Bench:
    build: Path
    """The CMake build directory."""
    scratch: Path
    """An empty folder, removed after the topic."""

    def program(self, name: str) -> Path:
        return self.build / "bin" / name

    @property
    def node_modules(self) -> Path:
        return self.build.parent / "node" / "node_modules"


def seconds(command: Command, worst_status: int = 0) -> float:
    """Times a whole process, whose output is dropped."""
    start = time.perf_counter()
    dropped = subprocess.DEVNULL
    status = subprocess.run(command, stdout=dropped, stderr=dropped, check=False).returncode
    elapsed = time.perf_counter() - start
    if not 0 <= status <= worst_status:
        raise SystemExit(f"{' '.join(map(str, command))} exited with {status}")
    return elapsed


def peak_bytes(command: Command, worst_status: int = 0) -> int:
    """The peak resident size. A child of Python would inherit Python's, so GNU time starts it."""
    with tempfile.NamedTemporaryFile() as figure:
        seconds(["time", "-f", "%M", "-o", figure.name, *command], worst_status)
        return int(figure.read().split()[-1]) * 1024


def medians(*sides: Callable[[], float], rounds: int = ROUNDS) -> list[float]:
    """Takes turns, so that a slow spell of the machine weighs on all. The first round warms up."""
    samples = [[side() for side in sides] for _ in range(rounds + 1)][1:]
    return [statistics.median(column) for column in zip(*samples)]


def verdict(figure: str, target: str, met: bool) -> bool:
    print(f"{figure} (target {target}: {'met' if met else 'MISSED'})", flush=True)
    return met


def times_as_fast(title: str, our_time: float, peer: str, peer_time: float, target: float) -> bool:
    ratio = peer_time / our_time
    times = f"{title}: {our_time * 1000:.1f} ms; {peer}: {peer_time * 1000:.1f} ms"
    return verdict(f"{times}; {ratio:.1f} times as fast", f"{target:g}", ratio >= target)


def at_most(title: str, ratio: float, target: float) -> bool:
    """The title ends with what the ratio is of: `peak memory over the input's size`."""
    return verdict(f"{title}: {ratio:.2f}", f"at most {target:g}", ratio <= target)


def compare(title: str, ours: Command, peer: Command, target: float, worst_status: int = 0) -> bool:
    our_time, peer_time = medians(lambda: seconds(ours, worst_status), lambda: seconds(peer))
    return times_as_fast(title, our_time, Path(peer[0]).name, peer_time, target)


def skipped(what: str, reason: str) -> None:
    print(f"SKIPPED {what}: {reason}", flush=True)
