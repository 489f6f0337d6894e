"""Seeded properties of normalization, judged by the jsonschema package."""

import json
import random
from pathlib import Path

from jsonschema import Draft202012Validator
from schemas import is_valid_schema, parameters, pointers, random_schema, random_value, resolve
from support import run, write


def random_root(rng):
    inner = random_schema(rng)
    target = rng.choice(list(pointers(inner, "#/properties/a")))
    return {"properties": {"a": inner, "b": {"$ref": target}}, "definitions": {}}


def test_normalization_keeps_its_promises():
    rng = random.Random(1)
    schemas = [random_root(rng) for _ in range(2000)]
    path = write("in.json", [{"name": str(i), "inputSchema": s} for i, s in enumerate(schemas)])
    text = path.read_text()
    once = run("normalize", "--report", "report.json", path, status=0).stdout
    assert path.read_text() == text
    assert run("normalize", "-", stdin=once, status=0).stdout == once

    labels_checked = 0
    report = json.loads(Path("report.json").read_text())["tools"]
    for before, tool, entry in zip(schemas, json.loads(once), report, strict=True):
        after = tool["inputSchema"]
        assert is_valid_schema(before) and is_valid_schema(after), before
        assert parameters(after) == parameters(before)
        assert isinstance(resolve(after, after["properties"]["b"]["$ref"]), dict)
        labels = {edit["label"] for edit in entry["edits"]}
        if "lossy" in labels:
            continue
        old, new = Draft202012Validator(before), Draft202012Validator(after)
        for _ in range(10):
            arguments = {rng.choice("ab"): random_value(rng)}
            was, now = old.is_valid(arguments), new.is_valid(arguments)
            assert was == now or (was and "narrower" in labels), (before, arguments)
            labels_checked += 1
    assert labels_checked > 10_000
