"""mcp-client against the official servers, and a 2026-07-28 server on the official SDK."""

# build: sanitize

import contextlib
import json
import shutil
import socket
import subprocess
from pathlib import Path

import pytest
from cli_support import Terminal, client, client_json, wait_for
from support import ROOT, run, write

MODULES = ROOT / "build/node/node_modules"
NODE = shutil.which("node", path=ROOT / "build/node22/bin")
MODERN = ROOT / "tests/node/modern_server.cjs"
NODE_ENV = {"NODE_PATH": str(MODULES)}

pytestmark = pytest.mark.skipif(
    not NODE or not (MODULES / "@modelcontextprotocol/server-everything").is_dir(),
    reason="Node.js 22 or the packages of tests/node are not installed",
)


def official(name):
    return MODULES / f"@modelcontextprotocol/server-{name}/dist/index.js"


def local(*args, **env):
    return {"command": NODE, "args": [*map(str, args)], "env": {**NODE_ENV, **env}}


@contextlib.contextmanager
def listening(*args, **env):
    command = [NODE, "--require", ROOT / "tests/node/loopback.cjs", *args]
    with subprocess.Popen(
        command, env={**NODE_ENV, **env}, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def accepts(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextlib.contextmanager
def everything(transport):
    if transport == "stdio":
        yield local(official("everything"), "stdio")
        return
    with socket.create_server(("127.0.0.1", 0)) as placeholder:
        port = placeholder.getsockname()[1]
    with listening(official("everything"), transport, PORT=str(port)) as process:
        wait_for(lambda: accepts(port) or process.poll() is not None)
        if transport == "sse":
            yield {"url": f"http://127.0.0.1:{port}/sse", "transport": "sse"}
        else:
            yield {"url": f"http://127.0.0.1:{port}/mcp"}


@contextlib.contextmanager
def modern(transport, eras):
    if transport == "stdio":
        yield local(MODERN, "stdio", eras)
        return
    with listening(MODERN, "http", eras) as process:
        yield {"url": f"http://127.0.0.1:{int(process.stdout.readline())}/mcp"}


def list_and_capture(entry, count, *revisions):
    """Leaves the server as `s` in the usual config. It is captured without one."""
    write("home/.hermes/config.yaml", {"mcp_servers": {"s": entry}})
    names = [t["name"] for t in client_json("list")["tools"] if not t.get("generated")]
    if "url" in entry:
        source = ["--url", entry["url"]]
    else:
        source = [*(f"--env={name}" for name in entry["env"]), "--", NODE, *entry["args"]]
    captured = client("capture", "--info", "info.json", *source, env=entry.get("env")).stdout
    assert [t["name"] for t in json.loads(captured)["tools"]] == names and len(names) == count
    assert json.loads(Path("info.json").read_text())["protocolVersion"] in revisions
    run("--fail-on", "error", "-", stdin=captured, status=0)


def call(tool, **arguments):
    return client("call", "s", tool, json.dumps(arguments)).stdout


@pytest.mark.parametrize("transport", ["stdio", "streamableHttp", "sse"])
def test_the_everything_server(transport):
    with everything(transport) as entry:
        list_and_capture(entry, 13, "2025-11-25")
        assert call("echo", message="héllo") == "Echo: héllo\n"
        if transport == "stdio":
            return
        image = call("get-tiny-image").split("MEDIA:")[1].splitlines()[0]
        assert Path(image).read_bytes().startswith(b"\x89PNG")
        uri = client_json("resources", "s")["resources"][0]["uri"]
        assert client("read", "s", uri).stdout.startswith("# ")
        assert "Oslo" in client("prompt", "s", "args-prompt", "city=Oslo").stdout
        slow = ["trigger-long-running-operation", '{"duration": 0.1, "steps": 2}']
        assert "50% (1/2)" in client("call", "-v", "s", *slow).stderr


def test_the_filesystem_server():
    note = write("files/note.txt", "").resolve()
    list_and_capture(local(official("filesystem"), note.parent), 14, "2025-11-25")
    call("write_file", path=str(note), content="kept")
    assert note.read_text() == "kept"


def test_the_memory_server():
    graph = Path("graph.jsonl").resolve()
    list_and_capture(local(official("memory"), MEMORY_FILE_PATH=str(graph)), 9, "2025-11-25")
    call("create_entities", entities=[{"name": "Ada", "entityType": "person", "observations": []}])
    assert json.loads(graph.read_text())["name"] == "Ada"


@pytest.mark.parametrize("eras", ["dual", "modern-only"])
@pytest.mark.parametrize("transport", ["stdio", "http"])
def test_a_modern_server(transport, eras):
    with modern(transport, eras) as entry:
        # On a slow machine, starting up looks like an older server's silence.
        may_fall_back = (transport, eras) == ("stdio", "dual")
        list_and_capture(entry, 3, "2026-07-28", "2025-11-25" if may_fall_back else None)
        result = client_json("call", "s", "add", '{"a": 2, "b": 3}')
        assert result == {"result": "5", "structuredContent": {"sum": 5}}
        if eras == "dual":
            for era, revision in (("legacy", "2025-11-25"), ("stateless", "2026-07-28")):
                (row,) = client_json("status", "--protocol", era)["servers"]
                assert row["protocolVersion"] == revision
        else:
            with Terminal("call", "s", "greet") as terminal:
                terminal.answer("[y/N] ", "y\nAda\n")
                assert terminal.finish().endswith("hello Ada\r\n")
        if transport == "http":
            assert call("locate", region=" é ") == "in  é \n"
            assert client("read", "s", "demo://motto").stdout == "less"
