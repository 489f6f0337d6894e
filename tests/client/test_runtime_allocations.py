# build: sanitize
"""Fails each allocation of the libraries in turn, from a client's making to its end."""

import contextlib
import itertools
import shutil

import pytest
from harness.host import ApiError
from harness.server import MODERN, says, tool
from harness.waiting import until

SAMPLE = {"messages": [], "maxTokens": 1}
ANSWERS = {
    "approval": {"action": "accept"},
    "sampling": {"role": "assistant", "content": {"type": "text", "text": "Hi"}, "model": "m"},
}


def finish(host, request):
    """A failed allocation may cost a message or an attempt, so time passes once there was one."""

    def has_ended():
        while host.questions:
            question = host.questions[0]
            question.answer(ANSWERS[question.kind])
            host.answered.append(host.questions.pop(0))
        if request.ended.wait(0.002):
            return True
        if host.command("allocation_has_failed"):
            host.advance(min(host.timers(), default=0))
        return False

    until(has_ended)
    return request.wait()


def sweep(host, server, work):
    """`work` arms the failure where the sweep is to begin, and returns its call's result."""
    for nth in itertools.count(1):
        server.received.clear()
        host.answered = []
        result = None
        with contextlib.suppress(ApiError):
            result = work(lambda nth=nth: host.command("fail_allocation", nth))
        host.shut_down()
        host.questions.clear()
        has_failed = host.command("allocation_has_failed")
        host.command("fail_allocation", 0)
        assert len([m for m in server.got("tools/call") if "requestState" not in m.params]) <= 1, (
            nth
        )
        if result and result.status == "ok":
            assert result.raw["content"] == says("right")["content"], nth
        if not has_failed:
            assert result.text == "right"
            assert nth > 100
            return
        yield nth


def test_from_a_config_through_approval_and_an_input_round(make, stdio):
    host = make("host")
    stdio.revision = MODERN
    stdio.tools = [tool("echo")]
    needs_input = {
        "resultType": "input_required",
        "requestState": "1",
        "inputRequests": {"a": {"method": "sampling/createMessage", "params": SAMPLE}},
    }
    stdio.on["tools/call"] = lambda m: says("right") if "requestState" in m.params else needs_input

    def work(arm):
        shutil.rmtree(host.state_dir, ignore_errors=True)
        arm()
        host.open()
        host.take_questions(*ANSWERS)
        host.load({"s": stdio.entry(trust="untrusted")})
        finish(host, host.discover())
        return finish(host, host.call_registered("mcp__s__echo", target="openai"))

    for nth in sweep(host, stdio, work):
        if stdio.count("tools/call"):
            assert host.answered[0].kind == "approval", nth


@pytest.mark.parametrize("server", ["http", "sse"], indirect=True)
def test_over_http(make, server):
    host = make("host")

    def work(arm):
        host.open(state_dir=None)
        host.add("s", server, headers={"X-Key": "k"})
        arm()
        return finish(host, host.call(arguments={"say": "right"}))

    for nth in sweep(host, server, work):
        assert all(exchange.headers["X-Key"] == "k" for exchange in server.exchanges), nth
        server.exchanges.clear()
