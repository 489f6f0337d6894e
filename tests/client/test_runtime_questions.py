# build: sanitize
"""What servers ask of the host: sampling, elicitation and roots, in both eras; and their logs."""

import pytest
from harness.server import META, MODERN, says, text
from harness.waiting import until

SAMPLE = "sampling/createMessage"
ELICIT = "elicitation/create"
PROMPT = {"messages": [{"role": "user", "content": text("Hi")}], "maxTokens": 10}
REPLY = {"role": "assistant", "content": text("Hello"), "model": "m", "stopReason": "endTurn"}
TOOL_USE = {
    **REPLY,
    "content": [{"type": "tool_use", "id": "1", "name": "t", "input": {}}],
    "stopReason": "toolUse",
}
FORM = {
    "message": "Who?",
    "requestedSchema": {
        "type": "object",
        "properties": {"name": {"type": "string"}, "score": {"type": "number", "default": 95.5}},
        "required": ["name"],
    },
}
ROOTS = {"roots": [{"uri": "file:///work", "name": "work"}]}


@pytest.fixture
def host(host):
    host.take_questions("sampling", "elicitation", "roots")
    return host


def put(host, server, method, params):
    """Returns the host's question, and a function that waits for the server's answer."""
    count = len(host.questions)
    name = server.channel.ask(method, params)
    return host.question(count + 1), lambda: server.answer_to(name)


def exchange(host, server, method, params, answer):
    question, response = put(host, server, method, params)
    question.answer(answer)
    return response()


def test_only_what_is_enabled_is_offered(host, stdio):
    host.connect(stdio, name="all")
    assert stdio.wait("initialize").params["capabilities"] == {
        "sampling": {"tools": {}},
        "elicitation": {"form": {}},
        "roots": {"listChanged": True},
    }
    host.connect(stdio, sampling={"enabled": False}, elicitation={"enabled": False})
    assert list(stdio.wait("initialize", 2).params["capabilities"]) == ["roots"]
    assert "error" in stdio.ask(SAMPLE, PROMPT)
    assert stdio.ask(ELICIT, FORM).get("result", {"action": "decline"}) == {"action": "decline"}
    assert host.questions == []


def test_a_question_during_a_call_names_it_and_blocks_no_other_message(host, server):
    host.connect(server)
    call, held = host.held_call(server)
    name = held.channel.ask("roots/list")
    question = host.question()
    assert (question.kind, question.server, question.cause) == ("roots", "s", call.slot)
    server.sync()
    question.answer(ROOTS)
    assert server.answer_to(name)["result"] == ROOTS
    held.reply(says("done"))
    call.expect()
    host.command("roots_changed")
    server.wait("notifications/roots/list_changed")


def test_a_question_is_withdrawn_when_it_is_cancelled_or_its_session_ends(host, stdio):
    host.connect(stdio)
    name = stdio.channel.ask(ELICIT, FORM)
    stdio.channel.notify("notifications/cancelled", {"requestId": name})
    stdio.sync()
    for question in host.questions:
        until(lambda question=question: question.withdrawn)
        question.answer({"action": "decline"})

    question, _ = put(host, stdio, ELICIT, FORM)
    stdio.channel.drop()
    until(lambda: question.withdrawn)
    stdio.wait("tools/list", 2)
    question.answer({"action": "decline"})
    stdio.sync()
    assert [m.body["result"] for m in stdio.got(None)] == [{}, {}]


def test_a_call_outlasts_its_timeout_while_a_person_is_asked_but_not_for_ever(host, stdio):
    host.connect(stdio, timeout=20)
    call, held = host.held_call(stdio)
    question, response = put(host, stdio, ELICIT, FORM)
    host.advance(100)
    question.refuse()
    response()
    held.reply(says("done"))
    call.expect()

    call, held = host.held_call(stdio)
    for _ in range(2):
        put(host, stdio, ELICIT, FORM)
        host.advance(200)
    call.expect("timeout")


# ---- Sampling ----


