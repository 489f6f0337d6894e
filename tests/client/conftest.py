"""Gives the client's tests the harness, and the fixtures and modules of tests/python."""

import sys
from pathlib import Path

import pytest

TESTS = Path(__file__).resolve().parents[1]
sys.path += [str(TESTS), str(TESTS / "python")]
pytest.register_assert_rewrite("harness", "gateway_host")

from gateway_host import serve, stage  # noqa: E402, F401
from harness.fixtures import *  # noqa: E402, F403
from python.conftest import pytest_sessionfinish, scratch_folder  # noqa: E402, F401
