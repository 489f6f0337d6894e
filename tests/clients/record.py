"""Installs real clients, runs their cases, and rewrites records/. Prints what changed. Each
client must also load what `mcp-lint sync` writes."""

import argparse
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from cases import VARIABLES
from clients import CLIENTS, Client, Entry

HERE = Path(__file__).parent
# No network but loopback, and whatever a client leaves running ends with the namespace.
ISOLATED = [
    "unshare",
    "--map-root-user",
    "--net",
    "--pid",
    "--fork",
    "--kill-child",
    "--mount-proc",
]
# The shell reaps orphans, for whose end some clients wait.
ISOLATED += ["sh", "-c", '"$@"; exit', "sh"]


def installed_version(client: Client) -> str:
    manifests = [
        *client.folder.glob(f"node_modules/{client.package}/package.json"),
        *client.folder.glob(f"conda-meta/{client.package}-*.json"),
    ]
    return str(json.loads(manifests[0].read_text())["version"]) if manifests else ""


def install(client: Client, newest: bool) -> str:
    if newest or installed_version(client) != client.version:
        print(f"{client.name}: installing {client.package}", file=sys.stderr)
        if client.package == "code-server":
            command = ["micromamba", "create", "-yq", "-c", "conda-forge", "-p", str(client.folder)]
            command.append(client.package + ("" if newest else f"={client.version}"))
        else:
            command = ["npm", "install", "--silent", "--ignore-scripts", "--no-audit", "--no-fund"]
            command += ["--prefix", str(client.folder)]
            command.append(f"{client.package}@{'latest' if newest else client.version}")
        subprocess.run(command, check=True, stdin=subprocess.DEVNULL)
    return installed_version(client)


def read_records(path: Path) -> list[Entry]:
    """The first line describes the run, and each other line is a case."""
    return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else [{}]


def changes(old: list[Entry], new: list[Entry]) -> list[str]:
    before = {record["case"]: record["outcome"] for record in old[1:]}
    lines = [f"new key {key}" for key in new[0]["keys"] if key not in old[0].get("keys", [key])]
    lines += [f"lost key {key}" for key in old[0].get("keys", []) if key not in new[0]["keys"]]
    for record in new[1:]:
        if before.get(record["case"], record["outcome"]) != record["outcome"]:
            lines.append(f"{record['case']}: {before[record['case']]} -> {record['outcome']}")
    return lines


def record(client: Client, newest: bool) -> None:
    path = HERE / f"records/{client.name}.jsonl"
    version = install(client, newest)
    old = read_records(path)
    refused = [record["case"] for record in old[1:] if record["outcome"] == "file-refused"]
    command = [*ISOLATED, sys.executable, "-B", str(HERE / "observe.py"), client.name]
    seen = json.loads(subprocess.check_output(command, input=json.dumps(refused).encode()))
    run = {"format": 1, "version": version, "path": client.path, "variables": VARIABLES}
    new = [{**run, "keys": seen["keys"]}, *seen["cases"]]
    path.write_text("".join(json.dumps(line) + "\n" for line in new))
    report = [f"{client.name} {version}: {len(new) - 1} cases", *changes(old, new)]
    print("\n  ".join(report), flush=True)


def load_synced(client: Client, newest: bool) -> None:
    install(client, newest)
    command = [*ISOLATED, sys.executable, "-B", str(HERE / "synced.py"), client.name]
    subprocess.run(command, check=True, stdin=subprocess.DEVNULL)


def main() -> None:
    parser = argparse.ArgumentParser("./dev clients", description=__doc__)
    parser.add_argument("--newest", action="store_true", help="in place of the pinned versions")
    parser.add_argument("--sync", action="store_true", help="only load what mcp-lint sync writes")
    parser.add_argument("names", nargs="*", metavar="NAME")
    options = parser.parse_args()
    known = {client.name: client for client in CLIENTS}
    for name in set(options.names) - set(known):
        parser.error(f"{name} is none of: {', '.join(known)}")

    def run(name: str) -> None:
        if not options.sync:
            record(known[name], options.newest)
        load_synced(known[name], options.newest)

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(run, options.names or known))


if __name__ == "__main__":
    main()
