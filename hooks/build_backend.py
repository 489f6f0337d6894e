"""A PEP 517 backend that builds the programs and the module, with nothing to download."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from distributions import NAME, read_files, write_sdist, write_wheel

ROOT = Path(__file__).resolve().parent.parent
SOURCES = [
    "CMakeLists.txt",
    "LICENSE",
    "README.md",
    "pyproject.toml",
    "bindings",
    "client",
    "cmake",
    "completions",
    "contrib",
    "docs",
    "hooks",
    "libschema",
    "lint",
    "util",
]
PACKAGE = ROOT / "bindings" / "python" / NAME
OPTIONAL_TARGETS = ["python_schema", "mcp-client", "python_client"]


def version() -> str:
    match = re.search(r"project\(\S+ VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())
    if not match:
        raise SystemExit("CMakeLists.txt names no version")
    return match[1]


def require_tools() -> None:
    """CMake names the missing libraries; this names what CMake itself needs."""
    compilers = [*os.environ.get("CC", "").split()[:1], "cc", "gcc", "clang"]
    programs = {"cmake": ["cmake"], "make": ["make", "ninja"], "gcc libc6-dev": compilers}
    missing = [name for name, any_of in programs.items() if not any(map(shutil.which, any_of))]
    if sys.platform == "win32":
        raise SystemExit(
            "mcp-lint is not built from source on Windows. Take a release's wheel, or the hook "
            "from its repository of built programs; see docs/install.md."
        )
    if missing and sys.platform == "darwin":
        raise SystemExit(
            "Building mcp-lint needs system packages:\n"
            "  xcode-select --install\n  brew install cmake jansson libyaml pcre2 nettle"
        )
    if missing:
        raise SystemExit(
            "Building mcp-lint needs system packages (their Debian and Ubuntu names):\n"
            f"  sudo apt-get install {' '.join(missing)}"
            " libjansson-dev libyaml-dev libpcre2-dev nettle-dev"
        )


def is_for_the_hook() -> bool:
    """pre-commit makes its environment inside its clone, and needs mcp-lint alone."""
    environment = Path(sys.prefix).resolve()
    return environment.parent == ROOT and environment.name.startswith("py_env")


def has_stable_abi() -> bool:
    return (
        sys.implementation.name == "cpython"
        and sys.version_info[:2] >= (3, 10)
        and not sysconfig.get_config_var("Py_GIL_DISABLED")
    )


def cmake(*arguments: object) -> bool:
    return subprocess.run(["cmake", *map(str, arguments)], check=False).returncode == 0


def build_parts(build: Path) -> None:
    """Only mcp-lint must succeed. Another part may lack its headers, or find ones too old."""
    require_tools()
    options = [
        *([] if shutil.which("make") else ["-GNinja"]),
        "-DMCP_BUILD_TESTS=OFF",
        "-DMCP_BUILD_SHARED=OFF",
        "-DMCP_WERROR=OFF",
        f"-DMCP_BUILD_PYTHON={has_stable_abi()}",
        f"-DMCP_PYTHON_HINT={sysconfig.get_path('include')}",
        *shlex.split(os.environ.get("CMAKE_ARGS", "")),
    ]

    def make(target: str) -> bool:
        return cmake("--build", build, "--target", target, "-j", os.cpu_count() or 1)

    if not (cmake("-S", ROOT, "-B", build, *options) and make("mcp-lint")):
        raise SystemExit("mcp-lint could not be built; CMake's message is above")
    for target in [] if is_for_the_hook() else OPTIONAL_TARGETS:
        if not make(target):
            print(f"The wheel leaves out {target}, which could not be built", file=sys.stderr)


def python_modules() -> dict[str, bytes]:
    return read_files(PACKAGE, "**/*.py", "*.pyi", "py.typed")


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    with tempfile.TemporaryDirectory() as folder:
        build = Path(folder)
        build_parts(build)
        compiled = read_files(build / "python" / NAME, "*.so", "mcp-watchdog")
        abi = "cp310-abi3" if any(name.endswith(".so") for name in compiled) else "py3-none"
        return write_wheel(
            Path(wheel_directory),
            version(),
            f"{abi}-{re.sub(r'[-.]', '_', sysconfig.get_platform())}",
            readme=(ROOT / "README.md").read_bytes(),
            licences={**read_files(ROOT, "LICENSE"), **read_files(build, "THIRD-PARTY-*.txt")},
            programs=read_files(build / "bin", "mcp-*"),
            modules={**python_modules(), **compiled},
        )


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    files = read_files(ROOT, *SOURCES, *(f"{source}/**/*" for source in SOURCES))
    return write_sdist(Path(sdist_directory), version(), files)
