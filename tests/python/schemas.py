"""Random schemas, and the properties that normalization must keep."""

from urllib.parse import unquote

from jsonschema import Draft202012Validator, validators

NAMES = ["a", "b", "type", "properties", "required", "definitions", "anyOf", "default"]
TYPES = ["string", "integer", "object", "array", "boolean", "null"]
SCALARS = [None, True, 0, 1, 2.5, "a", "b"]


def is_valid_schema(schema):
    validator = validators.validator_for(schema, default=Draft202012Validator)
    return validator(validator.META_SCHEMA).is_valid(schema)


def parameters(schema):
    properties = schema.get("properties") if isinstance(schema, dict) else None
    return list(properties) if isinstance(properties, dict) else []


def resolve(root, reference):
    for segment in reference.split("/")[1:]:
        segment = unquote(segment).replace("~1", "/").replace("~0", "~")
        root = root[int(segment)] if isinstance(root, list) else root[segment]
    return root


def random_value(rng, depth=2):
    if depth == 0 or rng.random() < 0.5:
        return rng.choice(SCALARS)
    if rng.random() < 0.3:
        return [random_value(rng, depth - 1) for _ in range(rng.randrange(3))]
    return {name: random_value(rng, depth - 1) for name in rng.sample(NAMES, rng.randrange(4))}


def random_schema(rng, depth=3):
    def child():
        return random_schema(rng, depth - 1)

    def children():
        return {name: child() for name in rng.sample(NAMES, rng.randrange(4))}

    def constants():
        return [{"const": rng.choice(["a", "b", "c", 1])} for _ in range(rng.randint(1, 3))]

    makers = {
        "type": lambda: rng.choice(TYPES),
        "required": lambda: rng.sample(NAMES, rng.randrange(3)),
        "default": lambda: {"type": "object", "definitions": 1, "required": ["x"]},
        "const": lambda: rng.choice(SCALARS),
        "maxLength": lambda: rng.randrange(2),
    }
    if depth > 0:
        union = rng.choice([constants, lambda: [child()], lambda: [child(), child()]])
        for keyword in ("anyOf", "oneOf"):
            makers[keyword] = lambda: union() + [{"type": "null"}] * rng.randrange(2)
        makers.update({"properties": children, "definitions": children, "$defs": children})
        makers.update({"items": child, "not": child, "allOf": lambda: [child()]})
    return {key: makers[key]() for key in rng.sample(sorted(makers), rng.randrange(4))}


def pointers(schema, path="#"):
    """The pointer of every subschema of a schema from random_schema()."""
    yield path
    for key, value in schema.items():
        if key in ("properties", "definitions", "$defs"):
            for name, child in value.items():
                yield from pointers(child, f"{path}/{key}/{name}")
        elif key in ("anyOf", "oneOf", "allOf"):
            for index, child in enumerate(value):
                yield from pointers(child, f"{path}/{key}/{index}")
        elif key in ("items", "not"):
            yield from pointers(value, f"{path}/{key}")
