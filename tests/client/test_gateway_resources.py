# build: sanitize
"""Resources, prompts, completions, subscriptions and logs through the gateway."""

import pytest
from gateway_host import failure
from harness.server import META, MODERN, fails, hold
from harness.waiting import until

UPDATED = "notifications/resources/updated"


@pytest.fixture
def library(make):
    """Makes a server whose answers say which one it is."""

    def library(mark, uris=(), templates=()):
        server = make("stdio")
        server.capabilities |= {"resources": {"subscribe": True}, "prompts": {}}
        server.capabilities |= {"completions": {}, "logging": {}}
        content = {"type": "text", "text": mark}
        server.on |= {
            "resources/list": {"resources": [{"uri": uri, "name": "r"} for uri in uris]},
            "resources/read": lambda m: {"contents": [{"uri": m.params["uri"], "text": mark}]},
            "prompts/list": {"prompts": [{"name": "greet", "arguments": [{"name": "who"}]}]},
            "prompts/get": {"messages": [{"role": "user", "content": content}]},
            "completion/complete": {"completion": {"values": [mark]}},
            "subscriptions/listen": hold,
            **dict.fromkeys(("resources/subscribe", "resources/unsubscribe"), {}),
            "logging/setLevel": {},
        }
        if templates:
            rows = [{"uriTemplate": template, "name": "t"} for template in templates]
            server.on["resources/templates/list"] = {"resourceTemplates": rows}
        return server

    return library


def uris_of(host):
    return [row["uri"] for row in host.request("resources/list")["resources"]]


def reader_of(host, uri):
    (contents,) = host.request("resources/read", uri=uri)["contents"]
    assert contents["uri"] == uri
    return contents["text"]


def test_each_uri_and_prompt_goes_to_its_own_server(serve, library):
    a = library("a", ["a://1", "x://same"], ["x://{kind}/{id}"])
    b = library("b", ["b://1", "x://same"], ["x://notes/{id}{?q}", "file:///{+path}"])
    b.revision = MODERN
    host = serve({"a": a.entry(), "B b": b.entry()})
    assert reader_of(host, "b://1") == "b"
    alias = "mcp-gateway://%42%20b/x://same"
    assert uris_of(host) == ["a://1", "x://same", "b://1", alias]
    assert len(host.request("resources/templates/list")["resourceTemplates"]) == 3
    uris = ["x://same", alias, "x://mail/7", "x://notes/7?q=1", "file:///a/b", "b://unlisted"]
    assert [reader_of(host, uri) for uri in uris] == list("ababbb")

    reads = a.count("resources/read") + b.count("resources/read")
    error = failure(reader_of, host, "y://7")
    assert (error.code, error.data) == (-32602 if host.is_modern else -32002, {"uri": "y://7"})
    assert a.count("resources/read") + b.count("resources/read") == reads
    links = [{"type": "resource_link", "uri": uri, "name": "l"} for uri in ("y://7", "a://1")]
    b.once("tools/call", {"content": links})
    host.call("B_b__echo")
    assert (reader_of(host, "y://7"), reader_of(host, "a://1")) == ("b", "a")
    a.once("resources/read", fails(-32002))
    assert failure(reader_of, host, "a://1").code == error.code

    prompt = host.request("prompts/get", name="B_b__greet", arguments={"who": "me"})
    assert prompt["messages"][0]["content"]["text"] == "b"
    assert b.wait("prompts/get").params["name"] == "greet"
    assert b.wait("prompts/get").params["arguments"] == {"who": "me"}
    names = [row["name"] for row in host.request("prompts/list")["prompts"]]
    assert names == ["a__greet", "B_b__greet"]
    assert failure(host.request, "prompts/get", name="greet").code == -32602

    for ref, mark in (
        ({"type": "ref/prompt", "name": "a__greet"}, "a"),
        ({"type": "ref/resource", "uri": "file:///{+path}"}, "b"),
    ):
        result = host.request("completion/complete", ref=ref, argument={"name": "n", "value": ""})
        assert result["completion"]["values"] == [mark]
    assert a.wait("completion/complete").params["ref"]["name"] == "greet"


def test_changes_and_updates_reach_those_who_asked(serve, library):
    old, new = library("old", ["old://1", "old://2"]), library("new", ["new://1"])
    new.revision = MODERN
    host = serve({"old": old.entry(), "new": new.entry()})
    uris = ["old://1", "new://1"]
    listening = host.listen(promptsListChanged=True, resourceSubscriptions=[*uris, "none://1"])
    if host.is_modern:
        granted = host.wait("notifications/subscriptions/acknowledged")["params"]["notifications"]
        assert granted == {"promptsListChanged": True, "resourceSubscriptions": uris}
    for uri in () if host.is_modern else uris:
        host.request("resources/subscribe", uri=uri)
    assert old.wait("resources/subscribe").params == {"uri": "old://1"}
    wanted = {"resourceSubscriptions": ["new://1"]}
    listens = lambda: new.got("subscriptions/listen")  # noqa: E731
    watch = until(lambda: next((m for m in listens() if m.params["notifications"] == wanted), None))

    for uri in "old://2", "old://10", "new://1", "old://1/part":
        old.channel.notify(UPDATED, {"uri": uri})
    assert host.wait(UPDATED)["params"]["uri"] == "old://1/part"
    new.channel.notify(UPDATED, {"uri": "new://1", "_meta": {META + "subscriptionId": watch.id}})
    tag = {"_meta": {META + "subscriptionId": listening}} if host.is_modern else {}
    assert host.wait(UPDATED, 2)["params"] == {"uri": "new://1", **tag}
    old.channel.notify("notifications/resources/list_changed")
    old.channel.notify("notifications/prompts/list_changed")
    host.wait("notifications/prompts/list_changed")

    old.channel.drop()
    old.wait("resources/subscribe", 2)
    assert bool(host.got("notifications/resources/list_changed")) != host.is_modern
    if host.is_modern:
        host.cancel(listening)
    for uri in () if host.is_modern else uris:
        host.request("resources/unsubscribe", uri=uri)
    old.wait("resources/unsubscribe")
    assert new.wait("notifications/cancelled").params["requestId"] == watch.id


