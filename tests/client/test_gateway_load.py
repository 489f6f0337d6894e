# build: release
"""The gateway's memory under hosts that go away or do not read, and servers that flood."""

import contextlib
import http.client
import json
import threading

from gateway_host import NEWEST_LEGACY, text_of
from harness.server import hold, says, tool
from harness.waiting import background, until

MIB = 1 << 20


def abandon_sessions(host, count):
    """Each calls a tool, and a tenth also open a stream."""
    greeting = host.message("initialize", protocolVersion=NEWEST_LEGACY, capabilities={})
    for number in range(count):
        host.session = None
        host.session = host.exchange("POST", greeting).getheader("Mcp-Session-Id")
        assert "result" in host.exchange("POST", host.message("tools/call", name="s__echo")).json
        if number % 10 == 0:
            with contextlib.closing(host.begin("GET")) as stream:
                assert stream.getresponse().status == http.client.OK


def test_a_thousand_abandoned_sessions_leave_nothing_behind(stage, stdio):
    stdio.capabilities["resources"] = {"subscribe": True}
    stdio.on |= {"resources/subscribe": {}, "resources/unsubscribe": {}}
    gateway = stage.gateway({"s": stdio.entry()}, "--http", 0, "--session-timeout", 2)
    host = stage.connect(gateway)

    def leave(count):
        """The last session's subscription shows when it has expired, and it is the last to."""
        ended = stdio.count("resources/unsubscribe")
        abandon_sessions(host, count)
        host.request("resources/subscribe", uri="s://1")
        stdio.wait("resources/unsubscribe", ended + 1)
        assert host.exchange("POST", host.message("ping")).status == 404

    # The first thousand scatter the allocator's free blocks. Kept, a thousand would take 220 KiB.
    leave(1000)
    memory, descriptors = gateway.memory("RssAnon"), gateway.descriptors()
    leave(1000)
    until(lambda: gateway.descriptors() <= descriptors)
    growth = gateway.memory("RssAnon") - memory
    print(f"\n1,000 more sessions left {growth // 1024} KiB, beside {memory // 1024} KiB before")
    assert growth < 150 * 1024 and len(stdio.sessions) == 1


def test_a_flood_to_a_host_that_does_not_read_costs_no_memory_and_stalls_nobody(stage, make):
    loud, quiet = make("stdio"), make("stdio")
    loud.capabilities["prompts"] = {}
    loud.once("tools/call", hold)
    host = stage.host({"loud": loud.entry(), "quiet": quiet.entry()})
    number = host.start("tools/call", name="loud__echo", _meta={"progressToken": 1})
    call = loud.wait("tools/call")
    host.reads.clear()
    before = host.gateway.memory()

    filler = "x" * 4000
    burst = [
        ("message", {"level": "error", "data": filler}),
        ("progress", {"progressToken": call.id, "progress": 1, "message": filler}),
        ("prompts/list_changed", {}),
        ("odd", {}),
    ]
    lines = "".join(
        json.dumps({"jsonrpc": "2.0", "method": f"notifications/{name}", "params": params}) + "\n"
        for name, params in burst
    )
    for _ in range(50):
        call.channel.write(lines.encode() * 100)
    meanwhile = host.start_call("quiet__echo")
    quiet.wait("tools/call")
    loud.sync()
    assert host.gateway.memory("VmHWM") - before < 8 * MIB

    call.reply(says("done"))
    host.reads.set()
    assert (text_of(host.result(meanwhile)), text_of(host.result(number))) == ("ok", "done")
    host.wait("notifications/prompts/list_changed")
    assert len(host.received) < 1000


def test_a_host_that_only_writes_is_held_back_and_loses_no_reply(stage, stdio):
    stdio.tools = [tool("big", description="x" * 100_000)]
    host = stage.host({"s": stdio.entry()})
    host.tools()
    host.reads.clear()
    before, count = host.gateway.memory(), 600
    burst = [host.message("tools/list") for _ in range(count)]
    is_written = threading.Event()
    background(
        lambda: (host.write("\n".join(map(json.dumps, burst)).encode() + b"\n"), is_written.set())
    )
    until(lambda: host.gateway.memory() - before > 12 * MIB)
    stdio.sync()
    assert host.gateway.memory("VmHWM") - before < 40 * MIB
    host.reads.set()
    until(lambda: is_written.is_set() and len(host.replies) == count + 2)
    assert all("result" in reply for reply in host.replies.values())
