"""Waiting for conditions, and threads whose failures fail the test."""

import os
import threading
import time

PATIENCE = float(os.environ.get("MCP_PATIENCE", 30))
failures = []


def until(condition, what=None):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + PATIENCE
    pause = 0.0002
    while not (value := condition()):
        if failures:
            raise failures.pop(0)
        if time.monotonic() > deadline:
            raise AssertionError(f"still waiting for {what() if what else condition}")
        time.sleep(pause)
        pause = min(pause * 1.5, 0.02)
    return value


def nth(items, number):
    """Waits for an item of the list that a function gives. The first is number 1."""
    until(lambda: len(items()) >= number, lambda: f"item {number} of {items()}")
    return items()[number - 1]


def background(work, *args):
    def run():
        try:
            work(*args)
        except Exception as failure:
            failures.append(failure)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    return thread
