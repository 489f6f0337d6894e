"""A PEP 517 backend that compiles nothing: its wheel has this system's program from programs/."""

from __future__ import annotations

import platform
from pathlib import Path

from distributions import read_files, write_wheel

ROOT = Path(__file__).resolve().parent.parent
SYSTEMS = {"Linux": "linux", "Darwin": "macos", "Windows": "windows"}
PROCESSORS = {"amd64": "x86_64", "arm64": "aarch64"}


def this_target() -> str:
    system = SYSTEMS.get(platform.system(), platform.system())
    machine = platform.machine().lower()
    # Windows on Arm runs programs for x86-64.
    processor = "x86_64" if system == "windows" else PROCESSORS.get(machine, machine)
    return f"{processor}-{system}"


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    folder = ROOT / "programs" / this_target()
    if not folder.is_dir():
        raise SystemExit(
            f"This repository has no mcp-lint for {folder.name}. The hook in the repository of "
            "its sources builds one, and the npm package runs wherever Node.js does."
        )
    return write_wheel(
        Path(wheel_directory),
        (ROOT / "VERSION").read_text().strip(),
        "py3-none-any",
        readme=(ROOT / "README.md").read_bytes(),
        licences={**read_files(ROOT, "LICENSE"), **read_files(folder, "*.txt")},
        programs=read_files(folder, "mcp-lint*"),
        modules={},
    )
