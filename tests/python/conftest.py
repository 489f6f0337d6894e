import csv
import fnmatch
import os

import pytest
from support import ROOT, TARGET


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def pytest_sessionfinish(session, exitstatus):
    """Lets ctest show a file as skipped, which a plain success would hide."""
    if exitstatus == 0 and session.config.pluginmanager.get_plugin("terminalreporter").stats.get(
        "skipped"
    ):
        session.exitstatus = 77


def pytest_collection_modifyitems(items):
    """Skips what a build for another system is known not to do."""
    with open(ROOT / "tests/ports/exceptions.tsv") as table:
        rows = [r for r in csv.DictReader(table, delimiter="\t") if TARGET]
    # The program for Windows also answers to `wine`, or on Windows itself to `windows`.
    names = [TARGET, *(["windows" if os.name == "nt" else "wine"] * (TARGET == "x86_64-windows"))]
    for item in items:
        for row in rows:
            is_for_target = not set(names).isdisjoint(row["targets"].split())
            if is_for_target and fnmatch.fnmatch(f"{item.path.stem}::{item.name}", row["test"]):
                item.add_marker(pytest.mark.skip(row["reason"]))
