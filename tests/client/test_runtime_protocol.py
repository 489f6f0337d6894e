# build: sanitize
"""The five revisions, and telling their two eras apart."""

import json

import pytest
from harness.server import LEGACY, META, MODERN, drop, fails, hold, says, tool
from harness.waiting import until

stdio_and_http = pytest.mark.parametrize("server", ["stdio", "http"], indirect=True)
HANDSHAKE = ["initialize", "notifications/initialized", "tools/list"]


def unsupported(*versions):
    data = {"supported": versions, "requested": MODERN}
    return fails(-32022, "Unsupported version", data=data, status=400)


def refuses(status, body=b""):
    return lambda message: message.channel.respond(status, body)


# ---- Revisions ----


def test_each_legacy_revision_is_negotiated(host, server):
    host.set(client_name="my-host", client_version="1.2")
    for revision in LEGACY:
        server.revision = revision
        server.received.clear()
        host.connect(server, name=revision)
        assert host.row(revision)["protocolVersion"] == revision
        host.call(server=revision).expect()
        assert server.methods()[-4:] == [*HANDSHAKE, "tools/call"]
        assert server.wait("initialize").params == {
            "protocolVersion": LEGACY[-1],
            "capabilities": {},
            "clientInfo": {"name": "my-host", "version": "1.2"},
        }
        assert server.wait("tools/call").meta == {}


def test_an_unknown_revision_is_not_spoken(host, stdio):
    stdio.revision = "1999-01-01"
    host.add("s", stdio)
    host.discover()
    until(stdio.session().is_gone)
    assert stdio.count("notifications/initialized") == stdio.count("tools/list") == 0


@stdio_and_http
def test_a_modern_server_gets_no_handshake_and_meta_on_every_request(host, server):
    server.revision = MODERN
    host.take_questions("roots")
    host.connect(server)
    row = host.row()
    assert (row["protocolVersion"], row["serverInfo"]["name"]) == (MODERN, "scripted")
    host.call().expect()
    host.command("roots_changed")
    host.sleep_through(180)
    server.wait("server/discover", 2)
    host.shut_down()
    assert server.methods() == ["server/discover", "tools/list", "tools/call", "server/discover"]
    for message in server.received:
        assert message.meta[META + "protocolVersion"] == MODERN
        assert list(message.meta[META + "clientCapabilities"]) == ["roots"]
        assert message.meta[META + "clientInfo"]["name"]


def test_modern_http_mirrors_the_body_in_headers(host, http):
    def mirrored(kind, name):
        return {"type": kind, "x-mcp-header": name}

    properties = {
        "padded": mirrored("string", "Padded"),
        "flag": mirrored("boolean", "Flag"),
        "absent": mirrored("string", "Absent"),
        "inner": {"type": "object", "properties": {"n": mirrored("integer", "N")}},
    }
    bad = {"type": "object", "properties": {"x": mirrored("number", "X")}}
    http.revision = MODERN
    http.tools = [
        tool("é", inputSchema={"type": "object", "properties": properties}),
        tool("bad", inputSchema=bad),
    ]
    host.connect(http)
    assert [t["name"] for t in host.tools()] == ["é"]
    assert host.warnings("bad")
    host.call("é", {"padded": " padded ", "flag": False, "inner": {"n": -7}}).expect()
    headers = http.wait("tools/call").channel.headers
    assert {k.lower(): v for k, v in headers.items() if k.lower().startswith("mcp-")} == {
        "mcp-protocol-version": MODERN,
        "mcp-method": "tools/call",
        "mcp-name": "=?base64?w6k=?=",
        "mcp-param-padded": "=?base64?IHBhZGRlZCA=?=",
        "mcp-param-flag": "false",
        "mcp-param-n": "-7",
    }
    host.shut_down()
    assert http.asked("GET") == http.asked("DELETE") == []


def test_a_header_mismatch_lists_the_tools_again_and_retries(host, http):
    http.revision = MODERN
    host.connect(http)
    schema = {"type": "object", "properties": {"say": {"type": "string", "x-mcp-header": "Say"}}}
    http.tools = [tool("echo", inputSchema=schema)]
    http.once("tools/call", fails(-32020, "Header mismatch", status=400))
    host.call(arguments={"say": "hi"}).expect()
    assert http.wait("tools/call", 2).channel.headers["Mcp-Param-Say"] == "hi"


# ---- Detecting the era ----


