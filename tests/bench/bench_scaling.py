"""Ten times the input may take twelve times the time and memory, whichever way the input grows."""

from __future__ import annotations

import json
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from inputs import hermes_config, write_real_dump
from measure import SERVERS, Bench, Command, medians, peak_bytes, seconds, skipped, verdict

GROWTH = 10
MOST = 12
ROUNDS = 5
BASELINE = "baseline.json"

Files = dict[str, str]

NULLABLE = {"anyOf": [{"type": "string"}, {"type": "null"}]}
EACH_FORMAT = ["--format text", "--format json", "--format sarif", "--format github"]


def one_tool(**schema: object) -> str:
    return json.dumps({"name": "tool", "inputSchema": {"type": "object", **schema}})


def many_parameters(count: int) -> str:
    return one_tool(properties={f"p{n}": NULLABLE for n in range(count)})


def many_definitions(count: int) -> str:
    return one_tool(
        properties={f"p{n}": {"$ref": f"#/definitions/d{n}"} for n in range(count)},
        definitions={f"d{n}": NULLABLE for n in range(count)},
    )


def long_enum(count: int) -> str:
    return one_tool(properties={"p": {"anyOf": [{"const": f"v{n}"} for n in range(count)]}})


def faulty_tools(count: int) -> str:
    schema = {"properties": {"a b": {"type": "int", "default": 1}}, "required": ["ab"]}
    return json.dumps([{"name": "one name", "inputSchema": schema}] * count)


def many_variables(count: int) -> str:
    variables = "".join(f"      NAME_{n}: ${{VALUE_{n}}}\n" for n in range(count))
    return f"mcp_servers:\n  server:\n    command: server\n    env:\n{variables}"


def json_config(count: int) -> str:
    entry = {"command": "server", "args": ["--root", "/srv"], "env": {"LEVEL": "info"}}
    return json.dumps({"mcpServers": {f"s{n}": entry for n in range(count)}})


def toml_config(count: int) -> str:
    entry = 'command = "server"\nargs = ["--root", "/srv"]\nenv = { LEVEL = "info" }\n'
    return "".join(f"[mcp_servers.s{n}]\n{entry}" for n in range(count))


def faulty_servers(count: int) -> str:
    entry = "    comand: server\n    timeout: 30s\n    enabled: 'no '\n"
    return "mcp_servers:\n" + "".join(f"  s{n}:\n{entry}" for n in range(count))


def faulty_line(count: int) -> str:
    entry = {"command": " server", "arg": ["a"]}
    return json.dumps({"mcpServers": {f"s{n}": entry for n in range(count)}})


