"""Drops clients that stall. uvicorn times out only a connection that is idle between two requests."""

import asyncio
from typing import Any

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

STALL_SECONDS = 10.0
"""How long a client may take to send a whole request, or leave an answer unread."""


class ImpatientProtocol(HttpToolsProtocol):
    """HTTP, with a deadline for every wait on the client."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._deadlines: dict[str, asyncio.TimerHandle] = {}

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._wait_for("request")

    def data_received(self, data: bytes | memoryview) -> None:
        self._wait_for("request")  # Even bytes that begin no request end the idle time-out.
        super().data_received(data)

    def on_message_begin(self) -> None:
        self._wait_for("request")
        super().on_message_begin()

    def on_message_complete(self) -> None:
        self._got("request")
        super().on_message_complete()

    def pause_writing(self) -> None:
        self._wait_for("reading")
        super().pause_writing()

    def resume_writing(self) -> None:
        self._got("reading")
        super().resume_writing()

    def connection_lost(self, exc: Exception | None) -> None:
        for wait in list(self._deadlines):
            self._got(wait)
        super().connection_lost(exc)

    def _wait_for(self, wait: str) -> None:
        if wait not in self._deadlines:
            self._deadlines[wait] = self.loop.call_later(STALL_SECONDS, self.transport.abort)

    def _got(self, wait: str) -> None:
        if deadline := self._deadlines.pop(wait, None):
            deadline.cancel()
