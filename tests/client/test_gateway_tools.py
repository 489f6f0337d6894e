# build: sanitize
"""Listing and calling tools through the gateway."""

import fcntl
import json
import re
from pathlib import Path

import pytest
from gateway_host import ERAS, failure, text_of
from harness.server import LEGACY, META, MODERN, drop, fails, hold, says, tool
from harness.waiting import until
from support import run, write


def taking(name, properties, **fields):
    return tool(name, inputSchema={"type": "object", "properties": properties, **fields})


def test_any_host_lists_and_calls_servers_of_both_eras(serve, stdio, http):
    http.revision = MODERN
    stdio.on["initialize"] = lambda m: {**stdio.initialize(m), "instructions": "Echo first."}
    host = serve({"old": stdio.entry(), "new": http.entry(tools={"exclude": ["look"]})})
    assert host.greeting["instructions"] == "# Instructions from the server old\n\nEcho first."
    assert host.names() == ["old__echo", "old__look", "new__echo"]

    whole = {
        "content": [{"type": "image", "data": "QQ==", "mimeType": "image/x", "extra": 1}],
        "structuredContent": {"big": 2**64 - 1, "key": "token=abc"},
        "isError": False,
        "unknown": [1],
        "_meta": {"com.example/cost": 2},
    }
    for name, server in ("old", stdio), ("new", http):
        server.once("tools/call", whole)
        meta = {"traceparent": "00-1"}
        result = host.request("tools/call", name=f"{name}__echo", arguments={"a": 1}, _meta=meta)
        assert result.pop("resultType", None) == ("complete" if host.is_modern else None)
        assert bool(result["_meta"].pop(META + "serverInfo", None)) == host.is_modern
        assert result == whole
        sent = server.wait("tools/call")
        assert (sent.params["name"], sent.params["arguments"]) == ("echo", {"a": 1})
        assert sent.meta["traceparent"] == "00-1"
    assert stdio.wait("tools/call").meta == {"traceparent": "00-1"}

    stdio.once("tools/call", says("no", isError=True), fails(-32602, "bad token=abc", data=[1]))
    assert host.call("old__echo")["isError"]
    error = failure(host.call, "old__echo")
    assert (error.code, error.message, error.data) == (-32602, "bad token=[REDACTED]", [1])
    stdio.once("tools/call", fails(-32021), drop)
    assert failure(host.call, "old__echo").code == (-32021 if host.is_modern else -32603)
    assert "outcome is unknown" in text_of(host.call("old__echo"))
    assert failure(host.call, "new__look").code == -32602
    assert failure(host.request, "tools/call", name="old__echo", arguments=[]).code == -32602
    assert failure(host.request, "tools/list", cursor="2").code == -32602


def test_progress_cancellation_and_changes_are_relayed(serve, stdio):
    host = serve({"s": stdio.entry()})
    host.listen()
    stdio.once("tools/call", hold)
    number = host.start("tools/call", name="s__echo", _meta={"progressToken": "mine"})
    call = stdio.wait("tools/call")
    update = {"progress": 0.5, "total": 2, "message": "half"}
    token = call.meta["progressToken"]
    call.channel.notify("notifications/progress", {"progressToken": token, **update})
    assert host.wait("notifications/progress")["params"] == {"progressToken": "mine", **update}

    host.cancel(number)
    assert stdio.wait("notifications/cancelled").params["requestId"] == call.id
    call.reply(says("late"))
    assert text_of(host.call("s__echo", say="next")) == "next"
    assert number not in host.replies

    stdio.tools = [tool("other")]
    stdio.channel.notify("notifications/tools/list_changed")
    host.wait("notifications/tools/list_changed")
    assert host.names() == ["s__other"]


def test_each_older_revision_is_spoken_and_an_unknown_one_gets_the_newest(stage, stdio):
    gateway = stage.gateway({"s": stdio.entry()}, "--http", 0)
    for revision in LEGACY:
        host = stage.connect(gateway, revision).open()
        assert host.greeting["protocolVersion"] == revision
        assert host.names() == ["s__echo", "s__look"]
    assert host.request("initialize", protocolVersion="1999")["protocolVersion"] == LEGACY[-1]
    assert len(stdio.sessions) == 1


def test_a_slow_server_follows_by_list_changed_and_takes_no_name_away(stage, make):
    slow, quick = make("stdio"), make("stdio")
    slow.once("initialize", hold)
    host = stage.host({"slow": slow.entry(), "quick": quick.entry()}, "--wait", 0.2, "--no-prefix")
    until(lambda: host.names() == ["echo", "look"])
    changes = len(host.got("notifications/tools/list_changed"))
    greeting = slow.wait("initialize")
    greeting.reply(slow.initialize(greeting))
    host.wait("notifications/tools/list_changed", changes + 1)
    until(lambda: host.names() == ["slow__echo", "slow__look", "echo", "look"])

    slow.once("tools/call", hold)
    host.start_call("slow__echo")
    slow.wait("tools/call")
    assert text_of(host.call("echo", say="meanwhile")) == "meanwhile"
    assert quick.count("tools/call") == 1
    slow.wait("tools/call").reply(says("at last"))


def test_neither_a_dead_server_nor_anothers_discovery_lock_delays_the_listing(stage, stdio):
    dead = {"command": "/bin/false"}
    with write("state/discovery.lock", "").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        host = stage.host({"dead": dead, "missing": {"command": "nowhere"}, "s": stdio.entry()})
        assert host.names() == ["s__echo", "s__look"]
    assert "nowhere" in host.gateway.stderr
    assert "nowhere" in failure(host.call, "missing__echo").message
    assert "dead: connecting -> parked" not in host.gateway.stderr


