# build: sanitize
"""The gateway between the official client and servers, and under the conformance tool."""

import json
import os
import re
import subprocess
import tempfile
from pathlib import Path

import pytest
from cli_support import invocation
from gateway_conformance import equip
from gateway_host import NEWEST_LEGACY
from harness.server import MODERN
from support import ENVIRONMENT, ROOT

NODE = ROOT / "build/node22/bin/node"
PACKAGES = ROOT / "build/node/node_modules/@modelcontextprotocol"

pytestmark = pytest.mark.skipif(
    not (NODE.exists() and PACKAGES.exists()),
    reason="Node 22 or the npm packages are not installed",
)

# Extensions that the gateway does not declare, and the resumption that it does not offer.
NOT_APPLICABLE = re.compile("tasks-|sep-2640-|server-sse-polling")


def node(*args):
    command = [NODE, "--require", ROOT / "tests/node/loopback.cjs", *args]
    env = {**ENVIRONMENT, "NODE_PATH": str(PACKAGES.parent)}
    return subprocess.run(command, env=env, capture_output=True, text=True, timeout=300)


def official(name, *args, **keys):
    script = PACKAGES / f"server-{name}/dist/index.js"
    return {"command": str(NODE), "args": [str(script), *args], **keys}


def check_visit(name, seen):
    assert seen["revision"] == (MODERN if name.startswith("modern") else NEWEST_LEGACY)
    assert "# Instructions from the server everything" in seen["instructions"]
    assert seen["tools"][0] == "everything__echo" and "memory__read_graph" in seen["tools"]
    assert "5" in seen["sum"]["content"][0]["text"]
    assert "temperature" in seen["weather"]["structuredContent"]
    assert "image" in [block["type"] for block in seen["image"]["content"]]
    assert "sampled words" in seen["sampled"]["content"][0]["text"]
    assert seen["progress"][:1] == [1]
    assert seen["prompt"]["messages"][0]["role"] == "user"
    assert seen["resource"]["contents"][0]["uri"] == seen["resource"]["uri"]

    assert ["`create_entities`" in message for message in seen["approvals"]] == [True, True]
    assert not seen["accepted"].get("isError") and seen["declined"]["isError"]
    remembered = [entity["name"] for entity in seen["graph"]["structuredContent"]["entities"]]
    assert f"accepted {name}" in remembered and f"declined {name}" not in remembered


def test_the_official_client_uses_the_official_servers_in_both_eras_and_transports(stage):
    memory = {"MEMORY_FILE_PATH": os.path.abspath("memory.jsonl")}
    servers = {
        "everything": official("everything", "stdio"),
        "memory": official("memory", env=memory, trust="untrusted"),
    }
    gateway = stage.gateway(servers, "--http", 0)
    arguments = ["-c", "config.yaml", "--state-dir", "state", "serve", "--wait", 120]
    (command, *args), env = invocation(arguments, None)
    transports = {
        "http": {"url": gateway.url, "headers": gateway.authorization},
        "stdio": {"command": str(command), "args": args, "env": env},
    }
    runs = [
        {"name": f"{era} {name}", "mode": mode, **transport}
        for name, transport in transports.items()
        for era, mode in (("legacy", "legacy"), ("modern", "auto"))
    ]
    result = node(ROOT / "tests/node/gateway_host.cjs", json.dumps(runs))
    assert result.returncode == 0 and "Sanitizer" not in result.stderr, result.stderr
    visits = json.loads(result.stdout)
    assert len(visits) == 4
    for name, seen in visits.items():
        check_visit(name, seen)


def run_scenarios(gateway, revision, *selection):
    """Returns the failed checks of each scenario that applies."""
    folder = Path(tempfile.mkdtemp(dir="."))
    options = ["--url", gateway.url, "--spec-version", revision, "-o", folder, *selection]
    result = node(PACKAGES / "conformance/dist/index.js", "server", *options)
    faults = {}
    for path in folder.rglob("checks.json"):
        name = re.fullmatch(r"server-(.*)-\d{4}-\d\d-\d\dT.*", path.parent.name)[1]
        checks = json.loads(path.read_text())
        if not NOT_APPLICABLE.match(name):
            assert checks, name
            faults[name] = [c for c in checks if c["status"] in ("FAILURE", "WARNING")]
    assert faults, result.stdout + result.stderr
    return faults


@pytest.mark.parametrize(("revision", "count"), [(NEWEST_LEGACY, 32), (MODERN, 40)])
def test_the_conformance_tools_server_scenarios_pass(stage, stdio, revision, count):
    equip(stdio)
    gateway = stage.gateway({"s": stdio.entry()}, "--http", 0, "--no-token", "--no-prefix")
    faults = run_scenarios(gateway, revision, "--suite", "all")
    # This one gives a stream half a second, which a busy machine may miss.
    for _ in range(2):
        if faults.get("server-stateless"):
            faults |= run_scenarios(gateway, revision, "--scenario", "server-stateless")
    assert not any(faults.values()), json.dumps({k: v for k, v in faults.items() if v}, indent=1)
    assert len(faults) == count
