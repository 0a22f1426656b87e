"""One user's lists: the stored entries that the rules still allow, and computed ones after them.

It imports nothing heavy.
"""

from collections.abc import Callable, Sequence
from itertools import compress
from typing import TYPE_CHECKING

from graphrec.core.rounding import stored_scores
from graphrec.core.run import Run
from graphrec.recommender.answer import Answer, Row
from graphrec.recommender.catalogue import read_property
from graphrec.recommender.query import SIMILAR, TOP, Query
from graphrec.recommender.view import GraphView
from graphrec.recommender.visibility import listable, nameable
from graphrec.store.stored import StoredItem

if TYPE_CHECKING:
    from graphrec.recommender.context import QueryContext

Rows = list[Row]


def item_list(
    graph: GraphView, run: Run | None, query: Query, context: Callable[[], "QueryContext"]
) -> Answer:
    """`{rank, item, title, score, source}`. The `context` is opened only if the stored list falls short."""
    count = query.offset + (query.top or (run and run.top) or TOP)
    stored = []
    if run and run.top and query.user is not None and may_be_stored(query):
        stored = graph.stored_items(run, query.user)
    return completed(graph, stored, query, count, context, lambda rest, more: rest.best_items(more))


def may_be_stored(query: Query) -> bool:
    """Whether a stored list of items could answer the query."""
    return not (query.live or query.adds_edges or query.rules.rearrange)


def completed(
    graph: GraphView,
    stored: Sequence[StoredItem],
    query: Query,
    count: int,
    context: Callable[[], "QueryContext"],
    compute: Callable[["QueryContext", int], Rows],
) -> Answer:
    """The query's page of a list of `count` items, of which `compute` gives those that are not stored."""
    rows = _allowed(graph, stored, query)[:count]
    if len(rows) == count:
        return Answer(_joined(rows, [])[query.offset :])
    rest = context().excluding(row["item"] for row in rows) if rows else context()
    return Answer(_joined(rows, compute(rest, count - len(rows)))[query.offset :]).leaving_out(**rest.too_new)


def _allowed(graph: GraphView, stored: Sequence[StoredItem], query: Query) -> Rows:
    rules, unwanted = query.rules, set(map(str, query.exclude))
    entries = {
        str(each.item.id): each for each in stored if not each.rated and str(each.item.id) not in unwanted
    }
    items = [each.item for each in entries.values()]
    if rules and items:
        found = graph.metadata.items(entries, rules.keys)
        items = [found[key] for key in entries if key in found]
    columns = rules.columns(items, graph.tag_properties)
    for key, column in columns.items():
        if entries and not column:
            read_property(graph.metadata, key)  # It refuses one that no other item has either.
    kept = (entries[str(item.id)] for item in compress(items, listable(items, rules, columns)))
    return [
        {"item": item.id, "title": item.title, "score": score, "source": source}
        for item, score, source, _ in kept
    ]


def neighbour_list(
    graph: GraphView, run: Run | None, query: Query, context: Callable[[], "QueryContext"]
) -> Answer:
    """`{rank, user, name, score}`, likewise."""
    top, stored = query.top or (run and run.similar) or SIMILAR, []
    if run and run.similar and query.user is not None and not (query.live or query.adds_edges):
        stored = graph.stored_neighbours(run, query.user)
    rows = [
        {"user": user.id, "name": user.name, "score": each.score}
        for each in stored
        if not each.refused
        for user in nameable(graph, [each.user])
    ][:top]
    # Many users have only a few neighbours, all of which are stored.
    if len(rows) == top or (run and 0 < len(stored) < run.similar):
        return Answer(_joined(rows, []))
    listed, rest = {row["user"] for row in rows}, context()
    computed = [row for row in rest.best_people(top) if row["user"] not in listed]
    return Answer(_joined(rows, computed)[:top]).leaving_out(**rest.too_new)


def _joined(stored: Rows, computed: Rows) -> Rows:
    """Stored entries keep their places, so that a shorter list is always a prefix of a longer one."""
    if not stored:
        return computed
    scores = stored_scores([row["score"] for row in computed]).tolist()
    rows = stored + [{**row, "score": score} for row, score in zip(computed, scores, strict=True)]
    return [{"rank": 0, **row} | {"rank": rank} for rank, row in enumerate(rows, 1)]
