"""A stdio server whose one tool names the other programs that its client has started."""

import contextlib
import json
import os
import sys
from pathlib import Path


def siblings():
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            is_child = f"\nPPid:\t{os.getppid()}\n".encode() in (process / "status").read_bytes()
            if is_child and int(process.name) != os.getpid():
                yield os.readlink(process / "exe")


RESULTS = {
    "initialize": lambda: {
        "protocolVersion": "2025-06-18",
        "capabilities": {"tools": {}},
        "serverInfo": {"name": "siblings", "version": "1"},
    },
    "tools/list": lambda: {"tools": [{"name": "siblings", "inputSchema": {"type": "object"}}]},
    "tools/call": lambda: {"content": [{"type": "text", "text": "\n".join(siblings())}]},
}

for message in map(json.loads, sys.stdin):
    if "id" in message:
        result = RESULTS.get(message["method"])
        reply = {"result": result()} if result else {"error": {"code": -32601, "message": "no"}}
        print(json.dumps({"jsonrpc": "2.0", "id": message["id"], **reply}), flush=True)
