"""An editor's side of the Language Server Protocol, over a real `mcp-lint lsp`."""

import json
import re
import subprocess
import threading
from pathlib import Path

from support import ENVIRONMENT, PROGRAM

CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
LINE_END = re.compile(r"\r\n|\r|\n")


def frame(message):
    body = message if isinstance(message, bytes) else json.dumps(message).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def read_message(stream):
    """None at the end."""
    header = stream.readline()
    if not header:
        return None
    assert stream.readline() == b"\r\n"
    message = json.loads(stream.read(int(re.fullmatch(rb"Content-Length: (\d+)\r\n", header)[1])))
    assert message["jsonrpc"] == "2.0"
    return message


def uri_of(name):
    return name if ":" in name else Path(name).absolute().as_uri()


class Editor:
    def __init__(self, *options, encoding="utf-16", capabilities=None, env=None):
        self.process = subprocess.Popen(
            [PROGRAM, "lsp", *options],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**ENVIRONMENT, **(env or {})},
        )
        self.watchdog = threading.Timer(100, self.process.kill)
        self.watchdog.daemon = True
        self.watchdog.start()
        self.codec, self.unit = CODECS[encoding]
        self.heard = []
        self.diagnostics = {}
        offer = {"general": {"positionEncodings": ["utf-7", encoding]}, **(capabilities or {})}
        answer = self.request("initialize", capabilities=offer)
        assert answer["capabilities"]["positionEncoding"] == encoding
        self.notify("initialized")

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        try:
            if not failure:
                assert self.request("shutdown") is None
                self.send({"method": "exit"})
                assert self.process.wait() == 0
        finally:
            self.watchdog.cancel()
            self.process.kill()
            self.process.communicate()

    def send(self, message):
        self.process.stdin.write(frame({"jsonrpc": "2.0", **message}))
        self.process.stdin.flush()

    def response(self, method, params):
        self.send({"id": 1, "method": method, "params": params})
        while "method" in (message := read_message(self.process.stdout)):
            self.heard.append(message)
            if message["method"] == "textDocument/publishDiagnostics":
                self.diagnostics[message["params"]["uri"]] = message["params"]["diagnostics"]
        return message

    def request(self, method, **params):
        return self.response(method, params)["result"]

    def notify(self, method, **params):
        """Returns once the server has dealt with it."""
        self.send({"method": method, "params": params})
        assert self.response("$/nothing", {})["error"]["code"] == -32601

    def open(self, name, text, language=""):
        item = {"uri": uri_of(name), "languageId": language, "version": 1, "text": text}
        self.notify("textDocument/didOpen", textDocument=item)
        return self.diagnostics.get(uri_of(name))

    def change(self, name, *changes):
        document = {"uri": uri_of(name), "version": 2}
        self.notify("textDocument/didChange", textDocument=document, contentChanges=changes)

    def close(self, name):
        self.notify("textDocument/didClose", textDocument={"uri": uri_of(name)})

    def rules(self, name):
        return [found["code"] for found in self.diagnostics[uri_of(name)]]

    def position(self, text, index):
        lines = LINE_END.split(text[:index])
        return {"line": len(lines) - 1, "character": len(lines[-1].encode(self.codec)) // self.unit}

    def index(self, text, position):
        start = [0, *(end.end() for end in LINE_END.finditer(text))][position["line"]]
        before = text[start:].encode(self.codec)[: position["character"] * self.unit]
        return start + len(before.decode(self.codec))

    def span(self, text, holder):
        return tuple(self.index(text, holder["range"][end]) for end in ("start", "end"))

    def edited(self, text, edits):
        result, done = "", 0
        for edit in edits:
            start, end = self.span(text, edit)
            assert done <= start <= end
            result, done = result + text[done:start] + edit["newText"], end
        return result + text[done:]

    def ask_at(self, method, name, marked):
        """Opens a text in which `|` marks the cursor."""
        self.open(name, marked.replace("|", "", 1))
        position = self.position(marked, marked.index("|"))
        document = {"uri": uri_of(name)}
        return self.request(f"textDocument/{method}", textDocument=document, position=position)

    def actions(self, name, where=None, **context):
        everything = {"start": {"line": 0, "character": 0}, "end": {"line": 10**9, "character": 0}}
        return self.request(
            "textDocument/codeAction",
            textDocument={"uri": uri_of(name)},
            range=where or everything,
            context={"diagnostics": [], **context},
        )