@pytest.mark.parametrize(
    ("kind", "answer"),
    [
        ("stdio", fails(-32602, "Invalid request parameters")),
        ("stdio", {}),
        ("http", fails(-32601, status=404)),
        ("http", refuses(400, {"jsonrpc": "2.0", "id": None, "error": {"code": -32000}})),
        ("http", refuses(422, b"no")),
        ("http", {"capabilities": {}}),
    ],
)
def test_any_other_answer_to_the_probe_leads_to_the_handshake_and_is_remembered(
    host, make, kind, answer
):
    server = make(kind)
    server.on["server/discover"] = answer
    host.connect(server)
    host.command("reconnect", "s")
    server.wait("tools/list", 2)
    assert server.methods() == ["server/discover", *HANDSHAKE, *HANDSHAKE]


def test_silence_on_stdio_leads_to_the_handshake(host, stdio):
    stdio.on["server/discover"] = hold
    host.add("s", stdio)
    discovery = host.discover()
    probe = stdio.wait("server/discover")
    host.sleep_through(2)
    discovery.expect()
    probe.fail(-32601)
    host.call().expect()
    assert host.row()["protocolVersion"] == LEGACY[-1]


def test_silence_counts_only_once_the_server_reads(host, stdio, tmp_path):
    stdio.revision = MODERN
    entry, go = stdio.entry(), tmp_path / "go"
    script = 'until [ -e "$1" ]; do sleep 0.01; done; exec "$0"'
    host.add("s", {**entry, "command": "sh", "args": ["-c", script, entry["command"], str(go)]})
    discovery = host.discover()
    host.timer(2)
    host.advance(30)
    go.touch()
    discovery.expect()
    assert stdio.methods() == ["server/discover", "tools/list"]


def test_a_modern_server_that_is_slow_to_start_is_still_found_out(host, stdio):
    stdio.revision = MODERN
    stdio.once("server/discover", hold)
    stdio.on["initialize"] = hold
    host.add("s", stdio)
    discovery = host.discover()
    probe = stdio.wait("server/discover")
    host.sleep_through(2)
    handshake = stdio.wait("initialize")
    probe.reply(stdio.discover(probe))
    unsupported(MODERN)(handshake)
    discovery.expect()
    assert host.row()["protocolVersion"] == MODERN
    host.call().expect()


def test_a_server_that_dies_on_the_probe_is_next_opened_with_the_handshake(host, stdio):
    stdio.on["server/discover"] = drop
    host.add("s", stdio)
    discovery = host.discover()
    host.back_off(1)
    discovery.expect()
    assert stdio.methods() == ["server/discover", *HANDSHAKE]


@pytest.mark.parametrize("answer", [fails(-32600), hold], ids=["refused", "silent"])
@pytest.mark.parametrize("kind", ["discover", "probe"])
def test_a_server_that_dies_some_time_after_the_probe_is_opened_without_it(
    host, stdio, answer, kind
):
    def initialize(message):
        was_probed = any(m.channel is message.channel for m in stdio.got("server/discover"))
        return drop(message) if was_probed else stdio.initialize(message)

    stdio.on |= {"server/discover": answer, "initialize": initialize}
    host.add("s", stdio)
    request = host.start(kind, "s")
    stdio.wait("server/discover")
    if answer is hold:
        host.sleep_through(2)
    if kind == "discover":
        host.back_off(1)
    request.expect()
    assert stdio.methods() == ["server/discover", "initialize", *HANDSHAKE]


def test_a_server_that_never_reads_is_not_said_to_stall_on_the_probe(host):
    host.add("s", {"command": "sleep", "args": ["1000"]})
    probe = host.probe()
    host.timer(2)
    host.advance(60)
    assert "legacy" not in probe.expect("timeout").error


def test_a_probe_that_a_proxy_forbids_leads_to_the_handshake(host, http):
    http.on["server/discover"] = refuses(403)
    host.connect(http)
    assert http.methods() == ["server/discover", *HANDSHAKE]


def test_a_server_that_the_probe_stalls_is_told_how_to_do_without(host, http):
    http.on["server/discover"] = hold
    host.add("s", http)
    probe = host.probe()
    http.wait("server/discover")
    host.advance(60)
    assert "protocol `legacy`" in probe.expect("timeout").error


@stdio_and_http
def test_a_version_error_is_answered_by_sending_a_shared_version(host, server):
    server.revision = MODERN
    server.once("server/discover", unsupported("2099-01-01", MODERN))
    host.connect(server)
    assert server.methods() == ["server/discover", "server/discover", "tools/list"]


@stdio_and_http
@pytest.mark.parametrize(
    "answer", [unsupported("2099-01-01"), unsupported(MODERN), fails(-32021, status=400)]
)
def test_a_modern_error_never_leads_to_the_handshake(host, server, answer):
    server.on["server/discover"] = answer
    host.add("s", server)
    host.discover()
    until(lambda: host.row()["status"] == "failed" or 1.1 in host.timers())
    assert set(server.methods()) == {"server/discover"}
    assert server.count("server/discover") <= 3


