"""The extensions are built only where their headers are found."""

from __future__ import annotations

import sys
from importlib.util import find_spec


def require(extension: str, part: str, packages: str) -> None:
    if sys.platform == "win32":
        raise ImportError(f"{part} is not built for Windows; only mcp-lint is", name=extension)
    if (
        sys.implementation.name != "cpython"
        or sys.version_info[:2] < (3, 10)
        or "t" in sys.abiflags
    ):
        raise ImportError(f"{part} needs CPython 3.10 or later, with the GIL", name=extension)
    if find_spec(extension) is None:
        raise ImportError(
            f"{part} was not built when mcpschema was installed. Install these system packages"
            f" (their Debian and Ubuntu names), then install mcpschema again with"
            f" --force-reinstall --no-cache-dir --no-binary mcpschema:\n"
            f"  sudo apt-get install {packages}",
            name=extension,
        )
