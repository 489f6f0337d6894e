"""Builds every file of a release in build/dist."""

from __future__ import annotations

import hashlib
import os
import shutil
from pathlib import Path

import build_backend
import cross
from distributions import NAME, read_files, under, write_folder, write_tar, write_wheel, write_zip
from hook import write_hook
from targets import NATIVE, ROOT, TARGETS, WASM, Target

VERSION = build_backend.version()


def write_archive(folder: Path, target: Target) -> None:
    stem = f"mcp-lint-{VERSION}-{target.name}"
    files = {**target.shipped_files(), **read_files(ROOT, "LICENSE")}
    if target.system == "Windows":
        write_zip(folder / f"{stem}.zip", under(stem, files))
    else:
        files.update(read_files(ROOT, "completions/*mcp-lint*"))
        files.update(read_files(ROOT / "docs", "man/mcp-lint.1"))
        write_tar(folder / f"{stem}.tar.gz", under(stem, files))


def write_linter_wheel(folder: Path, target: Target) -> None:
    """Its modules have no extension, and importing them says how to get one."""
    write_wheel(
        folder,
        VERSION,
        f"py3-none-{target.wheel_platform}",
        readme=(ROOT / "README.md").read_bytes(),
        licences={**read_files(ROOT, "LICENSE"), target.notices.name: target.notices.read_bytes()},
        programs={target.program: target.built_program.read_bytes()},
        modules=build_backend.python_modules(),
    )


def write_npm_package(folder: Path) -> None:
    files = read_files(WASM.folder / "npm", "**/*")
    files[WASM.notices.name] = WASM.notices.read_bytes()
    for target in NATIVE:
        files.update(under(f"bin/{target.node_platform}", target.shipped_files()))
    write_tar(folder / f"{NAME}-{VERSION}.tgz", under("package", files))


def write_sums(folder: Path) -> None:
    lines = [
        f"{hashlib.sha256(content).hexdigest()}  {name}\n"
        for name, content in read_files(folder, "*").items()
    ]
    (folder / "SHA256SUMS").write_text("".join(lines))


def main() -> None:
    dist, draft = ROOT / "build" / "dist", ROOT / "build" / "dist.draft"
    os.umask(0o022)
    for target in TARGETS.values():
        cross.build(target)
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    for target in NATIVE:
        write_archive(draft, target)
        write_linter_wheel(draft, target)
    build_backend.build_sdist(str(draft))
    write_npm_package(draft)
    write_sums(draft)
    write_hook(draft / "hook", VERSION)
    write_folder(draft / "site", read_files(WASM.folder / "site", "**/*"))
    shutil.rmtree(dist, ignore_errors=True)
    draft.rename(dist)
    print((dist / "SHA256SUMS").read_text(), end="")


if __name__ == "__main__":
    main()
