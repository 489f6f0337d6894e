# build: sanitize
"""Approvals, elicitation, sampling and roots, on their way from a server to a host."""

import pytest
from gateway_host import ERAS, failure, text_of
from harness.server import META, MODERN, hold, says
from harness.waiting import background, until

FORM = {
    "message": "Who?",
    "requestedSchema": {"type": "object", "properties": {"name": {"type": "string"}}},
}
FILLED = {"action": "accept", "content": {"name": "Ada"}}
SAMPLE = {"messages": [], "maxTokens": 9}
SAMPLED = {"role": "assistant", "content": {"type": "text", "text": "hi"}, "model": "m"}
ROOTS = {"roots": [{"uri": "file:///work"}]}


def asks(server, method, params):
    """The next call asks in the way of the server's era, and returns what it was answered."""

    def in_a_request(call):
        name = call.channel.ask(method, params)
        background(lambda: call.reply(says("", structuredContent=server.answer_to(name))))

    def again(call):
        assert call.params["requestState"] == "the server's"
        return says("", structuredContent={"result": call.params["inputResponses"]["q"]})

    if server.revision != MODERN:
        return server.once("tools/call", in_a_request)
    first = {"inputRequests": {"q": {"method": method, "params": params}}}
    first |= {"resultType": "input_required", "requestState": "the server's"}
    server.once("tools/call", first, again)


def test_an_untrusted_call_runs_only_once_the_host_accepts(serve, stdio):
    host = serve({"s": stdio.entry(trust="untrusted")})
    assert text_of(host.call("s__look")) == "ok"
    for action in "decline", "cancel":
        _, result = host.call_answering("s__echo", {"action": action})
        assert result["isError"] and "not approved" in text_of(result)
    assert stdio.count("tools/call") == 1

    question, result = host.call_answering("s__echo", {"action": "accept"}, say="\u202ego")
    assert text_of(result) == "\u202ego"
    message = question["params"]["message"]
    assert "`echo` on the untrusted server `s`" in message and '"\\u202ego"' in message


def test_a_host_that_cannot_ask_gets_a_denial_that_says_why(serve, stdio):
    host = serve({"s": stdio.entry()}, "--untrusted", capabilities={"elicitation": {"url": {}}})
    result = host.call("s__echo")
    assert result["isError"] and "does not support elicitation" in text_of(result)
    assert stdio.count("tools/call") == 0


def test_questions_from_servers_of_both_eras_reach_any_host(serve, make):
    old, new = make("stdio"), make("stdio")
    new.revision = MODERN
    host = serve({"old": old.entry(), "new": new.entry()})
    for name, server in ("old", old), ("new", new):
        for method, params, seen, answer in (
            ("elicitation/create", FORM, {**FORM, "message": f"[{name}] Who?"}, FILLED),
            ("sampling/createMessage", SAMPLE, SAMPLE, {**SAMPLED, "stopReason": "endTurn"}),
            ("roots/list", {}, {}, ROOTS),
        ):
            asks(server, method, params)
            question, result = host.call_answering(f"{name}__echo", answer)
            assert (question["method"], question["params"]) == (method, seen)
            assert result["structuredContent"]["result"] == answer


def test_on_stdio_servers_are_offered_what_the_host_has_and_may_ask_unprompted(stage, stdio):
    stdio.on["notifications/initialized"] = lambda message: message.channel.ask("roots/list")
    host = stage.host({"s": stdio.entry()}, capabilities={"roots": {"listChanged": True}})
    assert list(stdio.wait("initialize").params["capabilities"]) == ["roots"]
    question = host.wait("roots/list")
    assert host.received.index(question) > host.received.index(host.replies[1])
    host.send({"jsonrpc": "2.0", "id": question["id"], "result": ROOTS})
    assert stdio.answer_to("ask-1")["result"] == ROOTS
    host.notify("notifications/roots/list_changed")
    stdio.wait("notifications/roots/list_changed")

    withdrawn = stdio.channel.ask("roots/list")
    question = host.wait("roots/list", 2)
    stdio.channel.notify("notifications/cancelled", {"requestId": withdrawn})
    assert host.wait("notifications/cancelled")["params"]["requestId"] == question["id"]


def test_over_http_only_the_caller_is_asked_and_can_answer(stage, stdio):
    gateway = stage.gateway({"s": stdio.entry(trust="untrusted")}, "--http", 0)
    caller, other = stage.connect(gateway).open(), stage.connect(gateway).open()
    other.listen()
    assert "error" in stdio.ask("roots/list")
    number = caller.start_call("s__echo")
    question = caller.wait("elicitation/create")
    other.send({"jsonrpc": "2.0", "id": question["id"], "result": {"action": "accept"}})
    caller.send({"jsonrpc": "2.0", "id": question["id"], "error": {"code": 1, "message": "shut"}})
    assert "shut" in text_of(caller.result(number))
    assert other.questions() == [] and stdio.count("tools/call") == 0


