"""Counts a driver's open sessions, because closing a driver under another thread's query corrupts both."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

_PATIENCE_SECONDS = 3.0


class OpenSessions:
    def __init__(self) -> None:
        self._count, self._changed = 0, threading.Condition()

    @contextmanager
    def one_more(self) -> Iterator[None]:
        with self._changed:
            self._count += 1
        try:
            yield
        finally:
            with self._changed:
                self._count -= 1
                self._changed.notify_all()

    @contextmanager
    def none(self) -> Iterator[None]:
        """Wait until all have ended, and let none begin. A query to a silent server is not waited out."""
        with self._changed:
            self._changed.wait_for(lambda: not self._count, _PATIENCE_SECONDS)
            yield
