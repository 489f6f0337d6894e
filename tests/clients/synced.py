"""Has one client load a file that `mcp-lint sync` created, and one that it edited. Usage, in a
namespace of its own and with no network but loopback: synced.py NAME"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import files
from cases import PROBE, URL, Case, Cases
from clients import CLIENTS, Entry
from observe import Site

LOCAL = Case(
    "local",
    {"command": PROBE, "args": ["two words", 'a"b\\c'], "env": {"PLACE": "north"}},
    meant={"args": ["two words", 'a"b\\c'], "env": "north"},
)
REMOTE = Case(
    "remote",
    {"type": "http", "url": URL, "headers": {"X-Region": "north"}},
    meant={"header": "north"},
)


def sync_and_load(site: Site, wanted: dict[str, Case], own: list[int]) -> None:
    """`own` has the numbers of the servers that only the client's file has."""
    numbers = {name: site.new_number() for name in wanted}
    source = site.home.parent / "source.json"
    servers = {name: files.numbered(case.entry, numbers[name]) for name, case in wanted.items()}
    source.write_text(json.dumps({"mcpServers": servers}))
    operands = [f"claude-code:{source}", f"{site.client.name}:{site.driver.config}"]
    command = [str(files.PROGRAMS / "mcp-lint"), "sync", *operands]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)

    said = site.driver.load()
    # A busy machine can lose a server too.
    if not site.client.only_parses and not all(map(site.arrived, [*numbers.values(), *own])):
        said = site.driver.load()
    if site.client.only_parses:
        failed = [] if said == "parsed\n" else ["the file"]
    else:
        outcomes = {n: site.outcome(case, site.arrived(numbers[n])) for n, case in wanted.items()}
        failed = [f"{name}: {outcome}" for name, outcome in outcomes.items() if outcome != "works"]
        failed += ["its own server" for number in own if not site.arrived(number)]
    if failed:
        raise SystemExit(f"{site.client.name} fails on {failed} after sync, and says:\n{said}")


def main(name: str, folder: Path) -> None:
    (client,) = (client for client in CLIENTS if client.name == name)
    site, maker = Site(client, folder), Cases(client)
    site.driver.config.unlink(missing_ok=True)
    sync_and_load(site, {"local": LOCAL, "remote": REMOTE}, [])

    own = site.new_number()
    stale: Entry = {
        "edited": maker.local("gone", ("--old",), **{client.env_key: {"PLACE": "south"}}),
        "to-remote": maker.local("gone", ("--old",)),
        "to-local": maker.with_header("south"),
    }
    stale = files.numbered(stale, site.new_number())
    stale["own"] = files.numbered(maker.local(), own)
    site.driver.config.write_text(files.text_of(client, stale))
    wanted = {"edited": LOCAL, "to-remote": REMOTE, "to-local": LOCAL, "added": REMOTE}
    sync_and_load(site, wanted, [own])
    print(f"{name}: {'parses' if client.only_parses else 'runs'} a created and an edited file")


if __name__ == "__main__":
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        main(sys.argv[1], Path(scratch))
