"""The client runtime, which starts, supervises and calls MCP servers."""

# ruff: noqa: E402
from .. import _parts

_parts.require(
    "mcpschema._client",
    "The client",
    "libuv1-dev libcurl4-openssl-dev libjwt-dev libmicrohttpd-dev",
)

from ._asyncio import AsyncClient
from ._blocking import Client
from ._callbacks import Event, Question
from ._result import ClientError, Result

__all__ = ["AsyncClient", "Client", "ClientError", "Event", "Question", "Result"]
