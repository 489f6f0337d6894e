"""What diff calls compatible must be so, as judged by the jsonschema package."""

import json
import os
import random
from collections import Counter, defaultdict

import pytest
from arguments import generate
from jsonschema import Draft202012Validator, validators
from schemas import random_schema
from support import SHARED, needs_shared, run_json, write

SEED = int(os.environ.get("MCP_SEED", "1"))
DRAWS = 4
MAPS = ("properties", "patternProperties", "$defs", "definitions")
LISTS = ("anyOf", "oneOf", "allOf", "prefixItems")
SINGLES = ("items", "additionalProperties", "propertyNames", "not", "if", "then", "else")
LIMITS = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"]
LIMITS += [end + what for end in ("min", "max") for what in ("Length", "Items", "Properties")]
TYPES = ["string", "integer", "number", "boolean", "null", "array", "object"]


@pytest.fixture(scope="module")
def corpus():
    files = sorted((SHARED / "data/servers").glob("*.json"))
    return {file.stem: json.loads(file.read_bytes())["tools"] for file in files}


def nodes(schema):
    if not isinstance(schema, dict):
        return
    yield schema
    for key, value in schema.items():
        if key in MAPS and isinstance(value, dict):
            value = list(value.values())
        elif key not in LISTS + SINGLES:
            continue
        for child in value if isinstance(value, list) else [value]:
            yield from nodes(child)


def small_schema(rng):
    return rng.choice([{}, {"type": rng.choice(TYPES)}, {"const": "a"}, {"enum": [1, None]}])


def edit_keyword(node, rng):
    key = rng.choice([key for key in node if key not in ("description", "title")] or [None])
    value = node.get(key)
    if rng.random() < 0.3:
        node.pop(key, None)
    elif key in LIMITS and isinstance(value, (int, float)):
        node[key] = max(1, value + rng.choice([-1, 1, value]))
    elif key == "type" and isinstance(value, str):
        other = rng.choice([name for name in TYPES if name != value])
        node[key] = rng.choice([other, [value, other]])
    elif isinstance(value, list) and len(value) > 1 and rng.random() < 0.5:
        value.pop(rng.randrange(len(value)))
    elif key in LISTS and isinstance(value, list):
        value.append(small_schema(rng))
    elif key == "enum" and isinstance(value, list):
        value.append("another")


def add_keyword(node, rng):
    key = rng.choice([*LIMITS, "uniqueItems", "items", "additionalProperties", "const", "not"])
    others = {"uniqueItems": True, "const": "a", "additionalProperties": rng.random() < 0.5}
    node[key] = rng.randint(1, 3) if key in LIMITS else others.get(key, small_schema(rng))


def add_property(node, rng):
    """`k0` is a name that generate() uses in maps and untyped values."""
    name = rng.choice(["added", "k0"])
    if isinstance(node.setdefault("properties", {}), dict):
        node["properties"][name] = small_schema(rng)
    if rng.random() < 0.2:
        node["required"] = [name]


def wrap(node, rng):
    inner = {key: node.pop(key) for key in list(node) if key not in ("$schema", *MAPS[2:])}
    node[rng.choice(LISTS[:3])] = [inner, small_schema(rng)][: rng.randint(1, 2)]


def swap_union(node, rng):
    present = [key for key in LISTS[:3] if key in node]
    if present:
        node[rng.choice(LISTS[:3])] = node.pop(present[0])
    else:
        edit_keyword(node, rng)


def mutated(schema, rng):
    schema = json.loads(json.dumps(schema))
    for _ in range(rng.choice([1, 1, 2])):
        edit = rng.choice([edit_keyword, edit_keyword, add_keyword, add_property, wrap, swap_union])
        edit(rng.choice(list(nodes(schema))), rng)
    return schema


def verdict(schema, value):
    """None where the schema is too broken to judge by."""
    try:
        return validators.validator_for(schema, default=Draft202012Validator)(schema).is_valid(
            value
        )
    except Exception:
        return None


