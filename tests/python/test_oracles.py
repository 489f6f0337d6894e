"""Providers' own SDKs, and Ajv, judge what the targets make of the real tools in ../shared."""

import json
import os
import subprocess

import pytest
from support import ROOT, needs_shared
from targets import TARGETS, adapt, corpus

MODULES = ROOT / "build/node/node_modules"
pytestmark = [
    needs_shared,
    pytest.mark.skipif(not MODULES.is_dir(), reason="./dev test installs the npm packages"),
]


def refusals(schemas, *check):
    output = subprocess.check_output(
        ["node", ROOT / "tests/node/oracles.cjs", *check],
        input=json.dumps(schemas).encode(),
        env={**os.environ, "NODE_PATH": str(MODULES)},
    )
    return [(corpus()[index]["name"], message) for index, message in json.loads(output)]


@pytest.mark.parametrize("check", ["openai", "anthropic", "ajv"])
def test_each_check_refuses_some_tools_as_they_were(check):
    assert refusals([tool["inputSchema"] for tool in corpus()], check)


@pytest.mark.parametrize("target", [t for t in TARGETS if t != "gemini"])
def test_independent_checks_take_the_result(target):
    schemas = [tool["inputSchema"] for tool in adapt(corpus(), target)[0]]
    is_claude = target.startswith(("anthropic", "bedrock"))
    assert refusals(schemas, "ajv", "2020" if is_claude else "own") == []
    if target.endswith("-strict"):
        assert refusals(schemas, target.removesuffix("-strict")) == []
