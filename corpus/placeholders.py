"""Replaces the prose of a dump and keeps all else: structure, key order and number spellings."""

from __future__ import annotations

import json
from typing import Any

PROSE_KEYS = {"description", "title", "$comment"}
# The keys under these are names, and so are not taken for keywords.
NAME_MAPS = {"properties", "patternProperties", "$defs", "definitions", "dependentSchemas"}
# These decide what is valid.
CONSTRAINTS = {"enum", "const", "pattern", "required"}
# Under any other key, such as `default` or a vendor's own, so many words are taken for prose.
FEWEST_WORDS = 5


class Number(str):
    """As it was spelt."""


def read(text: str) -> Any:
    return json.loads(text, parse_int=Number, parse_float=Number)


def without_prose(value: Any, key: str = "") -> Any:
    """`key` is the keyword that the value stands under."""
    if key in CONSTRAINTS or isinstance(value, Number):
        return value
    if isinstance(value, dict):
        return {k: without_prose(v, "" if key in NAME_MAPS else k) for k, v in value.items()}
    if isinstance(value, list):
        return [without_prose(item) for item in value]
    if isinstance(value, str) and len(value.split()) >= (1 if key in PROSE_KEYS else FEWEST_WORDS):
        return f"({len(value)} characters)"
    return value


def compact(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ",".join(f"{compact(k)}:{compact(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(compact, value)) + "]"
    return str(value) if isinstance(value, Number) else json.dumps(value)


def one_tool_a_line(dump: Any) -> str:
    return '{"tools":[\n' + ",\n".join(map(compact, dump["tools"])) + "\n]}\n"
