import contextlib

import pytest

from . import waiting
from .host import Host
from .issuer import GuardedHttpServer, GuardedSseServer, Issuer
from .stdio import StdioServer
from .web import HttpServer, SseServer, WebServer

__all__ = ["host", "http", "issuer", "make", "server", "sse", "stdio"]

SERVERS = {"stdio": StdioServer, "http": HttpServer, "sse": SseServer, "web": WebServer}
SERVERS |= {"issuer": Issuer, "guarded http": GuardedHttpServer, "guarded sse": GuardedSseServer}


@pytest.fixture
def make(tmp_path):
    """Makes a "host" or a kind of server. Hosts end first, while their servers are alive."""
    with contextlib.ExitStack() as servers, contextlib.ExitStack() as hosts:

        def make(kind, **options):
            if kind == "host":
                return hosts.enter_context(contextlib.closing(Host(tmp_path, **options)))
            return servers.enter_context(contextlib.closing(SERVERS[kind]()))

        waiting.failures.clear()
        yield make
    if waiting.failures:
        raise waiting.failures[0]


@pytest.fixture
def host(make):
    return make("host").open()


@pytest.fixture
def stdio(make):
    return make("stdio")


@pytest.fixture
def http(make):
    return make("http")


@pytest.fixture
def issuer(make):
    return make("issuer")


@pytest.fixture
def sse(make):
    return make("sse")


@pytest.fixture(params=["stdio", "http", "sse"])
def server(make, request):
    return make(request.param)
