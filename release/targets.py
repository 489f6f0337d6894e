"""The systems that the linter is built for."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent


class Target(NamedTuple):
    name: str
    triple: str
    """As zig spells it."""
    system: str
    """As CMake spells it."""
    program: str = "mcp-lint"
    wheel_platform: str = ""
    node_platform: str = ""

    @property
    def folder(self) -> Path:
        return ROOT / "build" / "cross" / self.name

    @property
    def built_program(self) -> Path:
        return self.folder / "bin" / self.program

    @property
    def notices(self) -> Path:
        return self.folder / "THIRD-PARTY-NOTICES.txt"

    def shipped_files(self) -> dict[str, bytes]:
        """The program goes nowhere without the notices."""
        return {file.name: file.read_bytes() for file in (self.built_program, self.notices)}


def linux(processor: str, node_processor: str) -> Target:
    """A static program runs under either C library."""
    tags = ["manylinux_2_17", "manylinux2014", "musllinux_1_1"]
    return Target(
        f"{processor}-linux",
        f"{processor}-linux-musl",
        "Linux",
        wheel_platform=".".join(f"{tag}_{processor}" for tag in tags),
        node_platform=f"linux-{node_processor}",
    )


def macos(processor: str, wheel_processor: str, node_processor: str) -> Target:
    return Target(
        f"{processor}-macos",
        f"{processor}-macos.11.0",
        "Darwin",
        wheel_platform=f"macosx_11_0_{wheel_processor}",
        node_platform=f"darwin-{node_processor}",
    )


NATIVE = [
    linux("x86_64", "x64"),
    linux("aarch64", "arm64"),
    macos("x86_64", "x86_64", "x64"),
    macos("aarch64", "arm64", "arm64"),
    Target(
        "x86_64-windows", "x86_64-windows-gnu", "Windows", "mcp-lint.exe", "win_amd64", "win32-x64"
    ),
]
WASM = Target("wasm32-wasi", "wasm32-wasi", "WASI", "mcp-lint.wasm")
TARGETS = {target.name: target for target in [*NATIVE, WASM]}