@pytest.mark.parametrize("answer", [refuses(503), drop])
def test_a_failure_on_http_is_no_evidence_of_the_era(host, http, answer):
    http.revision = MODERN
    http.once("server/discover", answer)
    host.add("s", http, skip_preflight=True)
    discovery = host.discover()
    host.timer(1.1)
    assert http.methods() == ["server/discover"]
    host.back_off(1)
    discovery.expect()
    assert host.row()["protocolVersion"] == MODERN


@stdio_and_http
def test_a_server_that_changes_era_is_probed_again(host, server):
    host.connect(server)
    host.call().expect()
    server.revision = MODERN
    host.command("reconnect", "s")
    server.wait("tools/list", 2)
    host.reach("connected")
    assert host.row()["protocolVersion"] == MODERN


def test_an_entry_may_name_its_revision(host, stdio):
    stdio.revision = LEGACY[1]
    host.connect(stdio, protocol=LEGACY[1])
    assert stdio.methods() == HANDSHAKE
    assert stdio.received[0].params["protocolVersion"] == LEGACY[1]


def test_a_dialect_that_leaves_the_transport_open_falls_back_to_sse(host, sse):
    path = host.folder / "mcp.json"
    path.write_text(json.dumps({"mcpServers": {"s": {"url": sse.url}}}))
    host.command("load", str(path), "cursor")
    host.call().expect()
    assert host.row()["transport"] == "sse"


def test_an_entry_that_names_streamable_http_does_not_fall_back(host, sse):
    host.add("s", {"url": sse.url})
    host.discover()
    until(lambda: host.row()["status"] == "failed" or 1.1 in host.timers())
    assert sse.received == []


# ---- Messages ----


@stdio_and_http
def test_a_batch_is_taken_apart(host, server):
    server.revision = "2025-03-26"
    host.connect(server)
    call, held = host.held_call(server)
    note = {"jsonrpc": "2.0", "method": "notifications/mine", "params": {"a": 1}}
    ping = {"jsonrpc": "2.0", "id": "in-batch", "method": "ping"}
    held.channel.finish([note, ping, 7, held.response(says("batched"))])
    assert call.expect().text == "batched"
    assert server.answer_to("in-batch")["result"] == {}
    assert [e.data for e in host.events if e.text == "notifications/mine"] == [{"a": 1}]


def test_requests_from_a_server_keep_their_ids_and_unknown_ones_are_refused(host, stdio):
    host.connect(stdio)
    call, held = host.held_call(stdio)
    for name in held.id, 2**63 + 1, "":
        stdio.channel.send({"jsonrpc": "2.0", "id": name, "method": "ping"})
        assert stdio.answer_to(name)["result"] == {}
    for method in "no/such", "roots/list":
        assert stdio.ask(method)["error"]["code"] == -32601
    assert not call.done


@pytest.mark.parametrize("fields", [{}, {"result": 7}, {"error": "boom"}, {"error": {}}])
def test_a_malformed_response_fails_its_call_at_once(host, stdio, fields):
    host.connect(stdio)
    call, held = host.held_call(stdio)
    stdio.channel.send({"jsonrpc": "2.0", "id": held.id, **fields})
    assert call.wait().status in ("protocol", "server")
    host.call().expect()


def test_an_error_without_an_id_fails_a_call_only_if_it_can_mean_nothing_else(host, stdio):
    refusal = {"jsonrpc": "2.0", "id": None, "error": {"code": -32700, "message": "unreadable"}}
    for notification in "initialized", "cancelled":
        stdio.on[f"notifications/{notification}"] = lambda message: message.channel.send(refusal)
    host.connect(stdio, supports_parallel_tool_calls=True)
    stdio.once("tools/call", lambda message: message.channel.send(refusal))
    assert "unreadable" in host.call().expect("server").error

    first, _ = host.held_call(stdio)
    host.call().expect()
    second, held = host.held_call(stdio)
    stdio.channel.send(refusal)
    first.cancel()
    stdio.wait("notifications/cancelled")
    held.reply(says("done"))
    assert second.expect().text == "done"


@pytest.mark.parametrize(
    ("answer", "shown"),
    [
        (fails(-32602, "Invalid params", data="`city` is required"), "(`city` is required)"),
        (fails(-32602, data={"token": "abc123", "field": 1}), '"[REDACTED]","field":1'),
        (fails(-32000, ",".join(f"item{n}" for n in range(900))), "item200,"),
        (fails(-32000, "\u5931\u8d25" * 900), "\u5931\u8d25" * 200),
        (refuses(429, b"monthly quota used up"), "(monthly quota used up)"),
    ],
    ids=["text", "object", "commas", "no spaces", "body"],
)
def test_an_error_keeps_what_explains_it(host, http, answer, shown):
    host.connect(http)
    http.once("tools/call", answer)
    assert shown in host.call().wait().error