def test_a_request_state_serves_once_and_only_for_its_own_request(stage, stdio):
    host = stage.host({"s": stdio.entry(trust="untrusted")}, revision=MODERN)
    accept = {"approval": {"action": "accept"}}

    def call(say="a", **more):
        return host.request("tools/call", name="s__echo", arguments={"say": say}, **more)

    first = call(inputResponses=accept)["requestState"]
    for wrong in {"requestState": first[:-1]}, {"requestState": first, "say": "b"}:
        assert failure(call, inputResponses=accept, **wrong).code == -32602
    second = call(requestState=first, inputResponses={"approval": 1})["requestState"]
    assert failure(call, requestState=first, inputResponses=accept).code == -32602
    assert stdio.count("tools/call") == 0
    assert text_of(call(requestState=second, inputResponses=accept)) == "a"
    assert failure(call, requestState=second, inputResponses=accept).code == -32602


def test_only_so_many_rounds_wait_for_hosts_that_do_not_return(stage, stdio):
    host = stage.host({"s": stdio.entry(trust="untrusted")}, revision=MODERN)
    oldest = host.call("s__echo")["requestState"]
    numbers = [host.start_call("s__echo") for _ in range(256)]
    until(lambda: all(number in host.replies for number in numbers))
    again = {"name": "s__echo", "inputResponses": {"approval": {"action": "accept"}}}
    assert failure(host.request, "tools/call", requestState=oldest, **again).code == -32602
    kept = host.result(numbers[0])["requestState"]
    assert text_of(host.request("tools/call", requestState=kept, **again)) == "ok"


def test_an_unanswered_round_leaves_a_stateless_server_free(stage, stdio):
    stdio.revision = MODERN
    inputs = {f"q{n}": {"method": "roots/list"} for n in range(6)}
    stdio.once("tools/call", {"resultType": "input_required", "inputRequests": inputs})
    host = stage.host({"s": stdio.entry()}, revision=MODERN)
    result = host.call("s__echo")
    assert text_of(host.call("s__look")) == "ok"
    stdio.channel.notify("notifications/tools/list_changed")
    stdio.wait("tools/list", 2)
    for expected in ["q0", "q1", "q2", "q3"], ["q4", "q5"]:
        assert list(result["inputRequests"]) == expected
        again = {"inputResponses": dict.fromkeys(expected, ROOTS), "name": "s__echo"}
        result = host.request("tools/call", requestState=result["requestState"], **again)
    assert stdio.wait("tools/call", 3).params["inputResponses"] == dict.fromkeys(inputs, ROOTS)


def test_a_result_that_comes_during_a_round_waits_for_the_host(stage, stdio):
    stdio.once("tools/call", hold)
    host = stage.host({"s": stdio.entry()}, revision=MODERN)
    number = host.start_call("s__echo")
    call = stdio.wait("tools/call")
    call.channel.ask("elicitation/create", FORM)
    state = host.result(number)["requestState"]
    call.reply(says("did without"))
    stdio.sync()
    assert text_of(host.request("tools/call", name="s__echo", requestState=state)) == "did without"


@pytest.mark.parametrize("revision", ERAS)
def test_a_capability_that_the_caller_lacks_is_withheld_and_refused(stage, stdio, revision):
    stdio.revision = MODERN
    asks(stdio, "sampling/createMessage", SAMPLE)
    host = stage.host({"s": stdio.entry()}, "--http", 0, revision=revision, capabilities={})
    if host.is_modern:
        error = failure(host.call, "s__echo")
        assert (error.code, error.data) == (-32021, {"requiredCapabilities": {"sampling": {}}})
    else:
        assert "has not declared" in text_of(host.call("s__echo"))
    assert stdio.wait("tools/call").meta[META + "clientCapabilities"] == {}


def test_a_question_that_only_crosses_a_call_outlasts_it(stage, stdio):
    stdio.once("tools/call", lambda call: call.channel.ask("roots/list") and says("done"))
    host = stage.host({"s": stdio.entry()})
    assert text_of(host.call("s__echo")) == "done"
    host.send({"jsonrpc": "2.0", "id": host.wait("roots/list")["id"], "result": ROOTS})
    assert stdio.answer_to("ask-1")["result"] == ROOTS


def test_a_question_during_a_parked_round_does_not_go_to_another_host(stage, stdio):
    stdio.once("tools/call", hold, hold)
    gateway = stage.gateway({"s": stdio.entry(supports_parallel_tool_calls=True)}, "--http", 0)
    caller, other = stage.connect(gateway, MODERN).open(), stage.connect(gateway).open()
    number = caller.start_call("s__echo")
    stdio.wait("tools/call").channel.ask("elicitation/create", FORM)
    assert "requestState" in caller.result(number)
    other.start_call("s__echo")
    stdio.wait("tools/call", 2)
    assert "error" in stdio.ask("roots/list")
    assert other.questions() == []
