# build: sanitize
"""The gateway as a process: its input and output, its end, its options, and its own entry."""

import json
import os
import re
import signal
import socket
import subprocess
import termios
from pathlib import Path

import pytest
from cli_support import CLIENT, client
from gateway_host import failure, text_of
from harness.server import META, MODERN, hold
from harness.waiting import until
from support import ROOT, run_json, write

CALL = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "s__echo"}}
LINE = json.dumps(CALL).encode()


def test_each_bad_message_gets_its_error_and_the_session_goes_on(stage, stdio):
    host = stage.host({"s": stdio.entry()}, revision="2025-03-26")
    cases = [
        (b"{", -32700),
        (b'"\xff"', -32700),
        (b"[]", -32600),
        (b"7", -32600),
        (b'{"id":1,"method":"ping"}', -32600),
        (b'{"jsonrpc":"2.0","id":null,"method":"ping"}', -32600),
        (b'{"jsonrpc":"2.0","id":1,"method":"ping","params":[]}', -32600),
        (b'{"jsonrpc":"2.0","id":1,"method":"tasks/get"}', -32601),
        (b'{"jsonrpc":"2.0","id":1,"method":"tools/call"}', -32602),
        (b'{"jsonrpc":"2.0","id":1,"method":"server/discover"}', -32602),
    ]
    ignored = b'\r\n{"jsonrpc":"2.0","method":"odd"}\n{"jsonrpc":"2.0","id":99,"result":{}}\n'
    host.write(ignored + b"".join(line + b"\r\n" for line, _ in cases))
    meta = {META + "protocolVersion": "2099-01-01", META + "clientCapabilities": {}}
    assert MODERN in failure(host.request, "tools/list", _meta=meta).data["supported"]
    assert [m["error"]["code"] for m in host.received[1:]] == [*(code for _, code in cases), -32022]

    host.send([CALL, {"jsonrpc": "2.0", "method": "odd"}, {**CALL, "id": "b", "method": "ping"}])
    batch = until(lambda: next((m for m in host.received if isinstance(m, list)), None))
    assert {reply["id"]: list(reply["result"]) for reply in batch} == {1: ["content"], "b": []}


def test_requests_from_a_file_or_a_closed_pipe_are_answered(stage, stdio):
    with write("in", LINE).open() as source, open("out", "w") as sink:
        stage.gateway({"s": stdio.entry()}, stdin=source, stdout=sink).wait(0)
    piped = client("-c", "config.yaml", "serve", stdin=LINE.decode()).stdout
    assert piped == Path("out").read_text() and text_of(json.loads(piped)["result"]) == "ok"


@pytest.mark.parametrize("kind", ["socket", "terminal"])
def test_one_descriptor_serves_both_ways_and_is_left_as_it_was(stage, stdio, kind):
    ours, theirs = (
        os.openpty() if kind == "terminal" else map(socket.socket.detach, socket.socketpair())
    )
    if kind == "terminal":
        modes = termios.tcgetattr(theirs)
        modes[3] &= ~termios.ECHO
        termios.tcsetattr(theirs, termios.TCSANOW, modes)
    gateway = stage.gateway({"s": stdio.entry()}, stdin=theirs, stdout=theirs)
    with open(ours, "r+b", 0) as line, open(theirs, "rb", 0):
        line.write(LINE + b"\n")
        assert text_of(json.loads(line.readline())["result"]) == "ok"
        line.write(b"\x04") if kind == "terminal" else line.close()
        gateway.wait(0)
        assert os.get_blocking(theirs)


@pytest.mark.parametrize("way", ["dies", "closes stdin", signal.SIGTERM, signal.SIGKILL], ids=str)
def test_nothing_is_left_running_when_the_host_goes(stage, stdio, way):
    stdio.once("tools/call", hold)
    gateway = stage.gateway({"s": stdio.entry()})
    gateway.process.stdin.write(LINE + b"\n")
    gateway.process.stdin.flush()
    stdio.wait("tools/call")
    processes = [stdio.session(), stdio.session().fork()]
    if way == "dies":
        gateway.process.stdout.close()
    if isinstance(way, str):
        gateway.process.stdin.close()
    else:
        gateway.process.send_signal(way)
    gateway.wait({signal.SIGTERM: 143, signal.SIGKILL: -9}.get(way, 0))
    until(lambda: not any(process.is_running() for process in processes))


def test_an_unread_standard_error_stalls_nothing(stage, stdio):
    host = stage.host({"s": stdio.entry()}, "--verbose", stderr=subprocess.PIPE)
    stdio.session().write((b"x" * 200 + b"\n") * 1000)
    assert text_of(host.call("s__echo")) == "ok"


def nested(config, *options):
    arguments = ["-c", os.path.abspath(config), "--no-osv", "--state-dir", "state", *options]
    return {"command": str(CLIENT), "args": [*arguments, "serve", "--wait", "60"]}


def test_its_own_entry_is_skipped_however_it_is_reached(stage, stdio):
    own = nested("config.yaml")
    wrapped = {"command": "env", "args": [own["command"], *own["args"], "--http", "1"]}
    write("other.yaml", {"mcp_servers": {"back": own, "t": stdio.entry()}})
    servers = {"own": own, "wrapped": wrapped, "other": nested("other.yaml"), "s": stdio.entry()}
    host = stage.host(servers)
    assert host.names() == ["other__t__echo", "other__t__look", "s__echo", "s__look"]
    assert len(stdio.sessions) == 2
    for name in "own", "wrapped":
        assert f"{name}: skipped: it is this gateway's own entry" in host.gateway.stderr


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--max-name 11", "from 12 to 128"),
        ("--http 1.5", "whole number"),
        ("--target nobody", "openai"),
        ("--no-token", "needs --http"),
        ("-c -", "standard input"),
        ("--call-log config.yaml/log", "config.yaml/log: Not a directory"),
    ],
)
def test_a_bad_option_is_named(options, words):
    write("config.yaml", "mcp_servers: {}")
    assert words in client("-c", "config.yaml", "serve", *options.split(), status=2).stderr


def test_each_entry_in_the_manual_is_clean_for_its_host():
    page = (ROOT / "docs/gateway.md").read_text()
    entries = re.findall(
        r"^[^\n`]*`([^`]+)`[^\n]*:\n\n```(?:json|toml|yaml)\n(.*?)```", page, re.M | re.S
    )
    assert len(entries) == len(re.findall("```(?:json|toml|yaml)\n", page)) >= 10
    for name, text in entries:
        path = write(name.removeprefix("~/"), text)
        assert run_json("--no-env", path)["diagnostics"] == [], name
        assert list(run_json("fingerprint", path)["servers"]) == ["gateway"], name
