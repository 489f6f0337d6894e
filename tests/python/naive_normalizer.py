"""A normalizer with a deliberate fault, for `mcp-lint fuzz` to find.

It takes every object for a schema, so it also "repairs" a map of properties when one of them is
named `properties`.
"""

import json
import sys


def repair(node):
    if isinstance(node, list):
        return [repair(item) for item in node]
    if not isinstance(node, dict):
        return node
    node = {key: repair(value) for key, value in node.items()}
    if "properties" in node:
        node.setdefault("type", "object")
    return node


if __name__ == "__main__":
    dump = json.load(sys.stdin)
    for tool in dump["tools"]:
        tool["inputSchema"] = repair(tool["inputSchema"])
    json.dump(dump, sys.stdout)
