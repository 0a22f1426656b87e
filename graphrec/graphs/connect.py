"""Chooses the database that a command works on."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, cast

from graphrec.errors import UsageError, option
from graphrec.graphs.base import Graph
from graphrec.graphs.database import Database
from graphrec.localdb.server import LocalServer
from graphrec.settings import Address, Settings, read_settings

if TYPE_CHECKING:
    import neo4j

_MAKERS = {
    "neo4j": "connect(driver)",
    "pandas": "from_frames(ratings, trust)",
    "scipy": "from_sparse(interactions, trust)",
    "networkx": "from_networkx(network)",
}


def choose_address(settings: Settings, asked: Address) -> Address:
    """Each part of the address: as asked, else from the environment, else from `graphrec.toml`."""
    parts = {
        part: getattr(asked, part)
        or os.environ.get(f"NEO4J_{part.upper()}")
        or getattr(settings.address, part)
        for part in ("uri", "username", "password", "database")
    }
    return Address(**parts)


def settings_of(config: Settings | Path | str | None, demo: bool) -> Settings:
    """The settings that `connect` goes by. The demo has its own, so that yours never apply to it."""
    if demo:
        own = LocalServer.named("demo").folder / Settings.path
        return read_settings(own) if own.exists() else Settings(own)
    return config if isinstance(config, Settings) else read_settings(config)


def connect(
    driver: "neo4j.Driver | None" = None,
    *,
    uri: str | None = None,
    username: str | None = None,
    password: str | None = None,
    database: str | None = None,
    config: Path | str | Settings | None = None,
    demo: bool = False,
) -> Database:
    """Open a graph in Neo4j: on the application's own `driver`, at an address, or in the local database.

    The local database is installed and started if need be. `demo=True` chooses the demo's own database,
    whatever the environment and `graphrec.toml` say. Closing the result never closes a `driver` passed in.

    Args:
        driver: A driver that the application has opened.
        uri: The server's address. By default `NEO4J_URI`, else that of `graphrec.toml`.
        username: The login. By default `NEO4J_USERNAME`, likewise.
        password: Its password. By default `NEO4J_PASSWORD`.
        database: The database on that server. By default `NEO4J_DATABASE`, likewise.
        config: The path of a file in place of `graphrec.toml`.
        demo: Use the demo's database.

    Example:
        with graphrec.connect(uri="bolt://localhost:7687", password="...") as db:
            graphrec.recommend("ana", graph=db)
    """
    settings = settings_of(config, demo)
    if demo:
        return _connect_local("demo", settings)
    address = choose_address(settings, Address(uri, username, password, database))
    if driver is not None:
        return Database(driver, settings, Address(database=address.database))
    if address.uri:
        return Database.open(address, settings)
    if {username, database} - {None, "neo4j"}:
        raise UsageError(
            f"{option('username')} and {option('database')} need the server's address too: "
            f"give {option('uri')}, or NEO4J_URI."
        )
    return _connect_local("main", settings)


@contextmanager
def opened(graph: Graph | None) -> Iterator[Graph]:
    """The given graph or, for the length of the block, the default database."""
    if graph is None:
        with connect() as database:
            yield database
    elif isinstance(graph, Graph):
        yield graph
    else:
        maker = _MAKERS.get(type(graph).__module__.partition(".")[0], "connect() or from_frames(...)")
        raise UsageError(f"`graph` cannot be a {type(graph).__name__}. Pass graphrec.{maker} instead.")


@contextmanager
def connected(graph: Graph | None) -> Iterator[Database]:
    """As `opened`, for the commands that need a database."""
    with opened(graph) as source:
        yield cast(Database, source.connection)


def _connect_local(name: str, settings: Settings) -> Database:
    running = LocalServer.named(name).start()
    address = replace(running.address, database="neo4j")
    return Database.open(address, settings, browser=running.browser, local=name)
