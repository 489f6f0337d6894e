# build: sanitize
"""What a service needs: turns, options for each call, and servers that come and go."""

import pytest
from harness.host import ApiError
from harness.server import hold, says, tool
from harness.waiting import until


def test_calls_to_one_server_run_one_at_a_time_in_order(host, server):
    host.connect(server)
    first, held = host.held_call(server)
    rest = [host.call(arguments={"say": str(number)}) for number in range(5)]
    rest.pop(2).cancel()
    server.sync()
    assert server.count("tools/call") == 1
    held.reply(says("first"))
    assert [call.expect().text for call in [first, *rest]] == ["first", "0", "1", "3", "4"]
    assert [m.params["arguments"]["say"] for m in server.got("tools/call")[1:]] == list("0134")
    assert server.count("notifications/cancelled") == 0


def test_time_in_the_queue_counts_against_a_calls_own_timeout(host, stdio):
    host.connect(stdio)
    first, held = host.held_call(stdio)
    queued = host.call(timeout="2.5")
    host.sleep_through(2.5)
    assert "2.5" in queued.expect("timeout").error
    held.reply(says("first"))
    first.expect()
    stdio.sync()
    assert (stdio.count("tools/call"), stdio.count("notifications/cancelled")) == (1, 0)


def test_parallel_calls_run_side_by_side_and_each_gets_its_own_answer(host, server):
    server.on["tools/call"] = hold
    host.connect(server, supports_parallel_tool_calls=True)
    calls = [host.call(arguments={"say": str(number)}) for number in range(20)]
    server.wait("tools/call", 20)
    for message in reversed(server.got("tools/call")):
        message.reply(says(message.params["arguments"]["say"]))
    assert [call.expect().text for call in calls] == [str(number) for number in range(20)]


def test_parallel_calls_that_meet_an_expiry_share_one_new_session(host, http):
    host.connect(http, supports_parallel_tool_calls=True)
    held = [host.held_call(http) for _ in range(5)]
    for _, message in held:
        message.channel.respond(404)
    for call, _ in held:
        call.expect()
    assert (http.count("initialize"), http.count("tools/call")) == (2, 10)


def test_removing_a_server_cancels_its_calls_and_leaves_the_others(host, make, server):
    other = make("stdio")
    host.connect(other, name="other")
    host.connect(server)
    sent, _ = host.held_call(server)
    queued = host.call()
    elsewhere, held = host.held_call(other, server="other")
    host.command("remove", "s")
    sent.expect("cancelled")
    queued.expect("cancelled")
    assert {t["server"] for t in host.tools()} == {"other"}
    host.call().expect("not_found")
    held.reply(says("fine"))
    elsewhere.expect()
    until(lambda: host.server_pids() == [other.session().pid])


def test_a_server_is_replaced_only_if_its_entry_differs(host, make):
    old, new = make("stdio"), make("http")
    new.tools = [tool("newer")]
    host.connect(old)
    call, _ = host.held_call(old)
    host.add("s", old)
    assert not call.done

    host.add("s", new)
    call.expect("cancelled")
    host.call("newer").expect()
    assert host.names() == ["mcp__s__newer"]
    until(old.session().is_gone)


def test_loading_a_config_again_keeps_replaces_and_removes(host, make):
    kept, changed, gone, added = (make("stdio") for _ in range(4))
    host.connect(added, name="by_value")
    host.load({"kept": kept.entry(), "changed": changed.entry(), "gone": gone.entry()})
    host.discover().expect()
    call, held = host.held_call(kept, server="kept")

    host.load({"changed": changed.entry(args=["2"]), "kept": kept.entry()})
    host.discover().expect()
    held.reply(says("undisturbed"))
    call.expect()
    assert [row["name"] for row in host.servers()] == ["by_value", "changed", "kept"]
    assert [len(server.sessions) for server in (kept, changed, added)] == [1, 2, 1]
    until(lambda: gone.session().is_gone() and changed.session().is_gone())

    (host.folder / "config.yaml").write_text("mcp_servers: [")
    with pytest.raises(ApiError, match="config"):
        host.command("load", str(host.folder / "config.yaml"), "hermes")
    host.call(server="kept").expect()


def test_a_server_removed_while_it_starts_ends_its_waiters(host, server):
    server.on["initialize"] = hold
    host.add("s", server)
    discovery, call, probe = host.discover(), host.call(), host.probe()
    server.wait("initialize", 2)
    host.command("remove", "s")
    discovery.expect()
    call.expect("cancelled")
    probe.expect("cancelled")
    until(lambda: host.server_pids() == host.timers() == [])


@pytest.mark.parametrize("server", ["http", "sse"], indirect=True)
def test_headers_and_meta_go_with_their_own_call_alone(host, server):
    host.connect(server, headers={"X-Tenant": "default"})
    host.call(header="x-tenant: mine", meta={"a/b": 1}).expect()
    host.call().expect()
    mine, plain = server.got("tools/call")
    assert (mine.meta, plain.meta) == ({"a/b": 1}, {})
    tenants = [e.headers.get_all("X-Tenant") for e in server.exchanges if b"tools/call" in e.body]
    assert tenants == [["mine"], ["default"]]


def test_a_mistake_in_a_request_is_named_and_nothing_is_sent(host, http):
    host.connect(http)
    for options in [
        {"arguments": "[]"},
        {"arguments": "{"},
        {"header": "X: a\r\nInjected: b"},
        {"header": "no colon"},
        {"timeout": "soon"},
        {"timeout": "-1"},
        {"meta": "7"},
        {"target": "no-such-target"},
    ]:
        try:
            host.call(**options).expect("argument")
        except ApiError as error:
            assert (error.status, bool(error.message)) == ("argument", True)
    assert http.count("tools/call") == 0


def test_a_call_in_a_targets_form_is_mapped_back(host, stdio):
    properties = {"filter[name]": {"type": "string"}, "limit": {"type": "integer"}}
    schema = {"type": "object", "properties": properties, "required": ["filter[name]"]}
    stdio.tools = [tool("find." + "x" * 130, inputSchema=schema)]
    host.connect(stdio)
    for target in "anthropic", "openai-strict":
        [offered] = host.tools(target)
        name = offered["registered_name"]
        assert len(name) <= 128
        renamed, limit = offered["inputSchema"]["properties"]
        arguments = {renamed: "a", **({limit: None} if target == "openai-strict" else {})}
        host.call_registered(name, arguments, target=target).expect()
        sent = stdio.got("tools/call")[-1].params
        assert sent == {"name": stdio.tools[0]["name"], "arguments": {"filter[name]": "a"}}
        host.call_registered(name, {renamed: 7}, target=target).expect("argument")
    assert stdio.count("tools/call") == 2


def test_with_a_target_a_servers_tool_answers_to_the_name_that_was_offered(host, make, stdio):
    host.connect(make("stdio"), name="other")
    host.add("s", stdio, trust="untrusted")
    host.call("mcp__s__look", target="openai").expect()
    assert stdio.wait("tools/call").params["name"] == "look"
    assert "`echo`" in host.call("mcp__s__echo", target="openai").expect("denied").error
    host.call("mcp__other__look", target="openai").expect("not_found")
    host.call("mcp__s__look").expect("not_found")
    assert stdio.count("tools/call") == 1


def test_the_blocking_layer_runs_on_the_real_clock(make, stdio):
    host = make("host").open(frozen=False)
    host.add("s", stdio)
    host.command("wait", host.call().slot)
    stdio.once("tools/call", hold)
    with pytest.raises(ApiError, match="timeout"):
        host.command("wait", host.call(timeout="0.05").slot)
