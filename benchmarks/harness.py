"""Temporary databases, timed commands, and the lines that report them."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

import graphrec
from graphrec.datasets.dataset import Dataset
from graphrec.datasets.recipes import read_recipe
from graphrec.localdb.server import LocalServer

GRAPHREC = (sys.executable, "-m", "graphrec")
EPINIONS_SIZE = {"users": 49_289, "items": 139_738, "ratings": 664_824, "trusts": 487_002}
TEN_TIMES = {"users": 500_000, "items": 1_400_000, "ratings": 6_600_000, "trusts": 4_900_000}


@dataclass(frozen=True)
class Timing:
    """Wall-clock seconds, and for a whole process its peak memory and what it printed."""

    seconds: float
    megabytes: float | None = None
    output: str = ""

    @property
    def json(self) -> Any:
        return json.loads(self.output)

    def __str__(self) -> str:
        return f"{self.seconds:.3g} s" + (f", {self.megabytes:,.0f} MB" if self.megabytes else "")


def timed(work: Callable[[], object]) -> Timing:
    start = time.perf_counter()
    work()
    return Timing(time.perf_counter() - start)


def settle() -> None:
    """Wait, for a while at most, until the server has finished what the last piece of work left it."""
    for _ in range(50):
        if psutil.cpu_percent(0.2) < 10:
            return


def process(*command: object, **environment: str) -> Timing:
    """Run a command to its end. Its memory is sampled, since a child inherits its parent's recorded peak."""
    settle()
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        start, peak = time.perf_counter(), 0
        child = psutil.Popen([*map(str, command)], stdout=out, stderr=err, env=os.environ | environment)
        while child.poll() is None:
            peak = max(peak, child.memory_info().rss)
            time.sleep(min(0.05, max(0.002, (time.perf_counter() - start) / 200)))
        seconds = time.perf_counter() - start
        out.seek(0), err.seek(0)
        if child.returncode:
            raise SystemExit(f"{subprocess.list2cmdline(map(str, command))} failed:\n{err.read()}")
        return Timing(seconds, peak / 2**20, out.read())


def command(*arguments: object, **environment: str) -> Timing:
    """One whole graphrec command."""
    return process(*GRAPHREC, *arguments, "--format", "json", **environment)


def median(timings: list[Timing]) -> Timing:
    middle = statistics.median_low(timing.seconds for timing in timings)
    return next(timing for timing in timings if timing.seconds == middle)


def in_turn(rounds: int, *works: Callable[[], Timing]) -> list[Timing]:
    """Each work's median, from rounds in which all take turns."""
    results = [[work() for work in works] for _ in range(rounds)]
    return [median(list(own)) for own in zip(*results, strict=True)]


def report(work: str, result: object, met: bool | None = None) -> None:
    print(f"{work}: {result}{ {None: '', True: ' [met]', False: ' [MISSED]'}[met] }", flush=True)


def faster(work: str, ours: Timing, peer: str, theirs: Timing, target: float | None = None) -> None:
    ratio = theirs.seconds / ours.seconds
    aim = f", target {target:g}x" if target else ""
    report(work, f"{ours}; {peer}: {theirs}; {ratio:.2f}x faster{aim}", ratio >= target if target else None)


def within(work: str, ours: Timing, peer: str, theirs: Timing, limit: float) -> None:
    ratio = ours.seconds / theirs.seconds
    report(work, f"{ours}; {peer}: {theirs}; {ratio:.2f}x its time, limit {limit:g}x", ratio <= limit)


def agree(holds: object, what: str) -> None:
    """A timing means nothing if the two sides did different work."""
    if not holds:
        raise SystemExit(f"The results disagree: {what}")


@dataclass(frozen=True)
class Bench:
    """A scratch folder, and the folder of public data sets."""

    folder: Path
    data: Path | None

    def recipe(self, name: str) -> Dataset:
        return read_recipe(name, self.data and self.data / name)

    def files(self, data: Dataset, name: str) -> list[object]:
        """The data set as CSV files, and the options of `load` that name them."""
        options: list[object] = []
        for role in ("ratings", "trust"):
            path = self.folder / f"{name}-{role}.csv"
            getattr(data, role).to_csv(path, index=False)
            options += [f"--{role}", path]
        return options

    @contextmanager
    def database(self, prepare: Callable[[Path], None] | None = None) -> Iterator[graphrec.Database]:
        """A new local database, which commands use until the block ends. `prepare` gets its folder."""
        home = Path(tempfile.mkdtemp(dir=self.folder))
        os.environ["GRAPHREC_HOME"] = str(home)
        os.environ["GRAPHREC_CONFIG"] = str(home / "graphrec.toml")
        (home / "graphrec.toml").touch()
        server = LocalServer.named("main")
        try:
            if prepare:
                server.folder.mkdir(0o700)
                prepare(server.folder)
            with graphrec.connect() as database:
                yield database
        finally:
            server.reset()
            shutil.rmtree(home)

    @contextmanager
    def epinions(self, prepare: Callable[[Path], None] | None = None) -> Iterator[graphrec.Database]:
        with self.database(prepare) as database:
            graphrec.load(self.recipe("epinions"), graph=database)
            yield database


def rows(database: graphrec.Database, query: str, **parameters: object) -> list[Any]:
    """A peer's own query, in a transaction of its own."""
    with database.driver.session(database="neo4j", notifications_min_severity="OFF") as session:
        return session.run(query, parameters).values()
