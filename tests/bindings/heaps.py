"""Measures what a piece of work leaves behind, on Python's heap and on C's."""

import ctypes
import gc
import sys

import pytest

LIBC = ctypes.CDLL(None)
needs_glibc = pytest.mark.skipif(not hasattr(LIBC, "mallinfo2"), reason="it needs mallinfo2()")


def in_use():
    """Python's blocks, and malloc's bytes."""

    class Info(ctypes.Structure):
        _fields_ = [("figures", ctypes.c_size_t * 10)]

    LIBC.mallinfo2.restype = Info
    gc.collect()
    figures = LIBC.mallinfo2().figures
    return sys.getallocatedblocks(), figures[4] + figures[7]


def grows(work, calls):
    """True if one block in ten calls, or four bytes in each, stays behind."""
    before = in_use()
    for _ in range(calls):
        work()
    after = in_use()
    return after[0] - before[0] > calls / 10 or after[1] - before[1] > 4 * calls


def leaks(work, calls):
    """A cache that is filling stops growing, and a leak does not."""
    grows(work, calls // 20)
    return all(grows(work, calls) for _ in range(3))
