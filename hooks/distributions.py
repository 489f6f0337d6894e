"""Writes archives and Python's two kinds of them. The same files always give the same bytes."""

from __future__ import annotations

import base64
import gzip
import hashlib
import io
import tarfile
import zipfile
from pathlib import Path, PurePosixPath

NAME = "mcpschema"
PROGRAMS = {"mcp-lint", "mcp-lint.exe", "mcp-lint.js", "mcp-client", "mcp-watchdog"}

# 2 January 1980. A zip file can hold no earlier year.
TIME = 315619200
ZIP_TIME = (1980, 1, 2, 0, 0, 0)


def mode_of(path: str) -> int:
    return 0o755 if PurePosixPath(path).name in PROGRAMS else 0o644


def under(folder: str, files: dict[str, bytes]) -> dict[str, bytes]:
    return {f"{folder}/{path}": content for path, content in files.items()}


def read_files(folder: Path, *patterns: str) -> dict[str, bytes]:
    """By their paths within the folder, in order."""
    found = {file for pattern in patterns for file in folder.glob(pattern)}
    return {
        file.relative_to(folder).as_posix(): file.read_bytes()
        for file in sorted(found)
        if file.is_file() and "__pycache__" not in file.parts
    }


def write_folder(folder: Path, files: dict[str, bytes]) -> None:
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        path.chmod(mode_of(name))


def write_zip(path: Path, files: dict[str, bytes]) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name, ZIP_TIME)
            # pip sets the executable bit only if the mode also says "regular file".
            entry.external_attr = (0o100000 | mode_of(name)) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)


def write_tar(path: Path, files: dict[str, bytes]) -> None:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode, entry.mtime = len(content), mode_of(name), TIME
            archive.addfile(entry, io.BytesIO(content))
    path.write_bytes(gzip.compress(packed.getvalue(), mtime=TIME))


def metadata(version: str, readme: bytes, *more: str) -> bytes:
    fields = [
        "Metadata-Version: 2.4",
        f"Name: {NAME}",
        f"Version: {version}",
        "Summary: Schemas, a config linter and a client for MCP hosts",
        "Keywords: mcp,model-context-protocol,json-schema,lint",
        "Requires-Python: >=3.8",
        *more,
        "Description-Content-Type: text/markdown",
    ]
    return "".join(f"{field}\n" for field in fields).encode() + b"\n" + readme


def licence_fields(licences: dict[str, bytes]) -> list[str]:
    """PCRE2 and libmd are under a BSD licence, and parts of mingw-w64 under the ZPL."""
    texts = b"".join(licences.values())
    others = {"BSD-3-Clause": b"==== PCRE2", "ZPL-2.1": b"==== MINGW"}
    names = ["MIT", *(name for name, title in others.items() if title in texts.upper())]
    return [f"License-Expression: {' AND '.join(names)}", *(f"License-File: {n}" for n in licences)]


def record_line(path: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{path},sha256={digest},{len(content)}\n"


def write_wheel(
    folder: Path,
    version: str,
    tag: str,
    *,
    readme: bytes,
    licences: dict[str, bytes],
    programs: dict[str, bytes],
    modules: dict[str, bytes],
) -> str:
    """`tag` may name several platforms, with dots between them. Gives the wheel's name."""
    stem = f"{NAME}-{version}"
    python, _, platforms = tag.rpartition("-")
    tags = "".join(f"Tag: {python}-{platform}\n" for platform in platforms.split("."))
    info = {
        **under("licenses", licences),
        "METADATA": metadata(version, readme, *licence_fields(licences)),
        "WHEEL": f"Wheel-Version: 1.0\nGenerator: {NAME}\nRoot-Is-Purelib: false\n{tags}".encode(),
    }
    files = {
        **under(NAME, modules),
        **under(f"{stem}.data/scripts", programs),
        **under(f"{stem}.dist-info", info),
    }
    record = f"{stem}.dist-info/RECORD"
    files[record] = ("".join(record_line(*f) for f in files.items()) + f"{record},,\n").encode()
    write_zip(folder / f"{stem}-{tag}.whl", files)
    return f"{stem}-{tag}.whl"


def write_sdist(folder: Path, version: str, files: dict[str, bytes]) -> str:
    stem = f"{NAME}-{version}"
    # A wheel also has the notices of what was linked into its programs.
    dynamic = ["Dynamic: License-Expression", "Dynamic: License-File"]
    info = metadata(version, files["README.md"], *licence_fields({"LICENSE": b""}), *dynamic)
    write_tar(folder / f"{stem}.tar.gz", under(stem, {**files, "PKG-INFO": info}))
    return f"{stem}.tar.gz"
