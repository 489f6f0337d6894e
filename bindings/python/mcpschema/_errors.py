"""The exceptions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

_Choice = TypeVar("_Choice")
_LONGEST_POINTER_SHOWN = 200


class Error(Exception):
    """The base of this package's exceptions.

    A fault in text has a `line` and a `column`, which count from 1. One in dicts and lists has a
    JSON `pointer`. What does not apply is None.
    """

    def __init__(
        self,
        message: str,
        *,
        hint: str | None = None,
        line: int | None = None,
        column: int | None = None,
        pointer: str | None = None,
    ) -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint
        self.line = line
        self.column = column
        self.pointer = pointer

    def __str__(self) -> str:
        place = ""
        if self.line:
            place = f"line {self.line}, column {self.column}: "
        elif self.pointer:
            cut = "..." if len(self.pointer) > _LONGEST_POINTER_SHOWN else ""
            place = f"at {self.pointer[:_LONGEST_POINTER_SHOWN]!r}{cut}: "
        return place + self.message + (f" ({self.hint})" if self.hint else "")


class InputError(Error, ValueError):
    """The input is not JSON, or is not what the function takes."""


class LimitError(InputError):
    """The input is too large or too deep, or the work on it ran away."""


class SchemaError(InputError):
    """A schema is not valid, or has a reference that does not resolve."""


class RewriteError(Error):
    """A schema or a tool cannot be given the form that was asked for."""


class ValidationError(Error):
    """An instance or a model's call does not fit its schema."""


def native_error(
    class_name: str,
    message: str,
    hint: str | None,
    line: int,
    column: int,
    path: list[object] | None,
) -> Error:
    """Called by the extensions."""
    steps = (str(step).replace("~", "~0").replace("/", "~1") for step in path or ())
    pointer = None if path is None else "".join(f"/{step}" for step in steps)
    kind: type[Error] = globals()[class_name]
    return kind(message, hint=hint, line=line or None, column=column or None, pointer=pointer)


def index_among(choices: Sequence[_Choice], chosen: _Choice, parameter: str) -> int:
    if chosen not in choices:
        raise InputError(f"{parameter} {chosen!r} is none of: {', '.join(map(str, choices))}")
    return choices.index(chosen)


# Tracebacks then show the names by which they are caught.
for _class in (Error, InputError, LimitError, SchemaError, RewriteError, ValidationError):
    _class.__module__ = "mcpschema"
