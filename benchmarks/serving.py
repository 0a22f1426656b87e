"""Serving on Epinions: live lists beside a route that reads stored ones, and a server that stays up."""

import json
import re
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import cycle
from urllib.request import urlopen

import numpy as np
import psutil

import graphrec
from benchmarks.clients import Load, load
from benchmarks.harness import GRAPHREC, Bench, agree, command, report, rows, settle

CLIENTS, SECONDS, TURNS = 32, 5, 10
PEER = (sys.executable, "-m", "benchmarks.peer")
SERVE = (*GRAPHREC, "serve", "--method", "auto")
WRITE = "MERGE (n:Counter) SET n.at = timestamp()"


def get(port: int, path: str) -> str:
    with urlopen(f"http://127.0.0.1:{port}{path}") as answer:
        return answer.read().decode()


@contextmanager
def running(*arguments: object) -> Iterator[tuple[int, psutil.Process]]:
    """A server that takes `--port`, once it answers."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with psutil.Popen([*map(str, arguments), "--port", str(port)], stdout=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                with suppress(OSError):
                    get(port, "/openapi.json")
                    break
                time.sleep(0.2)
            yield port, server
        finally:
            server.terminate()


@contextmanager
def committing(database: graphrec.Database, pause: float = 0.05) -> Iterator[None]:
    """An application that commits all the time, so that no request finds the database unchanged."""
    done = threading.Event()

    def write() -> None:
        while not done.wait(pause):
            rows(database, WRITE)

    rows(database, WRITE)
    (thread := threading.Thread(target=write)).start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def random_users(database: graphrec.Database, more: str = "") -> Iterator[str]:
    users = [row[0] for row in rows(database, "MATCH (u:User) RETURN u.id")]
    return cycle(
        f"/recommendations?user={user}{more}" for user in np.random.default_rng(0).permutation(users)
    )


def in_turns(clients: int, *sides: tuple[int, Iterator[str]]) -> list[Load]:
    """Each port's load over many short turns, since a shared machine's speed drifts."""
    settle()
    seconds = 1.0 if clients > 1 else 0.5
    turns = [[load(port, paths, clients, seconds) for port, paths in sides] for _ in range(TURNS)]
    loads = [Load.join(own) for own in zip(*turns, strict=True)]
    agree(not any(each.errors for each in loads), "some requests failed")
    return loads


def beside_peer(state: str, ours: int, peer: int, paths: Iterator[str]) -> None:
    for clients in (CLIENTS, 1):
        live, stored = in_turns(clients, (ours, paths), (peer, paths))
        rate, median = live.rate / stored.rate, live.milliseconds(50) / stored.milliseconds(50)
        ratio = f"{rate:.2f}x its rate" if clients > 1 else f"{median:.2f}x its median"
        report(f"{clients} client(s), {state}", f"{live}; the peer: {stored}; {ratio}")


def refreshes(port: int) -> int:
    found = re.search(r'graphrec_refreshes_total{outcome="ok"} (\d+)', get(port, "/metrics"))
    return int(found[1]) if found else 0


def compare(database: graphrec.Database) -> None:
    paths = random_users(database)
    with running(*PEER) as (peer, _), running(*SERVE, "--refresh", 0) as (ours, _):
        path = next(paths)
        live, stored = ([row["item"] for row in json.loads(get(port, path))] for port in (ours, peer))
        agree(live == stored, "the served list")
        for port in (peer, ours):
            load(port, paths, CLIENTS, SECONDS)
        beside_peer("nothing committed since the refresh", ours, peer, paths)
        with committing(database):
            load(ours, paths, CLIENTS, SECONDS)
            beside_peer("20 commits a second", ours, peer, paths)
            few = "".join(f"&filter=id={item}" for item in range(5000, 5020))
            get(ours, next(narrow := random_users(database, few)))
            plain, filtered = in_turns(1, (ours, paths), (ours, narrow))
            ratio = filtered.milliseconds(50) / plain.milliseconds(50)
            report("A filter that 20 items pass", f"{filtered}; {ratio:.2f}x a plain list")


def refreshing(database: graphrec.Database) -> None:
    paths = random_users(database)
    with committing(database), running(*SERVE, "--refresh", 4 * SECONDS) as (port, server):
        load(port, paths, CLIENTS, SECONDS)
        before = load(port, paths, CLIENTS, SECONDS)
        while not server.children():
            time.sleep(0.05)
        start, [builder], ended = time.monotonic(), server.children(), threading.Event()
        threading.Thread(target=lambda: (psutil.wait_procs([builder]), time.sleep(2), ended.set())).start()
        during = load(port, paths, CLIENTS, 300, ended.is_set)
        ratio = during.milliseconds(99) / before.milliseconds(99)
        report(
            "32 clients during a refresh",
            f"{during}; it took {time.monotonic() - start:.0f} s; {ratio:.2f}x the p99 before",
        )


def staying_up(database: graphrec.Database, count: int = 100) -> None:
    paths, sizes = random_users(database), []
    with committing(database, 0.5), running(*SERVE, "--refresh", 0.01) as (port, server):
        for wanted in (1, count):
            while refreshes(port) < wanted:
                agree(not load(port, paths, 2, 0.3).errors, "a request failed")
                time.sleep(0.7)
            sizes.append(server.memory_info().rss / 2**20)
    report(
        f"Memory after 1 and {count} refreshes",
        f"{sizes[0]:,.0f} MB and {sizes[1]:,.0f} MB; {sizes[1] / sizes[0]:.2f}x",
    )


def run(bench: Bench) -> None:
    with bench.epinions() as database:
        command("score", "--similar", 0)
        compare(database)
        refreshing(database)


def run_long(bench: Bench) -> None:
    with bench.epinions() as database:
        staying_up(database)