def check(pairs, key, rng, label):
    dumps = [[{"name": str(i), key: pair[side]} for i, pair in enumerate(pairs)] for side in (0, 1)]
    found = defaultdict(set)
    for change in run_json("diff", write("old", dumps[0]), write("new", dumps[1]))["changes"]:
        found[int(change["tool"])].add(change["class"])

    tried = Counter()
    for index, (old, new) in enumerate(pairs):
        if old == new or not found[index] <= {"compatible", "trust"}:
            continue
        inner, outer = (old, new) if key == "inputSchema" else (new, old)
        tried["tools"] += 1
        for _ in range(DRAWS):
            value = generate(inner, rng)
            if (isinstance(value, dict) or key != "inputSchema") and verdict(inner, value):
                tried["arguments"] += 1
                assert verdict(outer, value) is not False, json.dumps([old, new, value])
    print(f"\n{label}, {key}: {len(pairs)} mutated; {tried['tools']} tools let through, ", end="")
    print(f"and tried with {tried['arguments']} arguments")
    assert tried["tools"] > len(pairs) / 10


def undeclared_names_are_unused(schema):
    """The one assumption: nobody sent `k0` to a tool that declared no parameters."""
    return schema if schema.get("properties") else {**schema, "properties": {"unused": {}}}


@needs_shared
@pytest.mark.parametrize("key", ["inputSchema", "outputSchema"])
def test_real_schemas(corpus, key):
    rng = random.Random(SEED)
    schemas = [tool["inputSchema"] for tools in corpus.values() for tool in tools]
    schemas = [undeclared_names_are_unused(s) for s in schemas if isinstance(s, dict)]
    check([(schema, mutated(schema, rng)) for schema in schemas], key, rng, "real schemas")


@pytest.mark.parametrize("key", ["inputSchema", "outputSchema"])
def test_random_schemas(key):
    """These are dense in the unions and negations that real ones seldom have."""
    rng = random.Random(SEED)
    pairs = [
        (schema, mutated(schema, rng)) for schema in (random_schema(rng, 2) for _ in range(3000))
    ]
    pairs += [(new, old) for old, new in pairs]
    check(
        [[{"properties": {"p": s}, "required": ["p"]} for s in pair] for pair in pairs],
        key,
        rng,
        "random schemas",
    )


def with_keys_shuffled(value, rng):
    if isinstance(value, dict):
        return {
            key: with_keys_shuffled(value[key], rng) for key in rng.sample(list(value), len(value))
        }
    return [with_keys_shuffled(v, rng) for v in value] if isinstance(value, list) else value


def reordered(tool, rng):
    tool = with_keys_shuffled(tool, rng)
    for schema in (tool.get("inputSchema"), tool.get("outputSchema")):
        text = json.dumps(schema)
        for node in nodes(schema):
            for key in ("required", "enum", "type", *LISTS[:3]):
                # A reference may point at a branch by its place.
                if isinstance(node.get(key), list) and f"/{key}/" not in text:
                    rng.shuffle(node[key])
        if isinstance(schema, dict):
            schema.setdefault("minProperties", 0)  # so that no tool is passed over as equal
    return tool


@needs_shared
def test_every_dump_reordered_is_no_change(corpus):
    rng = random.Random(SEED)
    other = {
        server: [reordered(tool, rng) for tool in rng.sample(tools, len(tools))]
        for server, tools in reversed(corpus.items())
    }
    assert run_json("diff", write("old", corpus), write("new", other))["changes"] == []


def recursive_schema(rng):
    def part(depth):
        if depth == 0 or rng.random() < 0.3:
            return rng.choice([{"$ref": f"#/$defs/{rng.choice('ABC')}"}, small_schema(rng)])
        if rng.random() < 0.6:
            return {
                "type": "object",
                "properties": {n: part(depth - 1) for n in rng.sample("abc", 2)},
            }
        return {rng.choice(LISTS[:3]): [part(depth - 1) for _ in range(rng.randint(1, 3))]}

    definitions = {n: {"type": "object", "properties": {"x": part(2), "y": part(1)}} for n in "ABC"}
    return {"properties": {"p": part(2)}, "$defs": definitions}


def test_recursive_unions_reordered_are_no_change():
    rng = random.Random(SEED)
    old = [{"name": str(i), "inputSchema": recursive_schema(rng)} for i in range(1500)]
    new = [reordered(tool, rng) for tool in old]
    assert run_json("diff", write("old", old), write("new", new))["changes"] == []
