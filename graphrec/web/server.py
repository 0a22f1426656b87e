"""Runs the application on a socket."""

import gc
import pickle
import socket
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from functools import partial
from multiprocessing.connection import Connection as Pipe
from tempfile import TemporaryFile
from typing import IO

import uvicorn

from graphrec.commands.explore import compared_methods
from graphrec.core.limits import MOST_WORKERS, check_range
from graphrec.errors import GraphrecError, UsageError, option
from graphrec.graphs.connect import connected
from graphrec.graphs.database import Database
from graphrec.graphs.generation import Generation
from graphrec.graphs.held import HeldGraph
from graphrec.methods.method import Method
from graphrec.progress import task
from graphrec.web import mapped
from graphrec.web.access import Access
from graphrec.web.app import create_app
from graphrec.web.connections import ImpatientProtocol
from graphrec.web.refresher import Refresher
from graphrec.web.service import Service
from graphrec.web.workers import Follower, Workers

_RETRY_SECONDS = 0.5
"""Long enough to repeat a read that met a writer, and short enough that a client hears of an outage."""
_REHEARSALS = 400
"""Requests made before the first client's. Neo4j, too, runs a query slowly the first times."""


class Server(uvicorn.Server):
    """A server whose graph is in memory and whose socket is bound. Set `should_exit` to end `run`."""

    def __init__(self, service: Service, access: Access, listener: socket.socket) -> None:
        config = uvicorn.Config(
            create_app(service, access),
            log_config=None,
            access_log=False,  # Addresses hold users' ids.
            server_header=False,
            http=ImpatientProtocol,
            ws="none",
            timeout_graceful_shutdown=10,
        )
        super().__init__(config)
        self.service, self.listener = service, listener
        host, port = listener.getsockname()[:2]
        self.url = f"http://{f'[{host}]' if ':' in host else host}:{port}"

    def run_alone(self) -> None:
        """Serve until a signal ends it, with the interpreter tuned for a process that does nothing else."""
        gc.collect()
        gc.freeze()  # A full collection would walk every loaded module in the middle of a request.
        sys.setswitchinterval(0.001)  # While a page is drawn, a list waits this long after each read.
        with suppress(KeyboardInterrupt):
            self.run([self.listener])


def serve(
    *,
    graph: Database | None = None,
    host: str = "127.0.0.1",
    port: int = 8000,
    token: str | None = None,
    allowed_hosts: Sequence[str] = (),
    methods: Sequence[str | Method] = (),
    parameters: Mapping[str, object] | None = None,
    like_threshold: float | None = None,
    refresh: float = 300.0,
    workers: int = 1,
) -> None:
    """Serve the HTTP API until the process is interrupted. It needs the `serve` extra.

    Args:
        graph: From `connect`. By default the database that `connect()` opens.
        host: The address to bind. Any but loopback needs a `token`.
        port: The port, or 0 for a free one.
        token: The secret that clients must send.
        allowed_hosts: The names by which clients reach the server, as behind a proxy.
        methods: The methods or stored runs that clients may ask for. The first is their default.
        parameters: Parameters of the first method.
        like_threshold: A rating of this or more is a like.
        refresh: The seconds between rereads of the whole graph, or 0 for never.
        workers: How many processes answer. With more than one, call this under `if __name__ == "__main__"`.

    Example:
        graphrec.serve(methods=["auto", graphrec.Katz(k=20)], port=8080)
    """
    with serving(
        lambda: connected(graph),
        host=host,
        port=port,
        token=token,
        allowed_hosts=allowed_hosts,
        methods=methods,
        parameters=parameters,
        like_threshold=like_threshold,
        refresh=refresh,
        workers=workers,
    ) as server:
        server.run([server.listener])


@contextmanager
def serving(
    connect: Callable[[], AbstractContextManager[Database]],
    *,
    host: str = "127.0.0.1",
    port: int = 8000,
    token: str | None = None,
    allowed_hosts: Sequence[str] = (),
    methods: Sequence[str | Method] = (),
    parameters: Mapping[str, object] | None = None,
    like_threshold: float | None = None,
    refresh: float = 300.0,
    workers: int = 1,
) -> Iterator[Server]:
    """A server that is ready to run. A refused address or a taken port fails before anything slow."""
    access = Access(host, token, allowed_hosts)
    check_range("workers", workers, 1, MOST_WORKERS)
    with ExitStack() as stack:
        listener = stack.enter_context(_bind(host, port))
        with connect() as found:
            if workers > 1 and (sys.platform == "win32" or not found.address.uri):
                raise UsageError(
                    f"More than one of {option('workers')} needs Linux or macOS, and a database with "
                    "an address rather than your own driver. Run several servers behind a balancer instead."
                )
            database = stack.enter_context(_opener(found)())
        defaults = (compared_methods(database, methods)[0], parameters, like_threshold)
        graph = HeldGraph(database, *defaults)
        service = stack.enter_context(Service(graph, methods))
        with task("Warming up"):
            service.warm_up(_REHEARSALS)
        job = (_opener(database), access, defaults, methods)
        others = stack.enter_context(closing(Workers(service, listener, _work, job)))

        def adopt(generation: Generation, file: IO[bytes] | None) -> None:
            service.adopt(generation)
            others.share(file)

        if workers > 1:
            mapped.dump(graph.generation(), file := stack.enter_context(TemporaryFile()))
            adopt(mapped.load(file.fileno()), file)
        refresher = stack.enter_context(
            closing(Refresher(graph, refresh, service.wanted, adopt, service.metrics))
        )
        service.freshness = lambda: refresher.freshness
        listener.listen()
        others.start(workers - 1)
        yield Server(service, access, listener)


def _work(listener: socket.socket, pipe: Pipe, job: bytes, number: int) -> None:
    """The life of a further worker."""
    opener, access, defaults, methods = pickle.loads(job)
    with opener() as database, Service(HeldGraph(database, *defaults, build=False), methods) as service:
        follower, server = Follower(service, pipe, number), Server(service, access, listener)
        stop = partial(setattr, server, "should_exit", True)
        threading.Thread(target=follower.follow, args=(stop,), daemon=True).start()
        server.run_alone()


def _opener(db: Database) -> Callable[[], Database]:
    """Opens a connection of the server's own that retries only briefly, or else the application's driver.

    It waits for no earlier commit, since a server outlives a restore from a backup.
    """
    if db.address.uri is None:
        return lambda: replace(db, owns_driver=False, in_order=False)
    arguments = db.address, db.settings
    own = partial(Database.open, *arguments, browser=db.browser, local=db.local, retry_seconds=_RETRY_SECONDS)
    return lambda: replace(own(), in_order=False)


def _bind(host: str, port: int) -> socket.socket:
    """A socket that refuses connections until it listens, so that no client waits for the start."""
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, proto=socket.IPPROTO_TCP)
    try:
        if sys.platform != "win32":  # There it would allow taking a port that is in use.
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((host, port))
    except OSError as error:
        listener.close()
        raise GraphrecError(
            f"Cannot serve on {host}, port {port}: {error.strerror}. "
            f"Choose another {option('host')} or {option('port')}."
        ) from None
    return listener