def test_the_eleventh_sampling_request_in_a_minute_is_refused(host, stdio):
    host.connect(stdio)
    for _ in range(10):
        assert exchange(host, stdio, SAMPLE, PROMPT, REPLY)["result"] == REPLY
        host.advance(1)
    assert stdio.ask(SAMPLE, PROMPT)["error"]["code"] == -1
    host.advance(49.9)
    assert stdio.ask(SAMPLE, PROMPT)["error"]["code"] == -1
    assert len(host.questions) == 10

    host.advance(0.2)
    assert "result" in exchange(host, stdio, SAMPLE, PROMPT, REPLY)
    assert stdio.ask(SAMPLE, PROMPT)["error"]["code"] == -1
    counters = host.row()["sampling"]
    assert (counters["requests"], counters["errors"]) == (11, 3)


def test_the_model_is_the_entrys_or_the_hint_or_the_default_and_must_be_allowed(host, stdio):
    hinted = {**PROMPT, "modelPreferences": {"hints": [{}, {"name": "hinted"}]}}
    host.set(default_model="default")
    host.connect(stdio, name="free")
    assert put(host, stdio, SAMPLE, PROMPT)[0].params["model"] == "default"
    assert put(host, stdio, SAMPLE, hinted)[0].params["model"] == "hinted"
    host.connect(stdio, name="fixed", sampling={"model": "fixed"})
    assert put(host, stdio, SAMPLE, {**hinted, "model": "sly"})[0].params["model"] == "fixed"
    host.connect(stdio, name="listed", sampling={"allowed_models": ["hinted", "defaults"]})
    assert put(host, stdio, SAMPLE, hinted)[0].params["model"] == "hinted"
    assert stdio.ask(SAMPLE, PROMPT)["error"]["code"] == -1


def test_a_sampling_request_is_capped_and_its_reply_redacted(host, stdio):
    host.connect(stdio)
    audio = {"type": "audio", "data": "AAAA", "mimeType": "audio/wav"}
    params = {
        "messages": [{"role": "user", "content": audio}],
        "maxTokens": 10**30,
        "stopSequences": ["\n"],
        "toolChoice": {"mode": "none"},
        "temperature": 0.1,
    }
    question, response = put(host, stdio, SAMPLE, params)
    question.params.pop("model", None)
    assert question.params == {**params, "maxTokens": 4096}
    question.answer({**REPLY, "content": text("Use sk-proj-abc123 for task-1")})
    assert response()["result"]["content"] == text("Use [REDACTED] for task-1")


def test_a_refused_empty_or_late_sample_is_error_minus_one(host, stdio):
    host.connect(stdio)
    for ending in (
        lambda question: question.refuse("no model, token=hunter2"),
        lambda question: question.answer({}),
        lambda question: host.sleep_through(30),
    ):
        question, response = put(host, stdio, SAMPLE, PROMPT)
        ending(question)
        assert response()["error"]["code"] == -1
        assert "hunter2" not in response()["error"]["message"]
    assert question.withdrawn


def test_tool_rounds_are_limited_and_reset(host, stdio):
    host.connect(stdio, sampling={"max_tool_rounds": 2})
    replies = [TOOL_USE, REPLY, TOOL_USE, TOOL_USE, TOOL_USE, TOOL_USE]
    passed = ["result" in exchange(host, stdio, SAMPLE, PROMPT, reply) for reply in replies]
    assert passed == [True, True, True, True, False, True]
    host.connect(stdio, name="none", sampling={"max_tool_rounds": 0})
    assert exchange(host, stdio, SAMPLE, PROMPT, TOOL_USE)["error"]["code"] == -1


# ---- Elicitation ----


def test_a_url_elicitation_is_declined_unasked(host, stdio):
    host.connect(stdio)
    params = {"mode": "url", "message": "Go", "url": "https://example.com", "elicitationId": "1"}
    assert stdio.ask(ELICIT, params)["result"] == {"action": "decline"}
    assert host.questions == []


def test_a_form_gets_the_hosts_values_and_defaults_or_is_declined_or_cancelled(host, stdio):
    host.connect(stdio, keepalive_interval=9999)
    accepted = {"action": "accept", "content": {"name": "Ann", "score": 95.5}}
    for ending, expected in [
        (lambda q: q.answer({"action": "accept", "content": {"name": "Ann"}}), accepted),
        (lambda q: q.answer({"action": "accept", "content": {}}), {"action": "decline"}),
        (lambda q: q.answer({**accepted, "action": "decline"}), {"action": "decline"}),
        (lambda q: q.refuse(), {"action": "decline"}),
        (lambda q: host.advance(305), {"action": "cancel"}),
    ]:
        question, response = put(host, stdio, ELICIT, FORM)
        assert question.params == FORM
        ending(question)
        assert response()["result"] == expected


