"""Runs the *.test.mjs beside this file. Each also runs alone: node schemas.test.mjs."""

import re

import pytest
from nodes import HERE, NODES, OLDEST, needs_package, output

pytestmark = needs_package

# These take seconds, and most of that in WebAssembly, which is the same in every release.
SLOW = ["limits", "memory"]
QUICK = sorted({file.name.split(".")[0] for file in HERE.glob("*.test.mjs")} - set(SLOW))


def check(node, name):
    report = output(node, "--test-reporter=tap", HERE / f"{name}.test.mjs")
    assert re.search(r"^# pass [1-9]", report, re.MULTILINE)
    skipped = re.findall(r"# SKIP (.*)", report)
    if skipped:
        pytest.skip(skipped[0])


@pytest.mark.parametrize("release", NODES)
@pytest.mark.parametrize("name", QUICK)
def test_on_each_release(name, release):
    check(NODES[release], name)


@pytest.mark.parametrize("name", SLOW)
def test_on_the_oldest_release(name):
    check(OLDEST, name)
