"""A stdio server for the tests of mcp-client. It appends all that it hears to the file argv[1]."""

import json
import os
import sys

ESCAPES = "a\x1b]0;title\x07b\r\nc\u202ed"
FORM = {
    "type": "object",
    "properties": {
        "name": {"type": "string", "description": "Who\x1b[2J"},
        "age": {"type": "integer", "minimum": 0},
        "agrees": {"type": "boolean"},
        "size": {"type": "string", "oneOf": [{"const": c, "title": c.upper()} for c in "sml"]},
        "sides": {"type": "array", "items": {"type": "string", "enum": ["rice", "slaw"]}},
        "score": {"type": "number", "default": 95.5},
        "note": {"type": "string"},
    },
    "required": ["name"],
}
NAMES = ["echo", "fail", "hang", "escapes", "environment", "form", "big", "misfit"]
TOOLS = [{"name": n, "description": "Does it.", "inputSchema": {"type": "object"}} for n in NAMES]
TOOLS[0]["annotations"] = {"readOnlyHint": True}
TOOLS[0]["inputSchema"]["properties"] = {
    "a b": {"type": "integer", "maximum": 18446744073709551615},
    "mode": {"anyOf": [{"const": "x"}, {"const": "y"}]},
}
TOOLS[3]["description"] = ESCAPES
TOOLS[7]["outputSchema"] = {"type": "object", "required": ["count"]}


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def hear():
    line = sys.stdin.readline()
    if not line:
        sys.exit()
    with open(sys.argv[1], "a") as log:
        log.write(line)
    return json.loads(line)


def says(text, **fields):
    return {"content": [{"type": "text", "text": text}], **fields}


def call(params):
    name, token = params["name"], params.get("_meta", {}).get("progressToken")
    if name == "hang" and token is not None:
        step = {"progressToken": token, "progress": 1, "total": 4, "message": "dig\x1b[2Jging"}
        send(method="notifications/progress", params=step)
    if name == "form":
        send(
            id="q",
            method="elicitation/create",
            params={"message": "Order?", "requestedSchema": FORM},
        )
        return says(json.dumps(hear().get("result")))
    return {
        "echo": says(json.dumps(params.get("arguments"))),
        "fail": says("no luck with Bearer abc123\x1b[2J", isError=True),
        "escapes": says(ESCAPES),
        "environment": says(json.dumps({**os.environ, "cwd": os.getcwd()})),
        "big": says("x" * 1_000_000 if name == "big" else ""),
        "misfit": says("fine", structuredContent={}),
    }.get(name)


def page(key, items, params):
    if os.environ.get("ENDLESS"):
        return {key: [], "nextCursor": params.get("cursor", "") + "x"}
    return {key: items[1:]} if "cursor" in params else {key: items[:1], "nextCursor": "more"}


def greeting(params):
    capabilities = {"tools": {}, "resources": {}, "prompts": {}}
    info = {"name": "scripted", "version": "7"}
    return {
        "protocolVersion": params["protocolVersion"],
        "capabilities": capabilities,
        "serverInfo": info,
    }


def prompt(params):
    content = {"type": "text", "text": f"Review {params['arguments']['topic']}."}
    return {"messages": [{"role": "user", "content": content}]}


RESOURCES = [{"uri": "demo://a", "name": "first"}, {"uri": "demo://bb", "name": "second"}]
TEMPLATES = [{"uriTemplate": "demo://{id}", "name": "any"}]
PROMPTS = [{"name": "review", "arguments": [{"name": "topic", "required": True}, {"name": "tone"}]}]
HANDLERS = {
    "initialize": greeting,
    "tools/list": lambda params: page("tools", TOOLS, params),
    "tools/call": call,
    "resources/list": lambda params: page("resources", RESOURCES, params),
    "resources/templates/list": lambda params: page("resourceTemplates", TEMPLATES, params),
    "resources/read": lambda params: {"contents": [{"uri": params["uri"], "text": "no newline"}]},
    "prompts/list": lambda params: page("prompts", PROMPTS, params),
    "prompts/get": prompt,
}

if __name__ == "__main__":
    with open(sys.argv[1] + ".pids", "a") as pids:
        print(os.getpid(), file=pids)
    while True:
        request = hear()
        handler = HANDLERS.get(request.get("method"))
        result = handler(request.get("params", {})) if handler else None
        if result:
            send(id=request["id"], result=result)
        elif not handler and "id" in request:
            send(id=request["id"], error={"code": -32601, "message": "Method not found"})
