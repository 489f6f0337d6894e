"""Starts a program for another system on this one, through a script that stands in for it."""

from __future__ import annotations

import contextlib
import os
import shlex
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from targets import ROOT, WASM, Target

WINE = Path("/usr/lib/wine")
WINE_SETTINGS = {
    "WINEPREFIX": str(ROOT / "build" / "wine"),
    "WINEDEBUG": "-all",
    # Wine would offer to download these two.
    "WINEDLLOVERRIDES": "mscoree,mshtml=",
    # It reads the names of files in this locale.
    "LC_ALL": "C.UTF-8",
}


def command_for(target: Target) -> list[str]:
    program = str(target.built_program)
    if target == WASM:
        # After `--`, Node.js leaves --env-file alone.
        runner = Path(__file__).with_name("run_wasm.mjs")
        return [shutil.which("node") or "node", "--", str(runner), str(target.folder / "npm")]
    if target.system == "Windows":
        # Now and then Wine cannot start, if something random lies where Windows needs room.
        return ["/usr/bin/setarch", "-R", str(WINE / "wine64"), program]
    processor = target.name.split("-")[0]
    if processor == os.uname().machine:
        return [program]
    return [shutil.which(f"qemu-{processor}") or f"qemu-{processor}", program]


@contextlib.contextmanager
def wine_server() -> Iterator[None]:
    """Without one that stays, each run would start Windows anew."""

    def wine(program: str, option: str) -> None:
        quiet = subprocess.DEVNULL
        env = {**os.environ, **WINE_SETTINGS}
        subprocess.run([WINE / program, option], env=env, stdin=quiet, stdout=quiet, stderr=quiet)

    Path(WINE_SETTINGS["WINEPREFIX"]).mkdir(parents=True, exist_ok=True)
    wine("wineserver", "--persistent")
    try:
        wine("wine64", "wineboot")
        yield
    finally:
        wine("wineserver", "--kill")


@contextlib.contextmanager
def stand_in(target: Target) -> Iterator[Path]:
    """Gives a path that runs like the program."""
    is_windows = target.system == "Windows"
    script = target.folder / "emulated" / "mcp-lint"
    settings = WINE_SETTINGS if is_windows else {}
    exports = "".join(f"export {name}={shlex.quote(value)}\n" for name, value in settings.items())
    script.parent.mkdir(exist_ok=True)
    script.write_text(f'#!/bin/sh\n{exports}exec {shlex.join(command_for(target))} "$@"\n')
    script.chmod(0o755)
    with wine_server() if is_windows else contextlib.nullcontext():
        yield script
