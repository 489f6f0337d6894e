"""Carries the runtime's notices to the requests and callbacks that wait for them."""

from __future__ import annotations

import contextvars
import itertools
import json
import threading
from collections.abc import Callable, Mapping
from typing import Optional, Protocol

from .. import _client
from ._callbacks import EVENT_KINDS, LOGGER, Ask, Asking, Event, Question

# As in src/client/client.h.
_DONE, _PROGRESS, _QUESTION, _WITHDRAWAL = range(4)

# The event callback may close the client, and must not then wait for itself.
_IS_TELLING = contextvars.ContextVar("is_telling", default=False)

# Takes the JSON of each progress report, and then None.
Deliver = Callable[[Optional[bytes]], object]


class Runner(Protocol):
    """Decides where the host's callbacks run."""

    def check(self, callback: Callable[..., object]) -> None:
        """Raises TypeError for one that it cannot run."""

    def tell(self, callback: Callable[[Event], object], event: Event) -> None:
        """Returns when the callback has."""

    def ask(self, asking: Asking, context: contextvars.Context) -> None:
        """Returns at once."""


class Dispatcher:
    """One thread routes results and questions, and runs none of the host's code, so that a callback
    may itself make requests. Another runs the event callback, in order.

    It does not refer to its client, which can therefore be collected.
    """

    def __init__(
        self,
        runtime: _client.Runtime,
        runner: Runner,
        on_event: Callable[[Event], object],
        callbacks: Mapping[Ask, Callable[[Question], object]],
    ) -> None:
        self._runtime = runtime
        self._runner = runner
        self._on_event = on_event
        self._callbacks = callbacks
        self._context = contextvars.copy_context()
        self._numbers = itertools.count(1)
        self._waiting: dict[int, tuple[Deliver, contextvars.Context]] = {}
        self._open: dict[int, Asking] = {}
        self._threads = [
            threading.Thread(target=self._route_all, name="mcpschema-router", daemon=True),
            threading.Thread(target=self._tell_all, name="mcpschema-events", daemon=True),
        ]
        runner.check(on_event)
        _client.listen_to_events(runtime)
        for kind, callback in callbacks.items():
            runner.check(callback)
            _client.listen_to_questions(runtime, kind)
        for thread in self._threads:
            thread.start()

    def start(self, request: _client.Request, deliver: Deliver, wants_progress: bool) -> None:
        number = next(self._numbers)
        self._waiting[number] = deliver, contextvars.copy_context()
        try:
            _client.start(self._runtime, request, number, wants_progress)
        except BaseException:
            self._waiting.pop(number, None)
            raise

    def join(self) -> None:
        """After the runtime is closed, waits until all that it posted has been handed on."""
        for thread in [] if _IS_TELLING.get() else self._threads:
            thread.join()

    def _route_all(self) -> None:
        while taken := _client.take_notice(self._runtime, False):
            try:
                self._route(*taken)
            except Exception:
                LOGGER.exception("a notice from the runtime was lost")
                _client.answer(taken[0], b"")
            del taken
        while self._open:
            self._open.popitem()[1].withdraw()

    def _route(
        self,
        notice: _client.Notice,
        kind: int,
        ask: int,
        number: int,
        address: int,
        server: str,
        _text: str,
        data: bytes,
    ) -> None:
        deliver, context = self._waiting.get(number, (None, self._context))
        if kind == _QUESTION:
            question = Question(server, json.loads(data or b"{}"))
            asking = Asking(Ask(ask), self._callbacks[Ask(ask)], question, notice)
            self._open = {at: other for at, other in self._open.items() if not other.is_over}
            self._open[address] = asking
            self._runner.ask(asking, context.copy())
        elif kind == _WITHDRAWAL and address in self._open:
            self._open.pop(address).withdraw()
        elif kind == _PROGRESS and deliver:
            deliver(data)
        elif kind == _DONE and deliver:
            self._waiting.pop(number, None)
            deliver(None)

    def _tell_all(self) -> None:
        context = self._context.copy()
        context.run(_IS_TELLING.set, True)
        while taken := _client.take_notice(self._runtime, True):
            _, _, kind, _, _, server, text, data = taken
            if kind not in EVENT_KINDS:
                continue
            try:
                event = Event(EVENT_KINDS[kind], server or None, text, json.loads(data or b"null"))
                context.run(self._runner.tell, self._on_event, event)
            except Exception:
                LOGGER.exception("the event callback failed")
