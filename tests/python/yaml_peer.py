"""PyYAML's libyaml loader, with its values in the form that the probe gives ours."""

import base64
import datetime
import json

import yaml
from support import probe

NULL, BOOLEAN, INTEGER, REAL, STRING, ARRAY, OBJECT, TIMESTAMP, BINARY = range(1, 10)


def tagged(value):
    if isinstance(value, dict):
        return [OBJECT, [tagged(part) for item in value.items() for part in item]]
    if isinstance(value, (list, tuple)):
        return [ARRAY, [tagged(item) for item in value]]
    if isinstance(value, set):
        return ["set", sorted(map(str, value))]
    if isinstance(value, bytes):
        return [BINARY, base64.b64encode(value).decode()]
    if isinstance(value, (str, datetime.date)):
        return [STRING if isinstance(value, str) else TIMESTAMP, str(value)]
    return [
        {type(None): NULL, bool: BOOLEAN, int: INTEGER, float: REAL}[type(value)],
        json.dumps(value),
    ]


def load(text):
    try:
        return tagged(yaml.load(text, yaml.CSafeLoader))
    except (yaml.YAMLError, ValueError):
        return None


def differences(texts):
    """Maps the name of each text on which the two disagree to (ours, PyYAML's)."""
    pairs = zip(probe("yaml", list(texts.values())), map(load, texts.values()))
    return {name: pair for name, pair in zip(texts, pairs) if pair[0] != pair[1]}
