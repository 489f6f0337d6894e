# build: release
"""The cap on a message's size. A sanitizer makes these hundreds of megabytes slow."""


def test_a_line_without_end_ends_the_session_at_the_size_cap(host, stdio):
    host.connect(stdio)
    call, held = host.held_call(stdio)
    megabytes = 0
    while megabytes < 300 and held.channel.write(b"x" * (1 << 20)):
        megabytes += 1
    assert 255 <= megabytes < 300
    assert "256" in call.wait().error
    host.call().expect()


def test_an_endless_body_is_cut_off_at_the_size_cap(host, http):
    host.connect(http)
    call, held = host.held_call(http)
    megabytes = 0
    while megabytes < 300 and held.channel.stream(b" " * (1 << 20), "application/json"):
        megabytes += 1
    assert 255 <= megabytes < 300
    assert "256" in call.wait().error


def test_an_endless_event_ends_the_session_at_the_size_cap(host, sse):
    host.connect(sse)
    call, held = host.held_call(sse)
    megabytes = 0
    while megabytes < 300 and held.channel.stream.stream(b"data: " + b"x" * (1 << 20) + b"\n"):
        megabytes += 1
    assert 255 <= megabytes < 300
    assert "256" in call.wait().error
    host.call().expect()
