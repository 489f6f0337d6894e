"""Random arguments that are very likely valid under a schema. Callers filter with a validator."""

import functools
import math
import re
import warnings
from fractions import Fraction
from urllib.parse import unquote

try:
    from re import _parser as sre_parse
except ImportError:
    import sre_parse

TYPES = ["string", "integer", "number", "boolean", "null", "array", "object"]
HINTS = {
    "object": {"properties", "required", "additionalProperties", "patternProperties"},
    "array": {"items", "prefixItems", "minItems", "maxItems", "contains"},
    "string": {"pattern", "minLength", "maxLength", "format"},
    "number": {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"},
}
FORMATS = {
    "date": "2024-02-29",
    "date-time": "2024-02-29T12:30:00Z",
    "time": "12:30:00Z",
    "duration": "P1D",
    "email": "a@example.com",
    "hostname": "example.com",
    "ipv4": "192.0.2.1",
    "uri": "https://example.com/a",
    "uuid": "123e4567-e89b-42d3-a456-426614174000",
}
LETTERS = "abcxyzABZ019_- é"
PRINTABLE = [chr(point) for point in range(32, 127)]
CATEGORIES = {"DIGIT": r"\d", "SPACE": r"\s", "WORD": r"\w"}

# Past either of the first two, only what is required is generated; past the last two, nothing.
SHALLOW, FEW_NODES, DEEPEST, MOST_NODES = 8, 300, 60, 5000
LONGEST = 2000


def generate(schema, rng, override=None):
    """One JSON value for `schema`, which is also the root of its local references.

    `override(node, make)` sees each schema object of `schema` that is about to be given a value,
    the targets of references and the chosen union branches included, and returns a value or
    NotImplemented. `make(subschema)` generates as usual; it skips `override` for `node` itself.
    """
    return Generator(schema, rng, override).make(schema)


def is_number(value):
    return isinstance(value, (int, float)) and not isinstance(value, bool) and abs(value) < 1e300


def field(node, key, kind):
    value = node.get(key)
    return value if isinstance(value, kind) else kind()


def count(node, key, default):
    return int(node[key]) if is_number(node.get(key)) else default


def types_of(node):
    named = node.get("type")
    return [name for name in (named if isinstance(named, list) else [named]) if name in TYPES]


def merge(a, b):
    """Roughly what both accept. Subschemas keep their identity, for `override`."""
    both = {**a, **b}
    for key in a.keys() & b.keys():
        x, y = a[key], b[key]
        if key == "type":
            xs, ys = (types_of(n) + ["integer"] * ("number" in types_of(n)) for n in (a, b))
            both[key] = [name for name in xs if name in ys] or y
        elif isinstance(x, list) and isinstance(y, list) and key in ("required", "enum"):
            both[key] = x + y if key == "required" else [value for value in x if value in y]
        elif isinstance(x, dict) and isinstance(y, dict) and key == "properties":
            shared = {name: {"allOf": [x[name], y[name]]} for name in x if name in y}
            both[key] = {**x, **y, **shared}
        elif is_number(x) and is_number(y):
            both[key] = max(x, y) if "min" in key.lower() else min(x, y)
    return both


class Generator:
    def __init__(self, root, rng, override):
        self.root, self.rng, self.override = root, rng, override
        self.depth = self.nodes = 0
        self.overriding = None

    @property
    def sparing(self):
        return self.depth > SHALLOW or self.nodes > FEW_NODES

    def make(self, schema):
        if self.depth > DEEPEST or self.nodes > MOST_NODES:
            return None
        self.depth += 1
        self.nodes += 1
        value = self.combined(schema)
        self.depth -= 1
        return value

    def overridden(self, node):
        if not self.override or node is self.overriding:
            return NotImplemented
        outer, self.overriding = self.overriding, node
        value = self.override(node, self.make)
        self.overriding = outer
        return value

    def resolve(self, reference):
        node = self.root
        try:
            for segment in reference.split("/")[1:]:
                segment = unquote(segment).replace("~1", "/").replace("~0", "~")
                node = node[int(segment)] if isinstance(node, list) else node[segment]
        except (LookupError, TypeError, ValueError):
            return True
        return node

    def branch(self, branches):
        if self.sparing:
            flat = [b for b in branches if isinstance(b, dict) and b.get("type") in TYPES[:5]]
            branches = flat or branches
        return self.rng.choice(branches)

    def combined(self, schema):
        """Folds references, allOf and one branch of each union into one node."""
        flat, parts = {}, [schema]
        for index, part in enumerate(parts):
            if index > 100 or not isinstance(part, dict):
                continue
            value = self.overridden(part)
            if value is not NotImplemented:
                return value
            flat = merge(flat, part) if flat else part
            if field(part, "$ref", str).startswith("#"):
                parts.append(self.resolve(part["$ref"]))
            parts += field(part, "allOf", list)
            parts += [self.branch(part[k]) for k in ("anyOf", "oneOf") if field(part, k, list)]
        return self.plain(flat)

    def plain(self, node):
        rng = self.rng
        if node.get("nullable") is True and rng.random() < 0.2:
            return None
        if "const" in node:
            return node["const"]
        if field(node, "enum", list):
            return rng.choice(node["enum"])
        types = types_of(node) or [name for name, keys in HINTS.items() if keys & node.keys()]
        if not types:
            return self.anything()
        if self.sparing and "null" in types:
            return None
        return getattr(self, rng.choice(types))(node)

    def anything(self, depth=2):
        rng = self.rng
        kind = rng.choice(TYPES if depth else TYPES[:5])
        if kind == "array":
            return [self.anything(depth - 1) for _ in range(rng.randrange(3))]
        if kind == "object":
            return {f"k{i}": self.anything(depth - 1) for i in range(rng.randrange(3))}
        return getattr(self, kind)({})

    def null(self, node):
        return None

    def boolean(self, node):
        return self.rng.random() < 0.5

    def between(self, low, high):
        """Favours the ends, where mistakes are."""
        return self.rng.choice([low, high, self.rng.randint(low, max(low, high))])

    def multiple(self, node, step):
        def steps(key):
            return Fraction(str(node[key])) / step

        lows, highs = [], []
        if is_number(node.get("minimum")):
            lows.append(math.ceil(steps("minimum")))
        if is_number(node.get("exclusiveMinimum")):
            lows.append(math.floor(steps("exclusiveMinimum")) + 1)
        if is_number(node.get("maximum")):
            highs.append(math.floor(steps("maximum")))
        if is_number(node.get("exclusiveMaximum")):
            highs.append(math.ceil(steps("exclusiveMaximum")) - 1)
        reach = self.rng.choice([3, 100, 100000])
        low = max(lows, default=min([0, *highs]) - reach)
        value = self.between(low, min(highs, default=max(low, 0) + reach)) * step
        return int(value) if value.denominator == 1 else float(value)

    def step(self, node):
        step = node.get("multipleOf")
        return Fraction(str(step)) if is_number(step) and step > 0 else None

    def integer(self, node):
        return self.multiple(node, (self.step(node) or 1).numerator * Fraction(1))

    def number(self, node):
        return self.multiple(node, self.step(node) or Fraction(1, self.rng.choice([2, 8, 64])))

    def string(self, node):
        low = min(count(node, "minLength", 0), LONGEST)
        high = count(node, "maxLength", math.inf)
        if field(node, "pattern", str):
            for attempt in range(8):
                text = matching(node["pattern"], self.rng, 3 + attempt * low // 3)
                if low <= len(text) <= high:
                    break
            return text
        if field(node, "format", str) in FORMATS:
            return FORMATS[node["format"]]
        size = self.between(low, high if high <= 300 else low + 12)
        return "".join(self.rng.choices(LETTERS, k=size))

    def array(self, node):
        prefix, rest = field(node, "prefixItems", list), node.get("items", True)
        if isinstance(rest, list):
            prefix, rest = rest, node.get("additionalItems", True)
        low = min(count(node, "minItems", 0), LONGEST)
        high = len(prefix) if rest is False else max(low, len(prefix)) + 3
        size = low if self.sparing else self.between(low, min(high, count(node, "maxItems", high)))
        items = []
        for _ in range(size * 4):
            if len(items) < size:
                item = self.make(prefix[len(items)] if len(items) < len(prefix) else rest)
                if node.get("uniqueItems") is not True or item not in items:
                    items.append(item)
        if "contains" in node:
            items[max(len(items) - 1, len(prefix)) :] = [self.make(node["contains"])]
        return items

    def object(self, node):
        rng, properties = self.rng, field(node, "properties", dict)
        required = [name for name in field(node, "required", list) if isinstance(name, str)]
        least, most = count(node, "minProperties", 0), count(node, "maxProperties", math.inf)
        share = rng.choice([0.1, 0.5, 1])
        value = {}
        for name in dict.fromkeys([*properties, *required]):
            schema = properties.get(name, node.get("additionalProperties", True))
            wanted = len(value) < least or (not self.sparing and rng.random() < share)
            if name in required or (wanted and schema is not False and len(value) < most):
                value[name] = self.make(schema)
        spare = 0 if self.sparing else rng.randrange(3)
        for _ in range(min(max(spare, least - len(value)), most - len(value), LONGEST)):
            self.add_undeclared(node, value)
        return value

    def add_undeclared(self, node, value):
        """Only to a map: an open object that declares properties gets no others."""
        patterns = field(node, "patternProperties", dict)
        rest = node.get("additionalProperties", True)
        if patterns:
            pattern = self.rng.choice(list(patterns))
            name, rest = matching(pattern, self.rng), patterns[pattern]
        elif rest is False or (rest in (True, {}) and node.get("properties")):
            return
        elif field(node, "propertyNames", dict):
            name = self.make({"type": "string", **node["propertyNames"]})
        else:
            name = f"k{self.rng.randrange(1000)}"
        if isinstance(name, str) and name not in field(node, "properties", dict):
            value[name] = self.make(rest)


@functools.cache
def parsed(pattern):
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return sre_parse.parse(re.sub(r"\(\?<(?=\w)", "(?P<", pattern))
    except (re.error, OverflowError):
        return []


@functools.cache
def members(items):
    """The characters to draw from for a class."""
    found, negated = [], False
    for op, argument in items:
        if op.name == "NEGATE":
            negated = True
        elif op.name == "LITERAL":
            found.append(chr(argument))
        elif op.name == "RANGE":
            found += map(chr, range(argument[0], min(argument[1], argument[0] + 127) + 1))
        elif op.name == "CATEGORY":
            escape = CATEGORIES[argument.name.rsplit("_", 1)[1]]
            escape = escape.upper() if "_NOT_" in argument.name else escape
            found += [c for c in PRINTABLE if re.match(escape, c)]
    return ([c for c in PRINTABLE if c not in found] if negated else found) or ["é"]


def matching(pattern, rng, reach=3):
    """A string that matches, unless the pattern looks around or refers back."""

    def spell(items):
        return "".join(piece(op.name, argument) for op, argument in items)

    def piece(op, argument):
        if op == "LITERAL":
            return chr(argument)
        if op in ("ANY", "NOT_LITERAL"):
            return rng.choice([c for c in "abz09" if ord(c) != argument])
        if op == "IN":
            return rng.choice(members(tuple(argument)))
        if op == "BRANCH":
            return spell(rng.choice(argument[1]))
        if op == "SUBPATTERN":
            return spell(argument[3])
        if op.endswith("_REPEAT"):
            low, high, body = argument
            times = min(rng.randint(low, min(high, low + reach)), LONGEST)
            return "".join(spell(body) for _ in range(times))
        return ""

    return spell(parsed(pattern))