def test_hosts_share_a_subscription_and_learn_of_its_refusal(stage, library):
    server = library("s", ["s://1"])
    gateway = stage.gateway({"s": server.entry()}, "--http", 0)
    one, two = stage.connect(gateway).open(), stage.connect(gateway).open()
    server.once("resources/subscribe", fails(-32602, "not that one"))
    assert "not that one" in failure(one.request, "resources/subscribe", uri="s://1").message
    for host in one, two:
        host.request("resources/subscribe", uri="s://1")
    assert one.exchange("DELETE").status == 204
    server.channel.notify(UPDATED, {"uri": "s://1"})
    server.sync()
    two.listen()
    two.wait(UPDATED)
    assert (server.count("resources/subscribe"), server.count("resources/unsubscribe")) == (2, 0)


def test_logs_are_relayed_from_the_level_that_the_host_names(serve, library):
    server = library("s")

    def logs(call):
        for level in "info", "error":
            call.channel.notify(
                "notifications/message", {"level": level, "logger": "db", "data": 1}
            )
        return {"content": []}

    server.on["tools/call"] = logs
    host = serve({"s": server.entry()})
    host.call("s__echo")
    unasked = len(host.got("notifications/message"))
    assert unasked == (0 if host.is_modern else 2)
    if not host.is_modern:
        assert failure(host.request, "logging/setLevel", level="loud").code == -32602
        host.request("logging/setLevel", level="warning")
        assert server.wait("logging/setLevel").params == {"level": "warning"}
    host.request("tools/call", name="s__echo", _meta={META + "logLevel": "warning"})
    (message,) = host.got("notifications/message")[unasked:]
    assert message["params"] == {"level": "error", "logger": "s/db", "data": 1}


def test_a_late_list_follows_by_list_changed(stage, library):
    slow, quick = library("slow"), library("quick", ["quick://1"])
    slow.once("resources/list", hold)
    host = stage.host({"slow": slow.entry(), "quick": quick.entry()}, "--wait", 0.2)
    until(lambda: uris_of(host) == ["quick://1"] and slow.got("resources/list"))
    assert reader_of(host, "quick://1") == "quick"
    until(lambda: uris_of(host) and host.request("ping") == {})
    changes = len(host.got("notifications/resources/list_changed"))
    rows = slow.on["resources/list"] = {"resources": [{"uri": "slow://1", "name": "r"}]}
    slow.wait("resources/list").reply(rows)
    host.wait("notifications/resources/list_changed", changes + 1)
    until(lambda: uris_of(host) == ["slow://1", "quick://1"])


def test_listing_does_not_start_a_lazy_server_whose_lists_are_known(stage, library):
    server = library("s", ["s://1"], ["s://{id}"])
    methods = ("tools/list", "prompts/list", "resources/list", "resources/templates/list")
    lists = []
    for _ in range(2):
        host = stage.host({"s": server.entry()}, "--lazy")
        lists.append([host.request(method) for method in methods])
        assert len(server.sessions) == 1
    assert lists[0] == lists[1] and all(next(iter(rows.values())) for rows in lists[1])
    assert reader_of(host, "s://2") == "s"
    assert len(server.sessions) == 2


def test_an_entry_can_switch_its_resources_and_prompts_off(stage, library):
    server = library("s", ["s://1"])
    host = stage.host({"s": server.entry(tools={"resources": False, "prompts": False})})
    assert uris_of(host) == host.request("prompts/list")["prompts"] == []
    for uri in "s://1", "mcp-gateway://s/s://1":
        assert failure(reader_of, host, uri).code == -32002


def test_a_stateless_servers_stream_is_opened_again_when_it_ends(stage, library):
    server = library("s", ["s://1"])
    server.revision = MODERN
    host = stage.host({"s": server.entry()})
    host.request("resources/subscribe", uri="s://1")
    first = server.wait("subscriptions/listen")
    first.reply({})
    assert server.wait("subscriptions/listen", 2).params == first.params


def test_a_prompt_does_not_wait_for_another_servers_list(stage, library):
    slow, quick = library("slow"), library("quick")
    slow.on["prompts/list"] = hold
    host = stage.host({"slow": slow.entry(), "quick": quick.entry()})
    assert host.request("prompts/get", name="quick__greet")["messages"]
    assert slow.count("notifications/cancelled") == 0
