"""Writes a value as JSON, YAML or TOML in a seeded layout, as people's files differ."""

import json
import re
from itertools import count


class Layout:
    """Each comment is numbered, so that a test can tell which ones survive."""

    def __init__(self, rng, has_comments=True):
        self.rng, self.has_comments, self.numbers = rng, has_comments, count()

    def remark(self, mark):
        wanted = self.has_comments and self.rng.random() < 0.25
        return f' {mark} é, "remark-{next(self.numbers)}." }}]' if wanted else ""

    def inline(self, value, equals=": "):
        if isinstance(value, dict):
            pairs = (f"{json.dumps(k)}{equals}{self.inline(v, equals)}" for k, v in value.items())
            return "{" + ", ".join(pairs) + "}"
        if isinstance(value, list):
            return "[" + ", ".join(self.inline(item, equals) for item in value) + "]"
        return json.dumps(value, ensure_ascii=False)

    def json(self, value, step, indent=""):
        if not isinstance(value, (dict, list)) or not value or self.rng.random() < 0.2:
            return self.inline(value)
        is_map, inner = isinstance(value, dict), indent + step
        text = "{" if is_map else "["
        for number, key in enumerate(value, 1):
            item = self.json(value[key] if is_map else key, step, inner)
            text += f"\n{inner}" + (f"{json.dumps(key)}: {item}" if is_map else item)
            text += "," * (number < len(value)) + self.remark("//")
        return f"{text}\n{indent}" + ("}" if is_map else "]")

    def scalar(self, value, plain):
        if isinstance(value, str) and plain and re.fullmatch(r"[a-z][\w@./-]{4,}", value):
            return value
        if isinstance(value, str) and "'" not in value and self.rng.random() < 0.3:
            return f"'{value}'"
        return self.inline(value)

    def yaml(self, value, step, indent=""):
        """The lines of a mapping or a list that is not empty."""
        lines = []
        for key in value:
            is_map = isinstance(value, dict)
            lead, item = (f"{indent}{key}:", value[key]) if is_map else (f"{indent}-", key)
            if not isinstance(item, (dict, list)) or not item or self.rng.random() < 0.2:
                lines.append(f"{lead} {self.scalar(item, True)}{self.remark('#')}")
            elif is_map:
                flush = isinstance(item, list) and self.rng.random() < 0.5
                lines += [
                    lead + self.remark("#"),
                    *self.yaml(item, step, indent + step * (not flush)),
                ]
            else:
                first, *rest = self.yaml(item, step, f"{indent}  ")
                lines += [f"{lead} {first.lstrip()}", *rest]
        return lines

    def pairs(self, key, value):
        if isinstance(value, dict) and value and self.rng.random() < 0.5:
            return [line for k, v in value.items() for line in self.pairs(f"{key}.{k}", v)]
        if isinstance(value, list) and value and self.rng.random() < 0.4:
            items = [f"  {self.inline(item, ' = ')},{self.remark('#')}" for item in value]
            return [f"{key} = [", *items, "]"]
        is_scalar = not isinstance(value, (dict, list))
        text = self.scalar(value, False) if is_scalar else self.inline(value, " = ")
        return [f"{key} = {text}{self.remark('#')}"]

    def toml(self, table, path=()):
        lines, below = [], []
        for key, value in table.items():
            name, has_header = ".".join((*path, key)), self.rng.random() < 0.7
            if has_header and isinstance(value, dict):
                inner = self.toml(value, (*path, key))
                is_implied = inner[:1] == [""] and self.rng.random() < 0.7
                below += inner if is_implied else ["", f"[{name}]{self.remark('#')}", *inner]
            elif has_header and isinstance(value, list) and value and isinstance(value[0], dict):
                for item in value:
                    below += ["", f"[[{name}]]", *self.toml(item, (*path, key))]
            else:
                lines += self.pairs(key, value)
        return lines + below

    def text(self, value, suffix):
        if suffix == ".toml":
            text = "\n".join(self.toml(value))
        elif suffix == ".yaml":
            text = "\n".join(self.yaml(value, self.rng.choice(["  ", "    "])))
        else:
            text = self.json(value, self.rng.choice(["  ", "    ", "\t"]))
        text += self.rng.choice(["\n", "\n", ""])
        return text.replace("\n", self.rng.choice(["\n", "\n", "\r\n"]))
