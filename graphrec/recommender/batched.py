"""Many users' plain lists at once, each from the user's edges as they are now.

One query reads all their edges, one pass scores them, and one query checks the items.
"""

from collections.abc import Collection, Sequence
from itertools import compress

from graphrec.core.candidates import COMMON
from graphrec.core.ids import Id
from graphrec.core.ranking import Source
from graphrec.recommender.arranging import SPARE
from graphrec.recommender.edges import admitted
from graphrec.recommender.lists import Rows
from graphrec.recommender.model import Model
from graphrec.recommender.query import TOP, Query
from graphrec.recommender.view import GraphView
from graphrec.recommender.visibility import is_hidden

_NOTHING = vars(Query())
_LONGEST = 100
_LABELS = [source.label for source in Source]


def is_plain(query: Query) -> bool:
    """Whether a query names a user and a short list, and nothing else."""
    return (
        query.user is not None
        and (query.top or TOP) <= _LONGEST
        and vars(query) | {"user": None, "top": None} == _NOTHING
    )


def plain_lists(graph: GraphView, model: Model, queries: Sequence[Query]) -> list[Rows | None]:
    """The list for each query, or None where it takes a `QueryContext`: for a rule, an error or a refill."""
    snapshot, usual = model.scorer.snapshot, (model.run and model.run.top) or TOP
    asking = {
        str(q.user): q.user
        for q in queries
        if q.user is not None and model.candidates.set_of(q.user) == COMMON
    }
    found, people = graph.own_edges(list(asking.values()), model.snapshot)
    if not found:
        return [None] * len(queries)
    people = admitted(people, snapshot, graph.withdrawn(model.snapshot, ()))
    count, allowed = (
        max(query.top or usual for query in queries) + SPARE,
        model.candidates.mask(COMMON, snapshot.items),
    )
    ranking = model.scorer.lists(people, count, items=allowed).items
    keys = snapshot.items.ids[ranking.positions].tolist()
    first = set(compress(keys, ranking.ranks <= count - SPARE))
    titles = _titles(graph, first)
    if len(titles) < len(first):
        titles |= _titles(graph, set(keys) - first)
    entries = list(zip(keys, map(str, keys), ranking.scores.tolist(), ranking.sources.tolist(), strict=True))
    rows = {str(user): row for row, user in enumerate(found)}

    def answer(query: Query) -> Rows | None:
        if (row := rows.get(str(query.user))) is None or not is_plain(query):
            return None
        top, best = query.top or usual, entries[ranking.span(row)]
        shown = [entry for entry in best if entry[1] in titles][:top]
        if len(shown) < top and len(best) == count:
            return None
        return [
            {"rank": rank, "item": key, "title": titles[text], "score": score, "source": _LABELS[source]}
            for rank, (key, text, score, source) in enumerate(shown, 1)
        ]

    return [*map(answer, queries)]


def _titles(graph: GraphView, items: Collection[Id]) -> dict[str, str | None]:
    """The titles of those that still exist, and are not hidden."""
    return {key: item.title for key, item in graph.listed_items(items).items() if not is_hidden(item)}
