"""`mcp-lint sync` beside rulesync, on the same files: what each keeps, says and takes.

Both run with a scratch home and no network. rulesync reads the source from its own folder."""

from __future__ import annotations

import json
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from measure import ROOT, Bench, Command, medians, seconds, skipped, times_as_fast, verdict

PEER = "rulesync"
VERSION = "17.0.0"
PROJECT = ROOT / "tests/cases/sync/project"
VSCODE, CODEX, CURSOR = ".vscode/mcp.json", ".codex/config.toml", ".cursor/mcp.json"
ISOLATED = ["unshare", "--map-root-user", "--net"]


@dataclass(frozen=True)
class Tool:
    sync: Command
    codex_to_cursor: Command


def output_of(command: Command) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def install(folder: Path) -> Path:
    package = folder / "node_modules" / PEER
    manifest = package / "package.json"
    if not manifest.exists() or json.loads(manifest.read_text())["version"] != VERSION:
        options = ["--silent", "--ignore-scripts", "--no-audit", "--no-fund"]
        command = ["npm", "install", *options, "--prefix", str(folder), f"{PEER}@{VERSION}"]
        subprocess.run(command, check=True, stdin=subprocess.DEVNULL)
    return package / "dist/cli/index.js"


def reset(project: Path) -> None:
    shutil.rmtree(project, ignore_errors=True)
    shutil.copytree(PROJECT, project)
    (project / ".rulesync").mkdir()
    shutil.copy(project / ".mcp.json", project / ".rulesync/mcp.jsonc")


def observe(tool: Tool, project: Path) -> dict[str, bool]:
    reset(project)
    restricting = output_of(tool.codex_to_cursor).stdout
    reset(project)
    finds_drift = (
        output_of([*tool.sync, "--check"]).returncode == 1 and not (project / CURSOR).exists()
    )
    output_of(tool.sync)
    vscode, codex, cursor = ((project / name).read_text() for name in (VSCODE, CODEX, CURSOR))
    return {
        "updates a server": all("notes-mcp@2.1.0" in text for text in (vscode, codex, cursor)),
        "--check finds drift, then passes": finds_drift
        and output_of([*tool.sync, "--check"]).returncode == 0,
        "keeps other settings": 'model_reasoning_effort = "high"' in codex,
        "keeps comments in JSON": "// Reviewed by" in vscode and "// keep this" in vscode,
        "keeps comments in TOML": "# Shared settings" in codex and "# keep this" in codex,
        "keeps the layout of a changed list": '["-y", "notes-mcp@2.1.0"]' in vscode,
        "keeps a key that only the target's client has": "sandboxEnabled" in vscode,
        "keeps a server that only the target has": "preview-mcp" in vscode,
        "keeps a restriction that only the target has": "delete_note" in codex,
        "reports a restriction that it cannot carry": "tools" in restricting.lower(),
        "copies no literal secret": "fake0123456789abcdef" not in vscode + codex + cursor,
        "writes variables as Cursor reads them": "${env:TRACKER_TOKEN}" in cursor,
        "writes variables as VS Code reads them": "${env:TRACKER_TOKEN}" in vscode,
        "writes variables as Codex reads them": "${" not in codex and "TRACKER_TOKEN" in codex,
    }


def timed(tool: Tool, project: Path) -> float:
    reset(project)
    return seconds(tool.sync, worst_status=1)


def compare(bench: Bench, node: Path) -> Iterator[bool]:
    project, home = bench.scratch / "project", bench.scratch / "home"
    home.mkdir()
    start: Command = [*ISOLATED, "env", "-i", "-C", project, f"HOME={home}"]
    sync: Command = [*start, bench.program("mcp-lint"), "sync"]
    rulesync: Command = [*start, node, install(bench.build.parent / PEER)]
    ours = Tool(sync, [*sync, CODEX, CURSOR])
    peer = Tool(
        [*rulesync, "generate", "--features=mcp", "--targets=copilot,codexcli,cursor"],
        [*rulesync, "convert", "--features=mcp", "--from=codexcli", "--to=cursor"],
    )

    theirs = observe(peer, project)
    for what, holds in observe(ours, project).items():
        yield verdict(f"{what}; {PEER}: {'yes' if theirs[what] else 'no'}", "yes", holds)
    times = medians(lambda: timed(ours, project), lambda: timed(peer, project), rounds=5)
    yield times_as_fast("three servers into three files", times[0], PEER, times[1], 10)


def run(bench: Bench) -> Iterator[bool]:
    node = bench.build.parent / "node22/bin/node"
    if not node.exists():
        skipped("sync", f"{PEER} needs Node.js 22")
    elif not shutil.which("unshare") or output_of([*ISOLATED, "true"]).returncode:
        skipped("sync", "no namespace without a network can be made here")
    else:
        yield from compare(bench, node)
