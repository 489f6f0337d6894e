"""A PEP 517 backend that builds mcp-lint into a wheel, with nothing to download."""

from __future__ import annotations

import base64
import hashlib
import io
import os
import re
import shutil
import subprocess
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
NAME = "mcpschema"
SOURCES = [
    "CMakeLists.txt",
    "LICENSE",
    "pyproject.toml",
    "cmake",
    "completions",
    "hooks",
    "libschema",
    "lint",
]


def version() -> str:
    match = re.search(r"project\(\S+ VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())
    if not match:
        raise SystemExit("CMakeLists.txt names no version")
    return match[1]


def metadata() -> bytes:
    return f"Metadata-Version: 2.1\nName: {NAME}\nVersion: {version()}\nLicense: MIT\n".encode()


def require_tools() -> None:
    """CMake names the missing libraries; this names what CMake itself needs."""
    compilers = [*os.environ.get("CC", "").split()[:1], "cc", "gcc", "clang"]
    programs = {"cmake": ["cmake"], "make": ["make", "ninja"], "gcc libc6-dev": compilers}
    missing = [name for name, any_of in programs.items() if not any(map(shutil.which, any_of))]
    if missing:
        raise SystemExit(
            "Building mcp-lint needs system packages (their Debian and Ubuntu names):\n"
            f"  sudo apt-get install {' '.join(missing)}"
            " libjansson-dev libyaml-dev libfyaml-dev libpcre2-dev nettle-dev"
        )


def build_program() -> bytes:
    require_tools()
    generator = [] if shutil.which("make") else ["-GNinja"]
    options = ["-DMCP_BUILD_TESTS=OFF", "-DMCP_BUILD_SHARED=OFF", "-DMCP_WERROR=OFF"]
    with tempfile.TemporaryDirectory() as build:
        for command in (
            ["cmake", "-S", str(ROOT), "-B", build, *generator, *options],
            ["cmake", "--build", build, "--target", "mcp-lint", "-j", str(os.cpu_count() or 1)],
        ):
            if subprocess.run(command, check=False).returncode != 0:
                raise SystemExit("mcp-lint could not be built; CMake's message is above")
        return Path(build, "bin", "mcp-lint").read_bytes()


def record_line(path: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{path},sha256={digest},{len(content)}\n"


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    stem = f"{NAME}-{version()}"
    tag = "py3-none-" + re.sub(r"[-.]", "_", sysconfig.get_platform())
    script = f"{stem}.data/scripts/mcp-lint"
    record = f"{stem}.dist-info/RECORD"
    files = {
        script: build_program(),
        f"{stem}.dist-info/METADATA": metadata(),
        f"{stem}.dist-info/LICENSE": (ROOT / "LICENSE").read_bytes(),
        f"{stem}.dist-info/WHEEL": (
            f"Wheel-Version: 1.0\nGenerator: {NAME}\nRoot-Is-Purelib: false\nTag: {tag}\n"
        ).encode(),
    }
    files[record] = ("".join(record_line(*f) for f in files.items()) + f"{record},,\n").encode()
    name = f"{stem}-{tag}.whl"
    with zipfile.ZipFile(Path(wheel_directory, name), "w") as wheel:
        for path, content in files.items():
            entry = zipfile.ZipInfo(path)
            # pip sets the executable bit only if the mode also says "regular file".
            entry.external_attr = (0o100755 if path == script else 0o100644) << 16
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    stem = f"{NAME}-{version()}"
    with tarfile.open(Path(sdist_directory, f"{stem}.tar.gz"), "w:gz") as archive:
        for source in SOURCES:
            archive.add(ROOT / source, f"{stem}/{source}")
        info = tarfile.TarInfo(f"{stem}/PKG-INFO")
        info.size = len(metadata())
        archive.addfile(info, io.BytesIO(metadata()))
    return f"{stem}.tar.gz"
