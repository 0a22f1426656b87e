"""Bounded queues between the event loop and the threads that answer."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Generic, TypeVar

from graphrec.errors import GraphrecError, UnavailableError

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")


class BusyError(GraphrecError):
    """The server has more requests than it could answer in time."""


class Queue:
    """Threads with room for `capacity` requests, each of which may take `seconds`, waiting included."""

    def __init__(self, name: str, threads: int, capacity: int, seconds: float) -> None:
        self.pool, self.threads = ThreadPoolExecutor(threads, f"graphrec-{name}"), threads
        self.capacity, self.seconds, self._inside = capacity, seconds, 0

    async def run(self, work: Callable[[], _Result]) -> _Result:
        return await self.wait(lambda: asyncio.wrap_future(self.pool.submit(work)))

    async def wait(self, start: Callable[[], "asyncio.Future[_Result]"]) -> _Result:
        """Refuse at once if there is no room, and else wait for what `start` sets going."""
        if self._inside >= self.capacity:
            raise BusyError("The server is at its capacity. Try again shortly.")
        self._inside += 1
        try:
            async with asyncio.timeout(self.seconds):
                return await start()
        except TimeoutError:
            raise UnavailableError(f"No answer within {self.seconds:g} s.") from None
        finally:
            self._inside -= 1

    def close(self) -> None:
        self.pool.shutdown(wait=False, cancel_futures=True)


class Batcher(Generic[_Job, _Result]):
    """Answers together the requests that came while its threads were busy. One alone waits for nobody.

    Much of a batch's cost is the same whatever its size. So while one is under way, another starts only when
    half of the `largest` is waiting, or after `patience` seconds. `answer` gives a result or an error for
    each job.
    """

    def __init__(
        self,
        queue: Queue,
        answer: Callable[[list[_Job]], Sequence[_Result | Exception]],
        largest: int,
        patience: float,
    ) -> None:
        self._queue, self._answer, self._largest, self._patience = queue, answer, largest, patience
        self._deadline: asyncio.TimerHandle | None = None
        self._waiting: deque[tuple[_Job, asyncio.Future[_Result]]] = deque()
        self._running, self._due = 0, False

    async def ask(self, job: _Job) -> _Result:
        return await self._queue.wait(partial(self._enqueue, job))

    def _enqueue(self, job: _Job) -> "asyncio.Future[_Result]":
        loop = asyncio.get_running_loop()
        self._waiting.append((job, future := loop.create_future()))
        if not self._due:  # Requests that arrived in the same turn of the loop come along.
            self._due = True
            loop.call_soon(self._dispatch)
        return future

    def _dispatch(self, overdue: bool = False) -> None:
        self._due, waiting, loop = False, self._waiting, asyncio.get_running_loop()
        if overdue:
            self._deadline = None
        while waiting and self._running < self._queue.threads:
            if self._running and not overdue and 2 * len(waiting) < self._largest:
                self._deadline = self._deadline or loop.call_later(self._patience, self._dispatch, True)
                return
            if self._deadline:
                self._deadline.cancel()
                self._deadline = None
            taken = (waiting.popleft() for _ in range(min(len(waiting), self._largest)))
            if batch := [(job, future) for job, future in taken if not future.done()]:
                self._running += 1
                work = asyncio.wrap_future(self._queue.pool.submit(self._answer, [job for job, _ in batch]))
                work.add_done_callback(partial(self._deliver, [future for _, future in batch]))

    def _deliver(
        self, futures: "list[asyncio.Future[_Result]]", work: "asyncio.Future[Sequence[_Result | Exception]]"
    ) -> None:
        self._running -= 1
        if work.cancelled():
            return
        error = work.exception()
        for future, result in zip(futures, [error] * len(futures) if error else work.result(), strict=True):
            if future.done():
                continue
            if isinstance(result, BaseException):
                future.set_exception(result)
            else:
                future.set_result(result)
        self._dispatch()
