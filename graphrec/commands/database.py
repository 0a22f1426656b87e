"""Manages the local databases. Nothing here can reach a database at another address."""

import webbrowser
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlencode

from graphrec.core.files import check_writable
from graphrec.errors import GraphrecError, option
from graphrec.localdb.server import LocalServer


@dataclass(frozen=True)
class LocalStatus:
    """The state of a local database. Its address, login and Browser are known only while it runs."""

    running: bool
    uri: str | None
    username: str | None
    browser: str | None
    version: str
    folder: Path
    password: str | None = field(default=None, repr=False)


def db_status(*, demo: bool = False) -> LocalStatus:
    """The state of the local database, or of the demo's. Starts nothing.

    Args:
        demo: Use the demo's database.

    Example:
        graphrec.db_status().uri
    """
    server = local_server(demo)
    running = server.running()
    if running is None:
        return LocalStatus(False, None, None, None, server.files.read_record().neo4j, server.folder)
    address = running.address
    return LocalStatus(
        True, address.uri, address.username, running.browser, running.version, server.folder, address.password
    )


def db_start(*, demo: bool = False) -> LocalStatus:
    """Start the local database, installing it first if need be. It runs until `db_stop`.

    Args:
        demo: Use the demo's database.

    Example:
        graphrec.db_start().uri
    """
    local_server(demo).start()
    return db_status(demo=demo)


def db_stop(*, demo: bool = False) -> list[str]:
    """Stop both local databases or, with `demo`, only the demo's. Returns the names of those that ran.

    Args:
        demo: Stop only the demo's database.

    Example:
        graphrec.db_stop()
    """
    return [name for name in (["demo"] if demo else ["main", "demo"]) if LocalServer.named(name).stop()]


def db_open(*, demo: bool = False) -> str:
    """Open Neo4j Browser on the local database, and return the link. The link holds no password.

    Args:
        demo: Use the demo's database.

    Example:
        graphrec.db_open(demo=True)
    """
    status = db_start(demo=demo)
    login = (status.uri or "").replace("://", f"://{status.username}@")
    link = f"{status.browser}?{urlencode({'dbms': login})}"
    webbrowser.open(link)
    return link


def db_reset(*, demo: bool = False) -> None:
    """Stop the local database and delete everything in its graph, without asking.

    Args:
        demo: Use the demo's database.

    Example:
        graphrec.db_reset(demo=True)
    """
    server = local_server(demo)
    server.reset()
    _forget_snapshot(server)


def db_backup(file: Path | str, *, demo: bool = False, overwrite: bool = False) -> Path:
    """Write the local graph to `file` as a Neo4j dump. A running server pauses for it.

    Args:
        file: The dump to write.
        demo: Use the demo's database.
        overwrite: Replace the file if it exists.

    Example:
        graphrec.db_backup("graph.dump")
    """
    server, path = local_server(demo), Path(file).expanduser().absolute()
    check_writable(path)
    if path.exists() and not overwrite:
        raise GraphrecError(f"{path} exists. Choose another name, or pass {option('overwrite')}.")
    if not server.files.data.exists():
        raise GraphrecError(f"There is no local database in {server.folder} yet. `graphrec load` makes one.")
    server.backup(path)
    return path


def db_restore(file: Path | str, *, demo: bool = False) -> LocalStatus:
    """Replace the local graph by a dump, without asking. A dump that does not open changes nothing.

    Args:
        file: A dump that `db_backup` wrote.
        demo: Use the demo's database.

    Example:
        graphrec.db_restore("graph.dump")
    """
    path = Path(file).expanduser().absolute()
    if not path.is_file():
        raise GraphrecError(f"There is no file {path}. Name one that `graphrec db backup` wrote.")
    server = local_server(demo)
    server.restore(path)
    _forget_snapshot(server)
    return db_status(demo=demo)


def local_server(demo: bool) -> LocalServer:
    """The local database, or the demo's."""
    return LocalServer.named("demo" if demo else "main")


def _forget_snapshot(server: LocalServer) -> None:
    """The cached copy of a graph must not outlive the graph."""
    from graphrec.store.cache import forget_snapshot

    forget_snapshot(server.folder.name)
