"""What each slot costs beside a plain list: served to one client at the 95th percentile, and in an export."""

from dataclasses import replace
from itertools import cycle

import numpy as np
import pandas as pd

import graphrec
from benchmarks.clients import load
from benchmarks.harness import Bench, agree, command, in_turn, report, settle, within
from benchmarks.serving import SERVE, committing, running
from graphrec.datasets.dataset import Dataset
from graphrec.datasets.synthetic import generate

SECONDS, ROUNDS, REQUESTS = 0.2, 16, 2000
WARMING = 4
PLAIN = "/recommendations?user={user}"
SLOTS = {
    "Reasons": PLAIN + "&reasons=true",
    "A filter that 0.2% pass": PLAIN + "&filter=price<3",
    "At most two of a brand": PLAIN + "&cap=brand=2",
    "A boost": PLAIN + "&boost=price<100:2",
    "The second page": PLAIN + "&offset=10",
    "Fifty given items": PLAIN + "&among={fifty}",
    "A stranger's list": "/recommendations",
    "Fans": "/fans?user={user}&item={item}",
    "Related items": "/related?item={item}",
    "Related items for a user": "/related?item={item}&user={user}",
    "People for a stranger": "/suggestions",
    "People after one pick": "/suggestions?trusts={user}",
    "A search": "/users?q={start}",
}


def with_properties(data: Dataset) -> Dataset:
    """Invented prices, and brands of very different sizes."""
    random, items = np.random.default_rng(0), data.ratings["item"].unique()
    prices, brands = random.integers(1, 1000, len(items)), random.zipf(1.5, len(items)) % 300
    return replace(data, items=pd.DataFrame({"item": items, "price": prices, "brand": brands}))


def requests(data: Dataset, pattern: str) -> list[str]:
    """For random users. Items are drawn by their number of ratings, as visits to their pages would be."""
    random, rated = np.random.default_rng(0), data.ratings["item"].to_numpy()
    users = random.choice(np.array(list(data.user_ids), object), REQUESTS)
    paths = (
        pattern.format(user=user, item=items[0], fifty=",".join(map(str, items)), start=str(user)[:3])
        for user, items in zip(users, random.choice(rated, (REQUESTS, 50)), strict=True)
    )
    return [path.replace("<", "%3C") for path in paths]


def served(state: str, port: int, data: Dataset) -> None:
    """Over many short rounds in which all slots take turns, since a shared machine's speed drifts."""
    paths = {name: cycle(requests(data, pattern)) for name, pattern in {"Plain": PLAIN, **SLOTS}.items()}
    settle()
    times = {name: [] for name in paths}
    for _ in range(WARMING + ROUNDS):
        for name, own in paths.items():
            result = load(port, own, 1, SECONDS)
            agree(not result.errors, f"{result.errors} requests for {name!r} failed")
            times[name].append(1000 * result.seconds)
    p95 = {name: np.percentile(np.concatenate(rounds[WARMING:]), 95) for name, rounds in times.items()}
    for name, own in p95.items():
        report(f"{name}, {state}", f"{own:.2f} ms; {own / p95['Plain']:.2f}x a plain list")


def measure(bench: Bench, data: Dataset) -> None:
    with bench.database() as database:
        graphrec.load(data, graph=database)
        command("score", "--top", 1, "--similar", 0)
        with running(*SERVE, "--refresh", 0) as (port, _):
            served("nothing committed", port, data)
            with committing(database):
                served("20 commits a second", port, data)
        export = ("export", "lists", bench.folder / "lists.csv", "--top", 10)
        command(*export, "--reasons", "--user", next(iter(data.user_ids)))
        reasons, plain = in_turn(1, lambda: command(*export, "--reasons"), lambda: command(*export))
        within("An export with reasons", reasons, "without", plain, 3)


def run(bench: Bench) -> None:
    measure(bench, with_properties(bench.recipe("epinions")))


def run_hubs(bench: Bench) -> None:
    measure(bench, with_properties(generate(50_000, shape="hubs")))
