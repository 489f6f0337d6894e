"""The JSON Schema of `.mcp-lint.yaml`, for editors. The linter's own check says more."""

import json
from collections.abc import Mapping

from tables import Program

Schema = Mapping[str, object]

TEXT: Schema = {"type": "string", "minLength": 1}
SWITCH: Schema = {"type": "boolean"}


def named(name: str) -> Schema:
    return {"$ref": f"#/definitions/{name}"}


def list_of(item: Schema, description: str) -> Schema:
    """A list's only item may stand alone."""
    forms = [{"type": "array", "items": item}, item, {"type": "null"}]
    return {"description": description, "anyOf": forms}


def record(properties: Mapping[str, Schema], *required: str) -> Schema:
    needs = {"required": list(required)} if required else {}
    return {"type": "object", "properties": properties, **needs, "additionalProperties": False}


def table(keys: Schema, values: Schema, description: str) -> Schema:
    return {
        "description": description,
        "type": ["object", "null"],
        "propertyNames": keys,
        "additionalProperties": values,
    }


def policy() -> Schema:
    kinds = ["hosts", "packages", "images", "commands"]
    lists = record({kind: list_of(TEXT, f"Globs of {kind}.") for kind in kinds})
    members: dict[str, Schema] = {
        "allow": {
            **lists,
            "description": "Where a list is given, nothing else of its kind may be.",
        },
        "deny": {**lists, "description": "What is forbidden, even if it is allowed."},
        "require-pinned": {**SWITCH, "description": "Each package and image needs a version."},
        "forbid-auto-approval": {**SWITCH, "description": "No call may be approved unasked."},
    }
    return {
        **record(members),
        "type": ["object", "null"],
        "description": "Which servers are allowed.",
    }


def ignore_entry() -> Schema:
    conditions = [{"required": [key]} for key in ("file", "rule", "path", "tool")]
    entry = record(
        {
            "file": list_of(TEXT, "Globs on the file's path."),
            "rule": list_of(named("rule"), "The names of rules."),
            "path": list_of(TEXT, "Globs on a finding's key path, or on a key above it."),
            "tool": list_of(TEXT, "Globs on the name of a tool in a dump."),
            "reason": {"description": "Why the entry is there."},
        }
    )
    return {**entry, "anyOf": conditions}


def text(program: Program) -> str:
    commands = {command.name: command for command in program.commands}
    choices = {option.name: option.choices for option in commands[""].options}
    levels = {"enum": ["error", "warning", "note", "off"]}
    shared = {
        "severities": table(named("rule"), levels, "The severity of each rule that is named."),
        "rules": table(named("rule"), levels, "Another name for `severities`."),
        "targets": list_of({"enum": choices["--target"]}, "The providers to check dumps against."),
        "platforms": list_of({"enum": ["linux", "macos", "windows"]}, "Where configs must work."),
        "exclude": list_of(TEXT, "Globs of files not to check."),
        "ignore": list_of(named("ignoreEntry"), "Each drops the findings that fit all its keys."),
        "policy": policy(),
    }
    anywhere = {key: named(key) for key in shared}
    override = record({"files": list_of(TEXT, "Globs of the files."), **anywhere}, "files")
    sync = record(
        {"from": TEXT, "to": list_of(TEXT, "The files to bring into line.")}, "from", "to"
    )
    top: dict[str, Schema] = {
        **anywhere,
        "overrides": list_of(override, "Settings for some files, applied in order."),
        "extends": list_of(TEXT, "The settings files that this one builds on."),
        "baseline": {
            **TEXT,
            "type": ["string", "null"],
            "description": "The file that `--write-baseline` wrote.",
        },
        "dialects": table(TEXT, {"enum": choices["--dialect"]}, "The client of each glob's files."),
        "sync": {**sync, "description": "What `mcp-lint sync` does when it is given no file."},
    }
    definitions: Schema = {
        "rule": {"enum": commands["explain"].words},
        "ignoreEntry": ignore_entry(),
    }
    schema: Schema = {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "$comment": "tools/generate.py writes this file.",
        "title": "Settings of mcp-lint",
        **record(top),
        "type": ["object", "null"],
        "definitions": {**definitions, **shared},
    }
    return json.dumps(schema, indent=2) + "\n"
