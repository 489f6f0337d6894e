"""On the captured tools, the module agrees with the command line."""

import json

import mcpschema
import pytest
from support import SHARED, needs_shared, run, write

pytestmark = needs_shared


@pytest.fixture(scope="module")
def dump():
    files = sorted((SHARED / "data/servers").glob("*.json"))
    return json.dumps([t for file in files for t in json.loads(file.read_text())["tools"]]).encode()


@pytest.mark.parametrize("target", ["basic", "openai-strict", "gemini"])
def test_lists_and_bytes_come_out_alike(dump, target):
    tools = json.loads(dump)
    expected = json.loads(run("normalize", "--target", target, write("tools.json", dump)).stdout)
    assert mcpschema.adapt(tools, target).tools == expected != tools
    assert json.loads(mcpschema.adapt(dump, target).tools) == expected
    assert json.dumps(tools).encode() == dump


def test_a_lone_schema_comes_out_as_in_a_list(dump):
    tools = json.loads(dump)
    alone = [mcpschema.normalize(tool.get("inputSchema")) for tool in tools]
    listed = [tool["inputSchema"] for tool in mcpschema.adapt(tools, "basic").tools]
    assert json.dumps(alone) == json.dumps(listed)
    assert json.dumps(tools).encode() == dump
