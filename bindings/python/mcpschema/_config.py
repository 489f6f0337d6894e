"""What a client does to the entries of its config."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any, TypeVar

from . import _schema

_Value = TypeVar("_Value")


def interpolate(value: _Value, env: Mapping[str, str] | None = None) -> _Value:
    """Expands `${NAME}` and `${env:NAME}` in every string, once. Unset names stay as written.

    `env` is `os.environ` by default. Values that JSON cannot hold, such as dates, pass through.
    """
    variables = os.environ if env is None else env

    def lookup(name: str) -> bytes | None:
        try:
            found = variables.get(name)
        except UnicodeEncodeError:  # from os.environ, for a name that no variable can have
            return None
        return None if found is None else str.encode(found, "utf-8", "surrogatepass")

    result: _Value = _schema.interpolate(value, lookup)
    return result


def hidden_whitespace(entry: dict[str, Any]) -> list[str]:
    """The paths, such as `args[2]`, of the strings that start or end with whitespace."""
    return _schema.hidden_whitespace(entry)


def entry_fingerprint(entry: dict[str, Any]) -> str:
    """The fingerprint under which Hermes caches the tools of a server's expanded entry."""
    return _schema.entry_fingerprint(entry)
