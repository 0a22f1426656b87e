"""The graph that a server's process holds, and the threads that answer from it."""

import gc
import threading
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Self, TypeVar

from graphrec.commands.explore import MOST_METHODS, compared_methods
from graphrec.errors import GraphrecError, UsageError
from graphrec.graphs.generation import Generation, Wanted
from graphrec.graphs.held import HeldGraph
from graphrec.methods.method import Method
from graphrec.recommender.answer import Answer
from graphrec.recommender.batched import is_plain
from graphrec.recommender.choice import name_of
from graphrec.recommender.query import Query
from graphrec.recommender.recommender import Recommender
from graphrec.web.metrics import Metrics
from graphrec.web.questions import Question
from graphrec.web.queues import Batcher, Queue
from graphrec.web.refresher import Freshness
from graphrec.web.warm_up import warm_up

LIST_SECONDS = 5.0
"""How long a list may take, waiting included. It ends a request to a database that has gone silent."""
REASON_SECONDS = 30.0
"""The same for an explanation or a page."""
MOST_PLAIN_LISTS, MOST_OTHER_LISTS, MOST_REASONS = 1024, 256, 32
"""How many requests of each kind may be under way in one process. More are refused at once."""

_LARGEST_BATCH, _PATIENCE = 64, 0.02
_Result = TypeVar("_Result")


class Service:
    """Serves the methods `asked` for, or else the graph's runs and a few others. The first is the default.

    Plain lists are answered in batches. Other lists have threads of their own, and so do explanations and
    pages, so that nothing queues behind slower work.
    """

    def __init__(self, graph: HeldGraph, asked: Sequence[str | Method]) -> None:
        self.graph, self.metrics, self._asked = graph, Metrics(), asked
        self.methods: Mapping[str, str | Method] = {
            name_of(method): method for method in compared_methods(graph, asked)
        }
        self._plain = Queue("batch", 2, MOST_PLAIN_LISTS, LIST_SECONDS)
        self._lists = Queue("list", 4, MOST_OTHER_LISTS, LIST_SECONDS)
        self._reasons = Queue("reason", 2, MOST_REASONS, REASON_SECONDS)
        self._fitted: dict[str, Recommender] = {}
        self._changing = threading.Lock()
        """Held to change what is served, so that a slow build cannot bring back an older generation."""
        self._batchers: dict[str, Batcher[Query, Answer]] = {}
        self.freshness: Callable[[], Freshness] = lambda: Freshness(graph.refreshed)
        self.metrics.refreshed.set_function(lambda: self.freshness().fresh_at)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for queue in (self._plain, self._lists, self._reasons):
            queue.close()

    def recommender(self, asked: str | None) -> Recommender:
        """A method that is served. A client cannot make the server build and hold others."""
        name = self._name(asked)
        if name not in self._fitted:
            raise UsageError(
                f"This server has the methods {', '.join(self.methods)}. Whoever starts it can add others."
            )
        return self._fitted[name]

    async def find(self, asked: str | None) -> None:
        """Look for a name that is not served among the runs stored since the last refresh, and build it."""
        if not self._asked and self._name(asked) not in self.methods:
            await self.patiently(partial(self._add_run, self._name(asked)))

    async def query(self, asked: Question, split: bool = True) -> Query:
        """The checked query. With `split`, commas separate ids, as in an address."""
        await self.find(asked.method)
        if split and asked.joined():
            asked = await self.quickly(partial(asked.split, self.graph.metadata))
        return asked.query()

    async def items(self, asked: Question, split: bool) -> Answer:
        """A list of items, from a batch if it is a plain one."""
        query, name = await self.query(asked, split), self._name(asked.method)
        if name in self.methods and is_plain(query):
            if name not in self._batchers:
                answer = partial(self._many_items, name)
                self._batchers[name] = Batcher(self._plain, answer, _LARGEST_BATCH, _PATIENCE)
            found = await self._batchers[name].ask(query)
        else:
            found = await self.quickly(partial(self.recommender(name).item_rows, query))
        sources = [row["source"] for row in found]
        for source in set(sources):
            self.metrics.entries.labels(name, source).inc(sources.count(source))
        return found

    async def quickly(self, work: Callable[[], _Result]) -> _Result:
        return await self._lists.run(work)

    async def patiently(self, work: Callable[[], _Result]) -> _Result:
        return await self._reasons.run(work)

    def wanted(self) -> list[Wanted]:
        """What the next generation must hold: all that is served, and any new run."""
        stored = [run.name for run in self.graph.database.runs()]
        run = self.graph.choose().run
        if run and run.name not in (*stored, run.method):
            raise GraphrecError(
                f"The run {run.name!r}, which this server answers with by default, has been removed. "
                "Score it again, or restart the server."
            )
        new = [] if self._asked else [name for name in stored if name not in self.methods]
        return [*self.graph.wanted(), *map(Wanted, new[: 2 * MOST_METHODS - len(self.methods)])]

    def adopt(self, generation: Generation) -> None:
        """Serve from these models from now on."""
        built = {choice.name: choice.asked for choice, _ in generation.models}
        with self._changing:
            self.graph.adopt(generation)
            self.warm_up(methods={**dict(list(self.methods.items())[:1]), **built})
        gc.collect()  # Any cycle among the older models would keep their matrices.

    def warm_up(self, count: int = 4, methods: Mapping[str, str | Method] | None = None) -> None:
        """Build every method, and answer for `count` users with the default one."""
        methods = methods or self.methods
        fitted = {name: self.graph.fit(method) for name, method in methods.items()}
        for place, recommender in enumerate(fitted.values()):
            warm_up(recommender, 4 if place else count)
        self._fitted, self.methods = fitted, methods
        snapshot = self.graph.snapshot()
        self.graph.read_titles_ahead()
        sizes = (len(snapshot.users), len(snapshot.items), snapshot.ratings.nnz, snapshot.trust.nnz)
        for kind, size in zip(("users", "items", "ratings", "trusts"), sizes, strict=True):
            self.metrics.size.labels(kind).set(size)

    def _name(self, asked: str | None) -> str:
        return (asked or next(iter(self.methods))).lower()

    def _many_items(self, name: str, queries: list[Query]) -> Sequence[Answer | GraphrecError]:
        return self.recommender(name).many_item_rows(queries)

    def _add_run(self, name: str) -> None:
        with self._changing:
            if len(self.methods) < 2 * MOST_METHODS and self.graph.find_run(name):
                self.warm_up(methods={**self.methods, name: name})
