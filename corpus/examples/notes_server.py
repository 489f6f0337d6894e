"""A small MCP server on stdio, for the manual's examples."""

from __future__ import annotations

import json
import sys
from typing import Any

TOOLS = [
    {
        "name": "find_notes",
        "description": "Finds the notes that hold a word.",
        "inputSchema": {
            "type": "object",
            "properties": {"word": {"type": "string"}},
            "required": ["word"],
        },
        "annotations": {"readOnlyHint": True},
    },
    {
        "name": "clear_notes",
        "description": "Deletes every note.",
        "inputSchema": {"type": "object", "properties": {}},
    },
]
notes = ["buy milk", "call the plumber", "return the milk crate"]


def call(name: str, arguments: dict[str, str]) -> str:
    if name == "find_notes":
        return "\n".join(note for note in notes if arguments.get("word", "") in note)
    notes.clear()
    return "no notes are left"


def answer(method: str, params: dict[str, Any]) -> dict[str, Any]:
    if method == "initialize":
        info = {"name": "notes", "version": "1.0.0"}
        offer = {"protocolVersion": "2025-11-25", "capabilities": {"tools": {}}}
        return {"result": {**offer, "serverInfo": info}}
    if method == "tools/list":
        return {"result": {"tools": TOOLS}}
    if method == "tools/call":
        text = call(params["name"], params.get("arguments", {}))
        return {"result": {"content": [{"type": "text", "text": text}]}}
    return {"error": {"code": -32601, "message": "Method not found"}}


for line in sys.stdin:
    message = json.loads(line)
    if "id" in message:
        reply = answer(message["method"], message.get("params", {}))
        print(json.dumps({"jsonrpc": "2.0", "id": message["id"], **reply}), flush=True)
