# build: release
"""Many cycles leave what they began with. The heap is measured without a sanitizer."""

import operator

import pytest
from harness.server import drop
from harness.waiting import until

# Servers take turns, so that one is being replaced while another is called.
LANES = 5
WARM_UP = 40
PAGE = 4096


def cycle(host, server, name, number):
    """Waits for a session, calls it, and ends it in one of four ways."""
    server.wait("tools/list")
    host.reach("connected", name)
    assert host.call(arguments={"say": str(number)}, server=name).expect().text == str(number)
    server.received.clear()
    if number % 4 == 0 and hasattr(server.channel, "kill"):
        server.channel.kill()
    elif number % 4 == 1:
        server.once("tools/call", drop)
        host.call(server=name).expect("outcome_unknown")
    elif number % 4 == 2:
        host.command("remove", name)
        host.add(name, server)
        host.discover()
    else:
        host.command("reconnect", name)


def run(host, servers, cycles):
    """Ends with every server running, so what its supervisor has gathered is counted too."""
    for number in range(cycles):
        cycle(host, servers[number % LANES], f"s{number % LANES}", number)
    for lane, server in enumerate(servers):
        server.wait("tools/list")
        host.reach("connected", f"s{lane}")
        server.sync()
    host.discover().expect()
    host.forget_requests()
    host.events.clear()


# Idle HTTP connections are kept for use again, in a number that varies.
@pytest.mark.parametrize(
    ("kind", "cycles", "idle_connections"), [("stdio", 1000, 0), ("http", 100, 8), ("sse", 100, 8)]
)
def test_cycles_of_connect_call_and_kill_end_as_they_began(make, kind, cycles, idle_connections):
    # Freed blocks in the allocator's thread caches would count as in use.
    host = make("host", environment={"GLIBC_TUNABLES": "glibc.malloc.tcache_count=0"}).open()
    servers = [make(kind) for _ in range(LANES)]
    for lane, server in enumerate(servers):
        host.connect(server, name=f"s{lane}")

    def usage():
        return len(host.children()), len(host.descriptors()), host.command("heap")

    run(host, servers, WARM_UP)
    children, descriptors, heap = before = usage()
    run(host, servers, cycles)
    assert sum(len(server.sessions) for server in servers) == LANES + WARM_UP + cycles
    limits = children, descriptors + idle_connections, heap + PAGE * (1 + 2 * idle_connections)
    until(lambda: all(map(operator.le, usage(), limits)), lambda: f"{before}, not {usage()}")
    print(f"\n{kind}: children, descriptors and bytes were {before}, and are {usage()}")
