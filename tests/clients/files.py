"""Writes cases as a client's file. Every file also has a right server, the control, which tells a
refused file from a lost server."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any, Callable

from cases import NUMBER, Case, Cases
from clients import ROOT, Client, Entry

PROGRAMS = Path(os.environ.get("MCP_BUILD_DIR", ROOT / "build/release")) / "bin"

SPELLINGS: dict[str, Callable[[str], bytes]] = {
    "byte order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "empty file": lambda text: b"",
    "cut short": lambda text: text.rstrip()[:-1].encode(),
    "line comment": lambda text: f"// a remark\n{text}".encode(),
    "block comment": lambda text: f"/* a remark */\n{text}".encode(),
    "# comment": lambda text: f"# a remark\n{text}".encode(),
    "trailing comma": lambda text: (text.rstrip()[:-1] + "," + text.rstrip()[-1]).encode(),
}


def toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{toml(k)} = {toml(v)}" for k, v in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False)


def can_write(client: Client, case: Case) -> bool:
    return not (client.path.endswith(".toml") and "null" in json.dumps(case.entry))


def numbered(value: Any, number: int) -> Any:
    return json.loads(json.dumps(value).replace(NUMBER, str(number)))


def convert(client: Client, servers: Entry) -> str:
    command = [str(PROGRAMS / "mcp-lint"), "convert", "--dialect=claude-code", "--to", client.name]
    source = json.dumps({"mcpServers": servers})
    return subprocess.run([*command, "-"], input=source, capture_output=True, text=True).stdout


def text_of(client: Client, servers: Entry) -> str:
    if client.path.endswith(".toml"):
        lines = [f"{toml(name)} = {toml(entry)}\n" for name, entry in servers.items()]
        return f"[{client.root_key}]\n" + "".join(lines)
    if client.path.endswith(".yaml"):
        items = [{"name": n, **e} if isinstance(e, dict) else e for n, e in servers.items()]
        lines = [f"  - {json.dumps(item)}\n" for item in items]
        return f"name: cases\nversion: 1.0.0\n{client.root_key}:\n" + "".join(lines)
    return json.dumps({client.root_key: servers}, ensure_ascii=False) + "\n"


def content(client: Client, cases: dict[int, Case], control: int) -> bytes:
    """A case with a spelling, or a converted one, must come alone."""
    first = next(iter(cases.values()))
    right = {"command": f"probe-{control}"} if first.converted else Cases(client).local()
    servers = {}
    for number, case in cases.items():
        servers[numbered(case.name or f"s{NUMBER}", number)] = numbered(case.entry, number)
    # It comes last, so that it also shows a client that gave up on the way.
    servers[f"control{control}"] = numbered(right, control)
    text = convert(client, servers) if first.converted else text_of(client, servers)
    return SPELLINGS[first.spelling](text) if first.spelling else text.encode()
