"""Inputs that more than one topic measures."""

from __future__ import annotations

from pathlib import Path

from measure import SERVERS

LOCAL_SERVER = """\
  local-{n}:
    command: npx
    args: ["-y", "@example/server-{n}@1.2.3", "--root", "/srv/data/{n}"]
    env:
      API_TOKEN: ${{TOKEN_{n}}}
      LOG_LEVEL: info
    timeout: 120
    tools:
      include: ["list_*", "get_*", search]
"""
REMOTE_SERVER = """\
  remote-{n}:
    url: https://mcp{n}.example.com/mcp
    headers:
      Authorization: Bearer ${{REMOTE_{n}}}
    trust: untrusted
    sampling:
      enabled: false
"""


def hermes_config(servers: int) -> str:
    """A correct config, half local servers and half remote ones."""
    entries = "".join((LOCAL_SERVER + REMOTE_SERVER).format(n=n) for n in range(servers // 2))
    return f"---\nmcp_servers:\n{entries}"


def write_real_dump(path: Path, copies: int = 1) -> Path:
    """Joins the captured lists as text, so that every spelling stays as it was captured."""
    texts = (file.read_bytes() for file in sorted(SERVERS.glob("*.json")))
    lists = [text[text.index(b"[") + 1 : text.rindex(b"]")] for text in texts]
    path.write_bytes(b'{"tools":[' + b",".join(filter(None, lists * copies)) + b"]}")
    return path
