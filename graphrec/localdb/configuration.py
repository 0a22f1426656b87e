"""The settings of the local server: loopback only, silent, and sized for this machine."""

import os
import re
import socket
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

import psutil

from graphrec.errors import GraphrecError
from graphrec.localdb.folder import Folder, Record, write_private

HOST = "127.0.0.1"
_MB = 2**20
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")

LOGS_ROOT = "server.directories.transaction.logs.root"
STORE_SETTINGS = {
    # With its logs inside it, a store is one folder, which one rename replaces.
    LOGS_ROOT: "databases",
    "db.tx_log.preallocate": "false",
    "db.tx_log.rotation.retention_policy": "keep_none",
    "db.tx_log.rotation.size": "64m",
    # A node with this many edges keeps them by type, so reading its ratings does not pass over its results.
    "db.relationship_grouping_threshold": "10",
    "dbms.usage_report.enabled": "false",
    "client.allow_telemetry": "false",
}
"""The settings that the server and Neo4j's admin tool share."""


def machine_megabytes() -> int:
    """The memory of the machine, or of the container if that has less."""
    sizes = [psutil.virtual_memory().total]
    for limit in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            sizes.append(int(Path(limit).read_bytes()))
    return min(sizes) // _MB


def heap_megabytes() -> int:
    """`GRAPHREC_HEAP`, or a quarter of the memory, between 512 MB and 8 GB."""
    asked = os.environ.get("GRAPHREC_HEAP", "").strip()
    if not asked:
        return min(max(machine_megabytes() // 4, 512), 8192)
    size = re.fullmatch(r"(\d+(?:\.\d+)?) ?([mg])i?b?", asked.lower())
    megabytes = int(float(size[1]) * (1024 if size[2] == "g" else 1)) if size else 0
    if megabytes < 256:
        raise GraphrecError(f"GRAPHREC_HEAP is {asked!r}. Give a size of 256m or more, such as 512m or 4g.")
    return megabytes


def with_free_ports(record: Record) -> Record:
    """The record with its own ports where they are still free, and with new ones where not."""
    with ExitStack() as held:

        def claim(port: int) -> int:
            try:
                listener = socket.create_server((HOST, port))
            except OSError:
                listener = socket.create_server((HOST, 0))
            return int(held.enter_context(listener).getsockname()[1])

        return replace(record, bolt=claim(record.bolt), http=claim(record.http))


def configure_server(folder: Folder, record: Record) -> None:
    """Write the server's `neo4j.conf`. The lines of the user's `extra.conf` take precedence."""
    bolt, http = f"{HOST}:{record.bolt}", f"{HOST}:{record.http}"
    settings = {
        **STORE_SETTINGS,
        **record.release.settings,
        "server.default_listen_address": HOST,
        "server.default_advertised_address": HOST,
        "server.bolt.listen_address": bolt,
        "server.bolt.advertised_address": bolt,
        "server.http.enabled": "true",
        "server.http.listen_address": http,
        "server.http.advertised_address": http,
        "server.http_enabled_modules": "BROWSER,TRANSACTIONAL_ENDPOINTS",
        "server.bolt.enabled": "true",
        "dbms.security.auth_enabled": "true",
        # Without this policy Browser loads trackers and web fonts, whatever the telemetry setting says.
        "dbms.security.http_static_content_security_policy_header": (
            "default-src 'self'; img-src 'self' data:; font-src 'self' data:; "
            f"style-src 'self' 'unsafe-inline'; frame-ancestors 'none'; "
            f"connect-src 'self' ws://{bolt} ws://localhost:{record.bolt}"
        ),
        # Browser would otherwise draw every other edge between the nodes of a path.
        "browser.post_connect_cmd": "config {autoComplete: false}",
        # A ceiling: the page cache takes memory only as the store grows.
        "server.memory.pagecache.size": f"{min(max(machine_megabytes() // 5, 128), 16384)}m",
        "db.checkpoint.interval.time": "2m",
        "internal.dbms.dump_diagnostics": "false",  # Pages of log that slow every start.
        **_read_settings(folder.extra_settings),
    }
    write_settings(folder.root, settings)
    (folder.root / "web").mkdir(exist_ok=True)  # Browser is served only if this folder exists.


def write_settings(home: Path, settings: dict[str, str]) -> None:
    """Write `conf/neo4j.conf` in a Neo4j home."""
    lines = ["# Rewritten at every start. Put settings of your own in ../extra.conf."]
    lines += [f"{key}={value}" for key, value in settings.items()]
    write_private(home / "conf" / "neo4j.conf", "\n".join([*lines, ""]).encode())


def _read_settings(path: Path) -> dict[str, str]:
    lines = map(str.strip, path.read_text(encoding="utf-8-sig").splitlines() if path.exists() else ())
    pairs = (line.partition("=") for line in lines if line and not line.startswith("#"))
    return {key.strip(): value.strip() for key, _, value in pairs}
