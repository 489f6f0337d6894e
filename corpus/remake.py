"""Makes the corpus again: remake.py BIN [NAME]..., where BIN holds mcp-client and mcp-lint."""

from __future__ import annotations

import csv
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import placeholders
from sources import GENERATORS, SERVERS, Generator, Server

CORPUS = Path(__file__).resolve().parent
MANIFEST = CORPUS / "manifest.tsv"
INSTALLS = CORPUS.parent / "build" / "corpus"
COLUMNS = ["file", "package", "version", "licence", "protocol", "tools", "fingerprint", "captured"]

# A network namespace with no interface up: whatever a server tries, nothing leaves it.
OFFLINE = ["unshare", "--user", "--map-root-user", "--net", "--"]


def output_of(command: Sequence[str | Path], **options: Any) -> str:
    try:
        result = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", **options)
    except FileNotFoundError:
        raise SystemExit(f"remake: {command[0]} was not found") from None
    if result.returncode != 0:
        raise SystemExit(f"remake: {' '.join(map(str, command))} exited with {result.returncode}")
    return str(result.stdout)


def install_from_npm(name: str, packages: list[str]) -> Path:
    """Each source has a folder of its own, so that it gets the dependencies that it asks for."""
    folder = INSTALLS / name
    folder.mkdir(parents=True, exist_ok=True)
    quietly = ["--silent", "--no-audit", "--no-fund"]
    output_of(["npm", "install", "--prefix", folder, "--ignore-scripts", *quietly, *packages])
    return folder / "node_modules"


def fingerprint(programs: Path, dump: str) -> str:
    command: list[str | Path] = [programs / "mcp-lint", "fingerprint", "--format", "json", "-"]
    return str(json.loads(output_of(command, input=dump))["dump"])


def capture(programs: Path, server: Server) -> tuple[str, str]:
    """Returns the dump and the protocol revision."""
    modules = install_from_npm(server.name, [f"{server.package}@{server.version}"])
    with tempfile.TemporaryDirectory() as home:
        info = Path(home, "info.json")
        settings = {name: value.format(home=home) for name, value in server.environment.items()}
        command: list[str | Path] = [*OFFLINE, programs / "mcp-client", "capture", "--no-osv"]
        command += [word for name in [*settings, "TMPDIR"] for word in ("--env", name)]
        command += ["--protocol", server.protocol, "--info", info]
        command += ["--", modules / ".bin" / server.program]
        command += [word.format(home=home) for word in server.arguments]
        environment = {"PATH": os.environ["PATH"], "HOME": home, "TMPDIR": home, **settings}
        dump = output_of(command, cwd=home, env=environment)
        return dump, json.loads(info.read_text())["protocolVersion"]


def generate(generator: Generator) -> str:
    script = CORPUS / "generators" / generator.script
    if script.suffix == ".cjs":
        packages = [f"{generator.package}@{generator.version}", *generator.helpers]
        modules = install_from_npm(script.stem, packages)
        return output_of(["node", script], env={**os.environ, "NODE_PATH": str(modules)})
    prefix = INSTALLS / script.stem
    packages = [f"{generator.package}={generator.version}", *generator.helpers]
    output_of(["micromamba", "create", "-y", "-q", "-p", prefix, "-c", "conda-forge", *packages])
    return output_of([prefix / "bin" / "python", script])


def make(programs: Path, source: Server | Generator) -> dict[str, str]:
    """Writes the source's file, and returns its row of the manifest."""
    if isinstance(source, Server):
        original, protocol = capture(programs, source)
        dump = placeholders.without_prose(placeholders.read(original))
        captured = fingerprint(programs, original)
    else:
        dump, protocol, captured = placeholders.read(generate(source)), "-", "-"
    text = placeholders.one_tool_a_line(dump)
    row = [source.file, source.package, source.version, source.licence, protocol]
    row += [str(len(dump["tools"])), fingerprint(programs, text), captured]
    (CORPUS / source.file).write_text(text)
    return dict(zip(COLUMNS, row))


def record(row: dict[str, str]) -> None:
    lines = MANIFEST.read_text().splitlines() if MANIFEST.exists() else []
    rows = {old["file"]: old for old in csv.DictReader(lines, delimiter="\t")}
    print(row["file"], "is the same" if rows.get(row["file"]) == row else "has changed", flush=True)
    rows[row["file"]] = row
    table = [COLUMNS, *([rows[file][column] for column in COLUMNS] for file in sorted(rows))]
    MANIFEST.write_text("".join("\t".join(fields) + "\n" for fields in table))


def main(arguments: list[str]) -> None:
    sources: list[Server | Generator] = [*SERVERS, *GENERATORS]
    by_name = {Path(source.file).stem: source for source in sources}
    if not arguments or not set(arguments[1:]) <= set(by_name):
        raise SystemExit(f"usage: remake.py BIN [NAME]...\nThe names: {', '.join(by_name)}")
    for name in arguments[1:] or by_name:
        record(make(Path(arguments[0]).resolve(), by_name[name]))


if __name__ == "__main__":
    main(sys.argv[1:])
