"""Answers checked queries with plain rows. Reading a stored list imports nothing heavy."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING

from graphrec.errors import GraphrecError, UnavailableError, UsageError, option
from graphrec.progress import task
from graphrec.recommender.answer import Answer
from graphrec.recommender.choice import Choice
from graphrec.recommender.hints import suggesting_ids
from graphrec.recommender.lists import item_list, neighbour_list
from graphrec.recommender.query import Query
from graphrec.recommender.related import related_list
from graphrec.recommender.view import GraphView

if TYPE_CHECKING:
    from graphrec.methods.method import Method
    from graphrec.recommender.context import QueryContext
    from graphrec.recommender.everyone import Everyone
    from graphrec.recommender.model import Model


class Answerer:
    """The part of a `Recommender` that the server and the explorer use, since they want no frames."""

    def __init__(self, graph: GraphView, choice: Choice, model: "Model | None" = None) -> None:
        self.graph, self._choice, self._fitted = graph, choice, model

    @property
    def name(self) -> str:
        """The name of its stored run, or else of its method."""
        return self._choice.name

    @property
    def method(self) -> "Method":
        """Its method, with all parameters."""
        return self._choice.method

    def item_rows(self, query: Query) -> Answer:
        context = cache(self._quick_context(query))
        with suggesting_ids(self.graph):
            if query.among is None:
                answer = item_list(self.graph, self._choice.stored_run, query, context)
            else:
                from graphrec.recommender.among import ordered

                answer = ordered(context())
        if query.reasons:
            from graphrec.recommender.reasons import add_reasons

            add_reasons(context(), answer)
        return answer.made_by(self.name)

    def many_item_rows(self, queries: Sequence[Query]) -> list[Answer | GraphrecError]:
        """Each query's live list, or its error. Plain ones cost far less together than one by one."""
        from graphrec.recommender.batched import plain_lists

        def alone(query: Query) -> Answer | GraphrecError:
            try:
                return self.item_rows(replace(query, live=True))
            except UnavailableError:
                raise
            except GraphrecError as error:
                return error

        lists = zip(queries, plain_lists(self.graph, self.model(), queries), strict=True)
        return [alone(query) if rows is None else Answer(rows, run=self.name) for query, rows in lists]

    def neighbour_rows(self, query: Query) -> Answer:
        if query.user is None and not query.adds_edges:
            raise UsageError(
                f"Name a user, or describe a new one with {option('trusts')} or {option('likes')}."
            )
        with suggesting_ids(self.graph):
            answer = neighbour_list(self.graph, self._choice.stored_run, query, self._quick_context(query))
        return answer.made_by(self.name)

    def suggestion_rows(self, query: Query) -> Answer:
        from graphrec.recommender.suggesting import suggestions

        whole = partial(self._whole_context, query, needs_method=query.adds_edges)
        context = whole() if query.user is None else self.context(query, exact=False)
        return suggestions(context, whole).made_by(self.name)

    def related_rows(self, query: Query) -> Answer:
        """What goes with the query's one item."""
        [item], rest = query.items, replace(query, items=())
        context = partial(self._whole_context, rest, needs_method=False)
        with suggesting_ids(self.graph):
            return related_list(self.graph, self._choice.stored_run, item, rest, context).made_by(self.name)

    def fan_rows(self, query: Query) -> Answer:
        from graphrec.recommender.fans import fans

        [item], query = query.items, replace(query, items=())
        context = self.context(query, exact=False, whole=not self.method.reach.trust_hops)
        with suggesting_ids(self.graph):
            return fans(context, item).made_by(self.name)

    def model(self, query: Query | None = None) -> "Model":
        """The method, built on enough of the graph to answer `query`, or on all of it."""
        return self._fitted or self.graph.model(self._choice, query)

    def context(self, query: Query, exact: bool = True, whole: bool = False) -> "QueryContext":
        """The query's user, ready to be scored. With `whole`, the model has the whole graph."""
        from graphrec.recommender.context import QueryContext

        with suggesting_ids(self.graph), task("Computing (a method compiles on first use)"):
            return QueryContext.open(self.graph, query, partial(self.model, None if whole else query), exact)

    def everyone(self) -> "Everyone":
        """The whole graph's users, ready to be scored."""
        from graphrec.recommender.everyone import Everyone

        return Everyone(self.graph, self.model())

    def _quick_context(self, query: Query) -> "Callable[[], QueryContext]":
        return partial(self.context, query, exact=False)

    def _whole_context(self, query: Query, needs_method: bool) -> "QueryContext":
        choice = self._choice if needs_method else self._choice.without_method()
        return Answerer(self.graph, choice, self._fitted).context(query, exact=False, whole=True)
