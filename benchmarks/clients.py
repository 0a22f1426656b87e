"""A load generator: clients on loopback, each of which sends its next request once it has an answer."""

import asyncio
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import uvloop


@dataclass(frozen=True)
class Load:
    """How long the load lasted, how long each request took, and how many did not get status 200."""

    duration: float
    seconds: np.ndarray
    errors: int

    @classmethod
    def join(cls, loads: Sequence["Load"]) -> "Load":
        seconds = np.concatenate([each.seconds for each in loads])
        return cls(sum(each.duration for each in loads), seconds, sum(each.errors for each in loads))

    @property
    def rate(self) -> float:
        return len(self.seconds) / self.duration

    def milliseconds(self, percentile: float) -> float:
        return 1000 * float(np.percentile(self.seconds, percentile))

    def __str__(self) -> str:
        times = f"median {self.milliseconds(50):.2f} ms, p99 {self.milliseconds(99):.1f} ms"
        return f"{self.rate:,.0f} a second, {times}, {self.errors} errors"


class _Client(asyncio.Protocol):
    def __init__(self, paths: Iterator[str], going: Callable[[], bool], answers: list) -> None:
        self.paths, self.going, self.answers = paths, going, answers
        self.done = asyncio.get_running_loop().create_future()

    def connection_made(self, transport) -> None:
        self.transport = transport
        self.send()

    def send(self) -> None:
        self.received, self.start = b"", time.perf_counter()
        self.transport.write(f"GET {next(self.paths)} HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n".encode())

    def data_received(self, data: bytes) -> None:
        self.received += data
        head, blank, body = self.received.partition(b"\r\n\r\n")
        if blank and len(body) >= int(head.partition(b"content-length: ")[2].partition(b"\r\n")[0]):
            now = time.perf_counter()
            self.answers.append((now, now - self.start, head[9:12] != b"200"))
            self.send() if self.going() else self.transport.close()

    def connection_lost(self, _) -> None:
        self.done.set_result(None)


def load(
    port: int, paths: Iterator[str], clients: int, seconds: float, until: Callable[[], bool] = bool
) -> Load:
    """Ask for `paths` for some `seconds`, or `until` that is true."""
    answers, deadline = [], time.perf_counter() + seconds

    def client() -> _Client:
        return _Client(paths, lambda: time.perf_counter() < deadline and not until(), answers)

    async def main() -> None:
        loop = asyncio.get_running_loop()
        connections = [await loop.create_connection(client, "127.0.0.1", port) for _ in range(clients)]
        await asyncio.gather(*(each.done for _, each in connections))

    uvloop.run(main())
    ends, taken, failed = np.array(answers).T
    return Load(ends.max() - (ends - taken).min(), taken, int(failed.sum()))
