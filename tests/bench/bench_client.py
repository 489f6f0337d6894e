"""The client, beside the official TypeScript client, against one minimal C server over stdio."""

from __future__ import annotations

import json
import shutil
import subprocess
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from measure import (
    Bench,
    Command,
    at_most,
    medians,
    peak_bytes,
    seconds,
    skipped,
    times_as_fast,
    verdict,
)

CALLS = 20_000
SERVERS = 200
TOOLS = 3320
PEER = "the TypeScript client"


def call_time(command: Command) -> float:
    return float(subprocess.check_output([*command, str(CALLS)]).split()[-1])


def first_result_time(command: Command) -> float:
    """From before the process is made until its first line has been read."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        line = process.stdout.readline() if process.stdout else b""
        elapsed = time.perf_counter() - start
        process.communicate()
    if line != b"hello\n" or process.returncode:
        raise SystemExit(f"{' '.join(map(str, command))} gave no result")
    return elapsed


def client_on(bench: Bench, servers: dict[str, Any]) -> Command:
    config = bench.scratch / "config.yaml"
    config.write_text(json.dumps({"mcp_servers": servers}))
    return [bench.program("mcp-client"), "-c", config, "--state-dir", bench.scratch / "state"]


def rows(command: Command, key: str) -> list[Any]:
    return list(json.loads(subprocess.check_output([*command, "--format", "json"]))[key])


def beside_the_peer(bench: Bench, server: Path, node: Path) -> Iterator[bool]:
    host = bench.build / "tests/client/call_loop"
    script = Path(__file__).with_name("call_loop.cjs")
    peer: Command = ["env", f"NODE_PATH={bench.node_modules}", node, script, server]
    styles: dict[str, Command] = {name: [host, name, server] for name in ("callback", "blocking")}

    *ours, theirs = medians(
        *(partial(call_time, side) for side in (*styles.values(), peer)), rounds=5
    )
    for style, elapsed in zip(styles, ours):
        rates = f"{CALLS / elapsed:,.0f} calls/s; {PEER}: {CALLS / theirs:,.0f}"
        figure = f"sequential calls, {style} API: {rates}; {theirs / elapsed:.1f} times as many"
        yield verdict(figure, "3", theirs / elapsed >= 3)

    watchdog = peak_bytes(["sh", "-c", 'exec "$0" </dev/null', bench.program("mcp-watchdog")])
    our_peak = peak_bytes([*styles["blocking"], str(CALLS)]) + watchdog
    their_peak = peak_bytes([*peer, str(CALLS)])
    sizes = f"peak memory with the watchdog, {our_peak / 2**20:.1f} MiB"
    yield at_most(f"{sizes}, over {PEER}'s {their_peak / 2**20:.1f}", our_peak / their_peak, 0.2)

    program = [*client_on(bench, {"minimal": {"command": str(server)}}), "call", "minimal", "echo"]
    sides = ([*styles["blocking"], "0"], program, [*peer, "0"])
    *ours, theirs = medians(*(partial(first_result_time, side) for side in sides))
    for title, elapsed in zip(("a host", "mcp-client call"), ours):
        yield times_as_fast(f"first result, {title}", elapsed, PEER, theirs, 10)


def many_servers(bench: Bench, server: Path) -> bool:
    status = [
        *client_on(bench, {f"s{n}": {"command": str(server)} for n in range(SERVERS)}),
        "status",
    ]
    held = {row["pid"] for row in rows(status, "servers") if row["status"] == "connected"}
    (elapsed,) = medians(partial(seconds, status), rounds=5)
    cost = f"started and stopped in {elapsed * 1000:.0f} ms, {peak_bytes(status) / 2**20:.1f} MiB"
    return verdict(f"servers held at once: {len(held)}, {cost}", str(SERVERS), len(held) == SERVERS)


def made_up_tool(n: int) -> dict[str, Any]:
    limit = {"anyOf": [{"type": "integer"}, {"type": "null"}], "description": "The most to return."}
    return {
        "name": f"{('get', 'list', 'update', 'delete')[n % 4]}_thing_{n}",
        "description": f"Acts on thing {n} of an account. Use it when you do not know the zone.",
        "inputSchema": {
            "type": "object",
            "properties": {"account_id": {"type": "string"}, "limit": limit},
            "required": ["account_id"],
        },
    }


def cached_tools(bench: Bench, server: Path) -> bool:
    tools = bench.scratch / "tools.json"
    tools.write_text(json.dumps([made_up_tool(n) for n in range(TOOLS)]))
    copy = Path(shutil.copy(server, bench.scratch))
    entry = {"command": str(copy), "args": [str(tools)], "lazy": True}
    listing = [*client_on(bench, {"big": entry}), "list"]
    cached = len(rows(listing, "tools"))
    copy.unlink()  # any attempt to start it now fails the listing
    listing += ["--include", "get_*", "--include", "list_*"]
    kept = len(rows(listing, "tools"))
    (elapsed,) = medians(partial(seconds, [*listing, "--format", "json"]))
    figure = f"{cached:,} cached tools, {kept:,} kept by globs, no process: {elapsed * 1000:.1f} ms"
    return verdict(figure, f"{TOOLS:,} tools", (cached, kept) == (TOOLS, TOOLS // 2))


def run(bench: Bench) -> Iterator[bool]:
    server = bench.build / "tests/client/minimal_server"
    found = shutil.which("node", path=bench.build.parent / "node22/bin") or shutil.which("node")
    if not server.exists():
        skipped("the client", "it is not built")
        return
    if found and (bench.node_modules / "@modelcontextprotocol/client").is_dir():
        yield from beside_the_peer(bench, server, Path(found))
    else:
        skipped("the comparison", "Node.js or the official client is not installed")
    yield many_servers(bench, server)
    yield cached_tools(bench, server)