def test_a_start_says_why_it_found_no_tools(host, stdio):
    stdio.on["tools/list"] = fails(-32601)
    host.add("s", stdio)
    assert "cannot list its tools" in host.probe().expect("server").error
    stdio.capabilities = {}
    assert host.probe().expect().raw["tools"] == []
    assert len(host.warnings("capability `tools`")) == 1


def test_progress_reaches_its_own_call_until_it_ends(host, server):
    host.connect(server)
    call, held = host.held_call(server, progress="1", meta={"com.example/trace": "t"})
    assert held.meta["com.example/trace"] == "t"
    token = held.meta["progressToken"]
    for update in {"progress": 0.5}, {"progress": 2, "total": 3, "message": "more"}:
        held.channel.notify("notifications/progress", {"progressToken": token, **update})
    held.channel.notify("notifications/progress", {"progressToken": "other", "progress": 9})
    held.reply(says("done"))
    call.expect()
    server.channel.notify("notifications/progress", {"progressToken": token, "progress": 3})
    server.sync()
    assert [(p["progress"], p.get("total"), p.get("message")) for p in call.progress] == [
        (0.5, None, None),
        (2, 3, "more"),
    ]
    assert not [e for e in host.events if e.level == "notification"]


@pytest.mark.parametrize(
    ("kind", "revision"),
    [("stdio", LEGACY[-1]), ("http", LEGACY[-1]), ("sse", LEGACY[0]), ("stdio", MODERN)],
)
def test_a_cancelled_call_is_announced_and_its_late_reply_ignored(host, make, kind, revision):
    server = make(kind)
    server.revision = revision
    host.connect(server)
    call, held = host.held_call(server)
    call.cancel()
    call.expect("cancelled")
    assert server.wait("notifications/cancelled").params["requestId"] == held.id
    held.reply(says("late"))
    assert host.call().expect().text == "ok"
    assert len(server.sessions) == 1


def test_a_cancelled_call_on_modern_http_closes_its_response(host, http):
    http.revision = MODERN
    host.connect(http)
    call, held = host.held_call(http)
    call.cancel()
    call.expect("cancelled")
    until(lambda: held.channel.closed)
    host.call().expect()
    assert http.count("notifications/cancelled") == 0


# ---- Subscriptions ----


def publish(listen, method, **params):
    listen.channel.notify(method, {**params, "_meta": {META + "subscriptionId": listen.id}})


def acknowledge(listen):
    granted = listen.params["notifications"]
    publish(listen, "notifications/subscriptions/acknowledged", notifications=granted)


@stdio_and_http
def test_a_modern_server_is_listened_to_for_changes_and_again_after_a_loss(host, server):
    server.revision = MODERN
    server.capabilities = {"tools": {"listChanged": True}}
    server.on["subscriptions/listen"] = acknowledge
    host.connect(server)
    for number in 1, 2:
        listen = server.wait("subscriptions/listen", number)
        assert listen.params["notifications"]["toolsListChanged"] is True
        host.call(server.tools[0]["name"]).expect()
        server.tools = [tool(f"new{number}")]
        publish(listen, "notifications/tools/list_changed")
        until(lambda number=number: host.names() == [f"mcp__s__new{number}"])
        listen.channel.drop()
        host.let_time_pass(lambda n=number: server.count("subscriptions/listen") > n, 0.05)


@stdio_and_http
def test_the_hosts_subscription_takes_no_turn_and_has_no_timeout(host, server):
    server.revision = MODERN
    server.on["subscriptions/listen"] = acknowledge
    host.connect(server, timeout=20)
    wanted = {"notifications": {"resourceSubscriptions": ["x:a"]}}
    subscription = host.send("subscriptions/listen", wanted)
    listen = server.wait("subscriptions/listen")
    host.advance(100)
    host.call().expect()
    publish(listen, "notifications/resources/updated", uri="x:a")
    [update] = until(lambda: [e for e in host.events if e.text.endswith("/updated")])
    assert (update.level, update.server, update.data["uri"]) == ("notification", "s", "x:a")
    assert not subscription.done
    listen.reply({"_meta": {META + "subscriptionId": listen.id}})
    subscription.expect()


def test_a_subscription_ends_when_the_server_cancels_it(host, stdio):
    stdio.revision = MODERN
    stdio.on["subscriptions/listen"] = acknowledge
    host.connect(stdio)
    subscription = host.send("subscriptions/listen", {"notifications": {}})
    listen = stdio.wait("subscriptions/listen")
    stdio.channel.notify("notifications/cancelled", {"requestId": listen.id})
    subscription.expect("cancelled")
