# build: release
"""A thousand cycles leave what they began with. The heap is measured without a sanitizer."""

from harness.server import drop
from harness.waiting import until

CYCLES = 1000
WARM_UP = 50


def usage(host, servers):
    until(lambda: len(host.server_pids()) == servers)
    host.forget_requests()
    host.events.clear()
    return len(host.children()), len(host.descriptors()), host.command("heap")


def soak(host, cycle, servers):
    for number in range(WARM_UP):
        cycle(number)
    children, descriptors, heap = usage(host, servers)
    for number in range(WARM_UP, WARM_UP + CYCLES):
        cycle(number)
    assert usage(host, servers)[0] == children
    until(lambda: len(host.descriptors()) <= descriptors)
    growth = host.command("heap") - heap
    print(f"{children} children, {descriptors} descriptors, {heap} bytes; then {growth:+} bytes")
    assert growth < 16 * CYCLES


def test_a_thousand_connects_calls_and_kills(make, stdio):
    # Freed blocks in the allocator's thread caches would count as in use.
    host = make("host", environment={"GLIBC_TUNABLES": "glibc.malloc.tcache_count=0"}).open()
    host.connect(stdio)

    def cycle(number):
        stdio.received.clear()
        assert host.call(arguments={"say": str(number)}).expect().text == str(number)
        if number % 4 == 0:
            stdio.channel.kill()
        elif number % 4 == 1:
            stdio.once("tools/call", drop)
            host.call().expect("outcome_unknown")
        elif number % 4 == 2:
            host.command("reconnect", "s")
        else:
            host.command("remove", "s")
            host.connect(stdio)
        stdio.wait("tools/list")
        host.reach("connected")

    soak(host, cycle, 1)
    assert len(stdio.sessions) == 1 + WARM_UP + CYCLES