def long_name(count: int) -> str:
    inner = {"type": "object", "properties": {f"p{n}": {"type": "int"} for n in range(count)}}
    return one_tool(properties={"n" * (count // 2): inner})


def long_server_name(count: int) -> str:
    entry = {"command": "server"} | {f"key{n}": 1 for n in range(count)}
    return json.dumps({"mcpServers": {"n" * count: entry}})


def doubling_tools(count: int) -> str:
    """Inlined, each tool would have 65,000 schemas."""
    definitions: dict[str, object] = {"d15": {"type": "string"}}
    for n in range(15):
        both = dict.fromkeys("ab", {"$ref": f"#/$defs/d{n + 1}"})
        definitions[f"d{n}"] = {"type": "object", "properties": both}
    schema = {"type": "object", "properties": {"a": {"$ref": "#/$defs/d0"}}, "$defs": definitions}
    return json.dumps([{"name": f"t{n}", "inputSchema": schema} for n in range(count)])


def long_filter(count: int) -> Files:
    names = [f"t{n}" for n in range(count)]
    config = {"mcp_servers": {"a": {"command": "server", "tools": {"include": names}}}}
    tools = [{"name": name, "inputSchema": {"type": "object"}} for name in names]
    return {"config.yaml": json.dumps(config), "tools.json": json.dumps(tools)}


def ignored_files(count: int) -> Files:
    files = {f"s{n}/config.yaml": faulty_servers(1) for n in range(count)}
    ignore = [{"file": file, "rule": "unknown-key"} for file in files]
    return files | {".mcp-lint.yaml": json.dumps({"ignore": ignore})}


def baselined_files(count: int) -> Files:
    """The first of its commands writes the baseline, and the second reads it."""
    files = {f"s{n}/config.yaml": faulty_servers(1) for n in range(count)}
    return files | {".mcp-lint.yaml": f"baseline: {BASELINE}"}


def ignored_paths(count: int) -> Files:
    ignore = [{"path": f"mcp_servers.s{n}"} for n in range(count)]
    return {"config.yaml": faulty_servers(count), ".mcp-lint.yaml": json.dumps({"ignore": ignore})}


def changed_parameters(count: int) -> Files:
    return {
        file: one_tool(properties={f"p{n}": schema for n in range(count)})
        for file, schema in (("old.json", {}), ("new.json", {"minimum": 0}))
    }


def changed_branches(count: int) -> Files:
    return {
        file: one_tool(properties={"p": {"anyOf": [{"minimum": n + shift} for n in range(count)]}})
        for file, shift in (("old.json", 0), ("new.json", 1))
    }


class Folder(NamedTuple):
    """A shape of several files. In a command, `{}` stands for their folder."""

    title: str
    make: Callable[[int], Files]
    items: int
    commands: list[str]


FILTERED = "--config {}/config.yaml --server a {}/tools.json"
FOLDERS = [
    Folder("names in a filter", long_filter, 10_000, [f"tools {FILTERED}", FILTERED]),
    Folder("ignored files", ignored_files, 500, ["{}"]),
    Folder(
        "baselined files", baselined_files, 500, [f"--write-baseline {{}}/{BASELINE} {{}}", "{}"]
    ),
    Folder("ignored paths", ignored_paths, 1000, ["{}"]),
    Folder("changed parameters", changed_parameters, 10_000, ["diff {}/old.json {}/new.json"]),
    Folder("changed branches", changed_branches, 10_000, ["diff {}/old.json {}/new.json"]),
]


class Shape(NamedTuple):
    title: str
    file: str
    make: Callable[[int], str]
    items: int  # for the smaller input; enough that starting the process hides little
    commands: list[str]


SHAPES = [
    Shape("parameters of one tool", "tools.json", many_parameters, 10_000, ["normalize", ""]),
    Shape("definitions", "tools.json", many_definitions, 3000, ["normalize --target gemini", ""]),
    Shape("constants of one union", "tools.json", long_enum, 10_000, ["normalize"]),
    Shape("servers, YAML", "config.yaml", hermes_config, 2000, ["", "convert --to cursor"]),
    Shape("servers, one line of JSON", ".mcp.json", json_config, 3000, [""]),
    Shape("servers, TOML", ".codex/config.toml", toml_config, 3000, [""]),
    Shape("variables of one server", "config.yaml", many_variables, 10_000, [""]),
    Shape("faulty servers", "config.yaml", faulty_servers, 1000, [*EACH_FORMAT, "--diff"]),
    Shape("faulty servers on one line", ".mcp.json", faulty_line, 1000, EACH_FORMAT),
    Shape("faulty tools on one line", "tools.json", faulty_tools, 1000, EACH_FORMAT),
    Shape("findings under a long name", "tools.json", long_name, 4000, ["", "--format json"]),
    Shape("findings of a long server name", ".mcp.json", long_server_name, 4000, [""]),
    Shape("references that double", "tools.json", doubling_tools, 30, ["--target gemini"]),
]


def size_of(path: Path) -> int:
    return sum(file.stat().st_size for file in [path, *path.rglob("*")] if file.is_file())


def compare_sizes(bench: Bench, title: str, command: str, small: Path, large: Path) -> bool:
    words = command.split() + ([] if "{}" in command else ["{}"])
    runs: list[Command] = [
        [bench.program("mcp-lint"), *(word.format(path) for word in words)]
        for path in (small, large)
    ]
    before, after = medians(*(partial(seconds, run, 1) for run in runs), rounds=ROUNDS)
    low, high = (peak_bytes(run, 1) for run in runs)
    return verdict(
        f"{title}, to {size_of(large) / 1e6:.1f} MB, {command.replace('{}', '.') or 'lint'}:"
        f" {after * 1000:.0f} ms, {after / before:.1f} times; {high / 1e6:.0f} MB,"
        f" {high / low:.1f} times",
        f"at most {MOST}",
        after <= MOST * before and high <= MOST * low,
    )


def write_shape(folder: Path, shape: Shape, count: int) -> Path:
    path = folder / shape.file
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(shape.make(count))
    return path


def write_folder(folder: Path, files: Files) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def run(bench: Bench) -> Iterator[bool]:
    if SERVERS.is_dir():
        small = write_real_dump(bench.scratch / "small.json")
        large = write_real_dump(bench.scratch / "large.json", GROWTH)
        for command in ("normalize --compact", "--target openai"):
            yield compare_sizes(bench, "real tools", command, small, large)
    else:
        skipped("the real tools", f"{SERVERS} is not there")
    for shape in SHAPES:
        small = write_shape(bench.scratch / "small", shape, shape.items)
        large = write_shape(bench.scratch / "large", shape, shape.items * GROWTH)
        for command in shape.commands:
            yield compare_sizes(bench, shape.title, command, small, large)
    for folder in FOLDERS:
        small = write_folder(bench.scratch / "small", folder.make(folder.items))
        large = write_folder(bench.scratch / "large", folder.make(folder.items * GROWTH))
        for command in folder.commands:
            yield compare_sizes(bench, folder.title, command, small, large)
