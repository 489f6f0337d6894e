"""Gives these tests the Python package, and the fixtures and the modules of tests/python."""

import sys
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
sys.path += [str(TESTS), str(TESTS / "python")]

from python.conftest import pytest_sessionfinish, scratch_folder  # noqa: E402, F401
from support import BUILD  # noqa: E402

sys.path.insert(0, str(BUILD / "python"))