def test_names_are_distinct_legal_short_and_the_same_each_time(stage, make):
    one, two = make("stdio"), make("stdio")
    one.tools = [tool(n) for n in ("b__c", "get-it.now", "naïve name", "x" * 70, "x" * 71)]
    two.tools = [tool("c")]
    servers = {"a": one.entry(), "a__b": two.entry(), "my long server's name": two.entry()}
    host = stage.host(servers, "--max-name", 20)
    names = host.names()
    assert names[:3] == ["a__b__c", "a__get-it.now", "a__na_ve_name"]
    assert re.fullmatch("my_long___c_[0-9a-f]{8}", names[-1])
    assert len(set(names)) == len(names) and max(map(len, names)) == 20
    for name, own in zip(names, one.tools):
        host.call(name)
        assert one.got("tools/call")[-1].params["name"] == own["name"]
    assert stage.host(servers, "--max-name", 20).names() == names


@pytest.mark.parametrize("options", [(), ("--target", "openai")])
def test_names_that_differ_only_in_punctuation_or_script_are_all_served(stage, make, options):
    servers = {"a-b": make("stdio"), "a_b": make("stdio")}
    own = ["get-it", "get_it", "get.it", "\u8aad\u3080", "\u66f8\u304f"]
    for server in servers.values():
        server.tools = [tool(name) for name in own]
    host = stage.host({name: server.entry() for name, server in servers.items()}, *options)
    names = host.names()
    assert names[:2] + names[5:7] == ["a-b__get-it", "a-b__get_it", "a_b__get-it", "a_b__get_it"]
    for name in names:
        host.call(name)
    for server in servers.values():
        assert [call.params["name"] for call in server.got("tools/call")] == own


def test_a_tool_that_is_listed_twice_is_read_only_only_if_both_say_so(stage, stdio):
    stdio.tools = [tool("look", read_only=True), tool("look")]
    host = stage.host({"s": stdio.entry(trust="untrusted")}, capabilities={})
    assert host.names() == ["s__look"]
    assert host.call("s__look")["isError"] and stdio.count("tools/call") == 0


@pytest.mark.parametrize("revision", ERAS)
def test_schemas_get_exact_edits_and_no_row_spoils_the_list(stage, stdio, revision):
    nullable = {"anyOf": [{"type": "string"}, {"type": "null"}]}
    choice = {"anyOf": [{"const": "a"}, {"const": "b"}]}
    stdio.tools = [
        tool("mixed", inputSchema={"properties": {"n": nullable, "c": choice, "any": True}}),
        {"name": "bare", "description": None, "annotations": {"title": None, "readOnlyHint": "1"}},
        tool("list", outputSchema={"type": "array"}, icons=[None], _meta=7),
    ]
    host = stage.host({"s": stdio.entry()}, revision=revision)
    mixed, bare, listing = host.tools()
    fields = {"n": nullable, "c": {"type": "string", "enum": ["a", "b"]}, "any": {}}
    assert mixed["inputSchema"] == {"type": "object", "properties": fields}
    assert bare["annotations"] == {} and "description" not in bare
    assert ("outputSchema" in listing) == host.is_modern

    stdio.once("tools/call", {"structuredContent": [1]})
    structured = host.call("s__list")["structuredContent"]
    assert structured == ([1] if host.is_modern else {"result": [1]})


def test_a_target_shapes_the_tools_and_calls_are_mapped_back(stage, stdio):
    free = {"type": "object", "additionalProperties": {"type": "string"}}
    stdio.tools = [taking("set.all", {"tags": free, "n": {"type": "integer"}}, required=["tags"])]
    host = stage.host({"1s": stdio.entry()}, "--target", "openai-strict")
    assert host.names() == ["t_1s__set_all"]
    run("--target", "openai-strict", write("dump.json", {"tools": host.tools()}), status=0)

    host.call("t_1s__set_all", tags=[{"key": "a", "value": "b"}], n=None)
    assert stdio.wait("tools/call").params == {"name": "set.all", "arguments": {"tags": {"a": "b"}}}
    refused = host.call("t_1s__set_all", tags=[], n="7")
    assert refused["isError"] and "/n" in text_of(refused)
    assert stdio.count("tools/call") == 1


def test_the_call_log_has_outcomes_and_no_values(stage, stdio):
    stdio.once("tools/call", says("hidden"), says("hidden", isError=True), hold)
    host = stage.host({"s": stdio.entry()}, "--call-log", "logs/calls.jsonl")
    host.call("s__echo", word="hidden")
    host.call("s__look")
    number = host.start_call("s__echo")
    stdio.wait("tools/call", 3)
    host.cancel(number)
    host.gateway.close()

    log = Path("logs/calls.jsonl")
    assert "hidden" not in log.read_text() and log.stat().st_mode & 0o777 == 0o600
    first, *rest = map(json.loads, log.read_text().splitlines())
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT[\d:]{8}\.\d{3}Z", first.pop("time"))
    assert first.pop("duration_ms") >= 0
    assert first == dict(version=1, server="s", tool="echo", outcome="ok", argument_names=["word"])
    assert [line["outcome"] for line in rest] == ["tool", "cancelled"]
