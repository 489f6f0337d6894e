"""Gives these tests the fixtures and the modules of tests/python."""

import sys
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
sys.path += [str(TESTS), str(TESTS / "python")]

from python.conftest import scratch_folder  # noqa: E402, F401
