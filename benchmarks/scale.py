"""The whole job on generated graphs: at ten times Epinions, with giant hubs, and for millions of users."""

import re
import sys
import time
from pathlib import Path

import graphrec
from benchmarks.harness import (
    EPINIONS_SIZE,
    TEN_TIMES,
    Bench,
    Timing,
    agree,
    command,
    faster,
    process,
    report,
    rows,
)
from benchmarks.loading import TOTALS, bolt_load
from benchmarks.writing import warm_kernels, written
from graphrec.datasets.dataset import Dataset
from graphrec.datasets.synthetic import generate

_LIMIT = 8192  # Megabytes, for each process.


def whole_job(bench: Bench, name: str, data: Dataset, megabytes: int) -> tuple[Timing, list[object]]:
    """Load and score. Returns the load's timing, and the totals of what it loaded."""
    warm_kernels("auto")
    with bench.database():
        load = command("load", *bench.files(data, "job"))
        report(f"{name}, load, limit {megabytes} MB", f"{load}; {load.json}", load.megabytes < megabytes)
        score = command("score")
        result = f"{score}; {written(score)}; {score.json['seconds']}"
        report(f"{name}, score, limit {megabytes} MB", result, score.megabytes < megabytes)
        with graphrec.connect() as database:
            [[edges]] = rows(database, "RETURN COUNT { ()-[:RECOMMENDED]->() }")
            totals = rows(database, TOTALS)
        agree(edges == 10 * load.json["users"], "not everyone has ten items")
    return load, totals


def run(bench: Bench) -> None:
    data = generate(**TEN_TIMES)
    data = Dataset(data.ratings[["user", "item", "rating"]], data.trust[["truster", "trustee"]])
    ours, totals = whole_job(bench, "Ten times Epinions", data, 4096)
    peer, expected = bolt_load(bench, data)
    agree(totals == expected, "the counts and the sum of ratings")
    faster("Loading it from CSV", ours, "batched UNWIND, prepared in advance", peer, 2.5)


def run_hubs(bench: Bench) -> None:
    whole_job(bench, "Epinions' size with giant hubs", generate(**EPINIONS_SIZE, shape="hubs"), 1536)


def run_millions(users: int, bench: Bench) -> None:
    """From frames, with no database: alone, then on two Dask workers. It ends with a row for the sizing."""
    import distributed

    step = (sys.executable, "-m", "benchmarks.frames")
    warm_kernels("auto")
    process(*step, "generate", bench.folder, users)
    alone = process(*step, "score", bench.folder)
    report(f"{users:,} users, alone", f"{alone}; CPU {alone.json['cpu']}", alone.megabytes < _LIMIT)
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            memory_limit=0,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        shared = process(*step, "score", bench.folder, cluster.scheduler_address)
        used = {"The scheduler": _usage()}
        used |= {f"Worker {n}": usage for n, usage in enumerate(client.run(_usage).values(), 1)}
    agree(shared.json["digest"] == alone.json["digest"], "the lists from Dask")
    report(f"{users:,} users, on Dask", f"{shared}; CPU {shared.json['cpu']}", shared.megabytes < _LIMIT)
    for name, (peak, cpu) in used.items():
        report(f"  {name}", f"{peak:,.0f} MB, {cpu:,.0f} s of CPU", peak < _LIMIT)
    report(
        "For the sizing in docs/performance.md",
        f"{alone.json['edges']:,} edges to write, {sum(alone.json['cpu'].values()):,.0f} s of CPU, "
        f"{alone.megabytes / 1024:.1f} GB, which is {alone.megabytes * 1024 / users:.1f} KB a user",
    )


def _usage() -> tuple[float, float]:
    """This process's peak megabytes and CPU seconds. Unlike `getrusage`, Linux's file omits the parent."""
    peak = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]
    return int(peak) / 1024, time.process_time()
