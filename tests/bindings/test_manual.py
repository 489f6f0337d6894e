"""Runs the examples of docs/python.md, in a copy of corpus/examples."""

import doctest
import re
import shutil

import pytest
from peers import EVERYTHING, NODE_PATH, needs_client, needs_everything
from support import ROOT

PAGE = ROOT / "docs/python.md"
SCHEMAS, CLIENT = PAGE.read_text().split("\n## The client\n")


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(SCHEMAS, id="schemas"),
        pytest.param(CLIENT, id="client", marks=[needs_client, needs_everything]),
    ],
)
def test_examples_show_real_output(text, monkeypatch):
    shutil.copytree(ROOT / "corpus/examples", ".", dirs_exist_ok=True)
    monkeypatch.setenv("PATH", f"{EVERYTHING.parent}:{NODE_PATH}")
    monkeypatch.setenv("OSV_ENDPOINT", "off")
    examples = "\n".join(re.findall(r"```pycon\n(.*?)```", text, flags=re.DOTALL))
    test = doctest.DocTestParser().get_doctest(f">>> import mcpschema\n{examples}", {}, "", "", 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert not failed and attempted > 5
