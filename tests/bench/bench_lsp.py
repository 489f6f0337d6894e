"""The language server: an edit beside a whole run of the linter, and memory over many edits."""

from __future__ import annotations

import itertools
import json
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from inputs import hermes_config
from measure import Bench, at_most, medians, seconds, times_as_fast

EDITS = 10_000
WARMING_EDITS = 500


class Editor:
    """Each edit types a letter into a key, which gives a finding with a fix, or takes it out."""

    def __init__(self, program: Path, config: Path) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen([program, "lsp"], stdin=pipe, stdout=pipe)
        self.uri = config.as_uri()
        self.versions = itertools.count(1)
        text = config.read_text()
        before = text[: text.rindex("command") + 1]
        self.line, self.column = before.count("\n"), len(before.rpartition("\n")[2])
        self.exchange({"id": 1, "method": "initialize", "params": {"capabilities": {}}})
        item = {"uri": self.uri, "languageId": "yaml", "version": 0, "text": text}
        self.exchange({"method": "textDocument/didOpen", "params": {"textDocument": item}})

    def exchange(self, message: dict[str, Any]) -> tuple[float, Any]:
        """The time until the whole answer has come, and the answer."""
        assert self.process.stdin and self.process.stdout
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        start = time.perf_counter()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()
        length = int(self.process.stdout.readline().split()[1])
        answer = self.process.stdout.read(2 + length)
        return time.perf_counter() - start, json.loads(answer)

    def edit(self) -> float:
        version = next(self.versions)
        breaks = version % 2 == 1
        start = {"line": self.line, "character": self.column}
        end = {"line": self.line, "character": self.column + (not breaks)}
        params = {
            "textDocument": {"uri": self.uri, "version": version},
            "contentChanges": [{"range": {"start": start, "end": end}, "text": "o" * breaks}],
        }
        elapsed, answer = self.exchange({"method": "textDocument/didChange", "params": params})
        if (
            answer["params"]["version"] != version
            or bool(answer["params"]["diagnostics"]) != breaks
        ):
            raise SystemExit(f"edit {version} was answered with {answer}")
        return elapsed

    def resident_bytes(self) -> int:
        return (
            int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(self.process.pid)])) * 1024
        )


def run(bench: Bench) -> Iterator[bool]:
    program, config = bench.program("mcp-lint"), bench.scratch / "config.yaml"
    config.write_text(hermes_config(20))
    editor = Editor(program, config)
    with editor.process:
        breaking, mending, whole = medians(
            editor.edit, editor.edit, lambda: seconds([program, config]), rounds=201
        )
        peer = "a whole run on the correct file"
        yield times_as_fast("an edit that brings a finding", breaking, peer, whole, 1)
        yield times_as_fast("an edit that mends it", mending, peer, whole, 1)
        sizes = []
        for count in (WARMING_EDITS, EDITS):
            for _ in range(count):
                editor.edit()
            sizes.append(editor.resident_bytes())
        title = f"memory after {EDITS:,} more edits ({sizes[1] >> 10} KiB) over that before"
        yield at_most(title, sizes[1] / sizes[0], 1.05)
