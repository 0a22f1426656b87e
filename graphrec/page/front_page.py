"""The site's front page: the graph, its runs, and what stands out in it."""

import threading
from collections.abc import Mapping, Sequence

import numpy as np

from graphrec.core.audit import account_rows, item_rows, pushed_items, summary_of, suspects
from graphrec.core.guard import guarded
from graphrec.core.run import Run
from graphrec.graphs.base import Graph
from graphrec.page.address import Links, Node
from graphrec.page.labels import Labels
from graphrec.page.public import LOOKED_UP, most_trusted, named_people, run_with_lists, shown_items
from graphrec.page.render import render
from graphrec.recommender.recommender import Recommender
from graphrec.store.audience import Entries, count_entries


class FrontPage:
    """It counts a run's stored entries once, and again only when the run has been replaced."""

    def __init__(self, graph: Graph) -> None:
        self._graph, self._counting = graph, threading.Lock()
        self._counted: dict[str, tuple[Run, Entries]] = {}

    def html(self, served: Mapping[str, Recommender], method: str, read_at: float) -> str:
        graph, view = self._graph, guarded(served[method].model().scorer.snapshot)
        run = run_with_lists(graph, method)
        entries = self._entries(run) if run else None
        accounts, pushed = suspects(view), pushed_items(view)
        tables: dict[str, Sequence[tuple[Node, object]]] = {
            "listed": shown_items(graph, entries.by_item.most_common(LOOKED_UP) if entries else ()),
            "trusted": most_trusted(graph, view, np.flatnonzero(view.degrees.trusted_by)),
            "accounts": named_people(
                graph, ((row["user"], row) for row in account_rows(view, accounts[:LOOKED_UP]))
            ),
            "pushed": shown_items(graph, ((row["item"], row) for row in item_rows(view, pushed[:LOOKED_UP]))),
        }
        return render(
            "front.html",
            "site.js",
            **tables,
            label=Labels(graph, (row[0] for table in tables.values() for row in table)),
            links=Links(method=method),
            view=view,
            runs=[(each, _freshness(each, served.get(each.name))) for each in graph.runs()],
            served=served,
            method=method,
            entries=entries,
            audit=summary_of(view),
            read_at=read_at,
        )

    def _entries(self, run: Run) -> Entries:
        with self._counting:
            if run.name not in self._counted or self._counted[run.name][0] != run:
                self._counted[run.name] = run, count_entries(self._graph.connection, run)
            return self._counted[run.name][1]


def _freshness(run: Run, recommender: Recommender | None) -> str:
    """Whether the run was scored from the graph that the server holds."""
    if run.status != "complete":
        return "unfinished"
    if recommender is None or recommender.model().run != run or not run.fingerprint:
        return "not compared"
    return "stale" if recommender.model().outdates_run else "fresh"
