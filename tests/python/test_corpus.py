"""Normalization of the real tools in ../shared."""

import json

from schemas import is_valid_schema, parameters
from support import SHARED, needs_shared, run


def without_schema(tool):
    return [item for item in tool.items() if item[0] != "inputSchema"]


@needs_shared
def test_real_tools_come_to_no_harm():
    files = sorted((SHARED / "data/servers").glob("*.json"))
    once = run("normalize", "--compact", *files, status=0).stdout
    assert run("normalize", "--compact", "-", stdin=once, status=0).stdout == once

    before = [tool for file in files for tool in json.loads(file.read_bytes())["tools"]]
    after = [tool for line in once.split("\n")[:-1] for tool in json.loads(line)["tools"]]
    changed = [(a, b) for a, b in zip(before, after, strict=True) if json.dumps(a) != json.dumps(b)]
    assert (len(before), len(changed)) == (7597, 882)
    for old, new in changed:
        assert without_schema(old) == without_schema(new)
        assert parameters(old["inputSchema"]) == parameters(new["inputSchema"])
        assert is_valid_schema(new["inputSchema"]) or not is_valid_schema(old["inputSchema"])