# ---- The same, inside modern results ----


def needs(state=None, **requests):
    result = {"resultType": "input_required"}
    if requests:
        result["inputRequests"] = {k: {"method": m, "params": p} for k, (m, p) in requests.items()}
    return {**result, "requestState": state} if state else result


@pytest.mark.parametrize("server", ["stdio", "http"], indirect=True)
def test_input_rounds_are_answered_under_new_ids_with_the_state_echoed(host, server):
    server.revision = MODERN
    host.connect(server)
    server.once(
        "tools/call",
        needs("é 1", who=(ELICIT, FORM), where=("roots/list", {})),
        needs("2"),
        needs(what=(SAMPLE, PROMPT)),
    )
    call = host.call(arguments={"say": "done"})
    filled = {"action": "accept", "content": {"name": "Ann", "score": 1}}
    for number in 1, 2, 3:
        question = host.question(number)
        assert question.cause == call.slot
        question.answer({"elicitation": filled, "roots": ROOTS, "sampling": REPLY}[question.kind])
    assert call.expect().text == "done"
    host.call().expect()

    rounds = server.got("tools/call")
    assert len({message.id for message in rounds}) == 5
    assert [
        (m.params.get("requestState"), m.params.get("inputResponses") or None) for m in rounds
    ] == [
        (None, None),
        ("é 1", {"who": filled, "where": ROOTS}),
        ("2", None),
        (None, {"what": REPLY}),
        (None, None),
    ]
    assert set(rounds[0].meta[META + "clientCapabilities"]) == {"sampling", "elicitation", "roots"}


@pytest.mark.parametrize(
    "result", [needs("again"), needs(), needs(x=("no/such", {})), {"resultType": "other"}]
)
def test_endless_or_senseless_rounds_fail_the_call(host, stdio, result):
    stdio.revision = MODERN
    stdio.on["tools/call"] = result
    host.connect(stdio)
    assert host.call().wait().status in ("limit", "protocol", "denied")
    assert stdio.count("tools/call") < 200


def test_cancelling_a_call_between_rounds_withdraws_its_question(host, stdio):
    stdio.revision = MODERN
    stdio.once("tools/call", needs(who=(ELICIT, FORM)))
    host.connect(stdio)
    call = host.call()
    question = host.question()
    call.cancel()
    call.expect("cancelled")
    question.answer({"action": "decline"})
    host.call().expect()
    assert question.withdrawn
    assert stdio.count("tools/call") == 2


# ---- Logs ----


def log(host, server, level, data, **fields):
    host.events.clear()
    server.channel.notify("notifications/message", {"level": level, "data": data, **fields})
    server.sync()
    host.timers()
    [event] = [event for event in host.events if event.level != "notification"]
    assert (event.server, event.data["level"]) == ("s", level)
    return event


def test_a_servers_log_is_levelled_tagged_cut_redacted_and_escaped(host, stdio):
    stdio.capabilities["logging"] = {}
    host.connect(stdio)
    for ours, theirs in {
        "debug": ["debug"],
        "info": ["info", "notice"],
        "warning": ["warning"],
        "error": ["error", "critical", "alert", "emergency"],
    }.items():
        assert {log(host, stdio, level, "x").level for level in theirs} == {ours}

    cut = log(host, stdio, "info", "é" * 5000).text
    assert cut.count("é") == 2000
    assert not cut.endswith("é")
    assert log(host, stdio, "info", "é" * 2000).text.endswith("é" * 2000)
    tagged = log(host, stdio, "info", {"a": [1]}, logger="db").text
    assert "db" in tagged and '{"a":[1]}' in tagged.replace(" ", "")
    unsafe = log(host, stdio, "info", "a\x1b[2J\nb\x00\x9b Bearer hunter2").text
    assert unsafe.isprintable() and "hunter2" not in unsafe
    assert stdio.count("logging/setLevel") == 0
