"""The one door to Neo4j: named queries in managed transactions, with errors that a user can act on."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from contextvars import ContextVar
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, Self, TypeVar

import neo4j
from neo4j import exceptions

from graphrec.errors import GraphrecError, UnavailableError
from graphrec.schema import Schema
from graphrec.settings import Address, Settings
from graphrec.store.driver import LIFETIME_SECONDS, driver_arguments, not_an_address
from graphrec.store.failures import UPGRADE, is_too_old, translated_errors
from graphrec.store.meanings import with_stored
from graphrec.store.queries import query_text
from graphrec.store.sessions import OpenSessions
from graphrec.store.unreachable import why_unreachable

_Result = TypeVar("_Result")
_last_seen = ContextVar[tuple[str, ...]]("last_seen", default=())


@dataclass(frozen=True)
class Transaction:
    """Runs named queries inside one transaction."""

    raw: neo4j.ManagedTransaction
    schema: Schema

    def run(self, name: str, schema: Schema | None = None, /, **parameters: Any) -> neo4j.Result:
        """Run `cypher/NAME.cypher`. Pass a narrower `schema` to read one relationship type at a time."""
        return self.raw.run(query_text(name, schema or self.schema), parameters)


@dataclass(repr=False, eq=False)
class Connection:
    """A Neo4j database, with the settings that describe its graph. It may be shared between threads.

    `browser` is the address of Neo4j Browser, where it is known, and `local` names the local database
    that this is, if it is one.
    """

    driver: neo4j.Driver
    settings: Settings = field(default_factory=Settings)
    address: Address = field(default_factory=Address)
    browser: str | None = None
    local: str | None = None
    owns_driver: bool = False
    in_order: bool = True
    """Whether each query waits for the commits that earlier ones saw. A restored store never reaches them."""
    awaited: tuple[str, ...] = ()
    """Bookmarks that each query waits for in any case."""
    sessions: OpenSessions = field(default_factory=OpenSessions)

    @classmethod
    def open(
        cls,
        address: Address,
        settings: Settings,
        *,
        browser: str | None = None,
        local: str | None = None,
        retry_seconds: float = 30.0,
    ) -> Self:
        """Connect and log in, or fail within seconds."""
        try:
            driver = neo4j.GraphDatabase.driver(**driver_arguments(address, retry_seconds))
        except (exceptions.ConfigurationError, ValueError):
            raise not_an_address(address.uri) from None
        database = cls(driver, settings, address, browser, local, owns_driver=True)
        try:
            with database.translated_errors():
                server = database._server()
            if is_too_old(server):
                raise GraphrecError(f"The server at {address.uri} is {server}. {UPGRADE}")
        except BaseException:
            driver.close()
            raise
        return database

    def _server(self) -> str:
        """The server's name and version, from a first connection."""
        try:
            return self.driver.get_server_info().agent
        except exceptions.DriverError as error:
            if not self.local and (cause := why_unreachable(self.address.uri or "")):
                raise UnavailableError(cause) from error
            raise

    @cached_property
    def schema(self) -> Schema:
        """The mapping, with what the graph recorded of its own types when it was last asked."""
        return self.stored_schema()

    @property
    def last_seen(self) -> tuple[str, ...]:
        """The bookmarks that this thread's latest `read` came back with. Every commit changes them."""
        return _last_seen.get()

    def stored_schema(self) -> Schema:
        [(loaded, settled)] = self.read("extract/meanings", self.settings.schema)
        return with_stored(self.settings.schema, loaded, settled)

    def read(self, name: str, schema: Schema | None = None, /, **parameters: Any) -> list[neo4j.Record]:
        """All records of one query that only reads.

        The first try takes one round trip. A managed transaction takes three, but is repeated on a fault.
        """
        text = query_text(name, schema or self.schema)
        with self._session() as session:
            try:
                records = list(_on_a_live_connection(lambda: session.run(text, parameters)))
                _last_seen.set(tuple(sorted(session.last_bookmarks().raw_values)))
                return records
            except (exceptions.Neo4jError, exceptions.DriverError) as error:
                if not error.is_retryable():
                    raise
        _last_seen.set(())
        return self.reading(lambda tx: list(tx.run(name, **parameters)), schema)

    def write(self, name: str, schema: Schema | None = None, /, **parameters: Any) -> list[neo4j.Record]:
        """All records of one query that writes. It must be safe to repeat."""
        return self.writing(lambda tx: list(tx.run(name, schema, **parameters)))

    def reading(self, work: Callable[[Transaction], _Result], schema: Schema | None = None) -> _Result:
        """Run `work` in one read transaction. The driver repeats it after a passing fault."""
        with self._session() as session:
            return self._transact(session.execute_read, work, schema or self.schema)

    def writing(self, work: Callable[[Transaction], _Result]) -> _Result:
        """Run `work` in one write transaction. The driver repeats it after a passing fault."""
        with self._session() as session:
            return self._transact(session.execute_write, work, self.schema)

    def _transact(
        self, execute: Callable[..., Any], work: Callable[[Transaction], _Result], schema: Schema
    ) -> _Result:
        send: Callable[[], _Result] = partial(execute, lambda raw: work(Transaction(raw, schema)))
        return _on_a_live_connection(send)

    def after(self, bookmarks: tuple[str, ...]) -> Self:
        """The same database, where a cluster's follower answers only once it has reached these bookmarks."""
        caught_up = copy(self)
        caught_up.awaited, caught_up.owns_driver = bookmarks, False
        return caught_up

    def latest_bookmarks(self) -> list[str]:
        """Bookmarks of the database's latest commit, which every later query sees.

        Even after a read, a bookmark stands for the latest commit, but that may not be applied yet. A second
        transaction in the session waits until it is. A session for writing reaches a cluster's leader.
        """
        with (
            self.sessions.one_more(),
            self.translated_errors(),
            self.driver.session(database=self.address.database) as session,
        ):
            self._transact(session.execute_write, lambda tx: tx.run("runs/beat").consume(), Schema())
            bookmarks = sorted(session.last_bookmarks().raw_values)
            session.execute_write(lambda _: None)
        if self.in_order:
            self.driver.execute_query_bookmark_manager.update_bookmarks([], bookmarks)
        return bookmarks

    def follow_new_store(self) -> None:
        """Exchange the driver's bookmarks for those of a new store, which would never reach the old ones."""
        manager = self.driver.execute_query_bookmark_manager
        manager.update_bookmarks(list(manager.get_bookmarks()), self.latest_bookmarks())

    @contextmanager
    def _session(self) -> Iterator[neo4j.Session]:
        with (
            self.sessions.one_more(),
            self.translated_errors(),
            self.driver.session(
                database=self.address.database,
                default_access_mode=neo4j.READ_ACCESS,
                bookmarks=neo4j.Bookmarks.from_raw_values(self.awaited),
                bookmark_manager=self.driver.execute_query_bookmark_manager if self.in_order else None,
                # Optional properties and types are often absent, which the server would remark on each time.
                notifications_disabled_classifications=["UNRECOGNIZED", "PERFORMANCE", "SCHEMA"],
            ) as session,
        ):
            yield session

    def translated_errors(self) -> AbstractContextManager[None]:
        """Turn the driver's exceptions into messages with a next step."""
        return translated_errors(self.address, is_local=bool(self.local), logs_in=self.owns_driver)

    def close(self) -> None:
        """Close the driver, unless it is the application's own. Other threads' queries end first."""
        if self.owns_driver:
            with self.sessions.none():
                self.driver.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _on_a_live_connection(send: Callable[[], _Result]) -> _Result:
    """Testing a dead connection takes all the time that the driver allows for finding one, so ask again.

    Nothing has been sent by then. After one lifetime, no connection of that time is left in the pool.
    """
    deadline = time.monotonic() + LIFETIME_SECONDS
    while time.monotonic() < deadline:
        with suppress(exceptions.ConnectionAcquisitionTimeoutError):
            return send()
    return send()
